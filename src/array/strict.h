// Finds the two mistakes that dyad/strict.h describes. Each function throws dyad::Error in a strict process.
#pragma once

#include <dyad/any_array.h>

namespace dyad::detail {

// A null input stands for a number.
void check_pairing(std::span<const AnyArray* const> inputs, const AnyArray& z);

// The result has fractions that z cannot hold.
void report_truncation(DType z);

}  // namespace dyad::detail
