// Ops on plain numbers alone, which are computed before a call. Each function throws dyad::Error.
#pragma once

#include <dyad/number.h>
#include <ops/catalogue.h>

#include <span>

namespace dyad::detail {

// With `is_numpys`, integers behave as Python's do: nothing wraps, and a negative power is a float. Otherwise
// they are int64 or uint64. An op of one operand takes it as both x and y.
Number compute_on_numbers(const Op& op, bool is_numpys, const Number& x, const Number& y,
                          std::span<const double> extras);

}  // namespace dyad::detail
