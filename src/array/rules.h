// What a call on arrays refuses, although libnd4j and the C interface run it. Each function throws a
// dyad::Error that says what to write instead.
#pragma once

#include "array/numbers.h"

namespace dyad::detail {

// Refuses a float result for an integer z, a bool difference, the bits of a float, and an extra that the
// compute type cannot hold.
void require_sensible_types(const Op& op, const CallTypes& call, std::span<const double> extras);

[[noreturn]] void refuse_truncation(DType z);

// The input must broadcast to z's shape, or have that shape but for extents of 1.
void require_pairing(const AnyArray& input, const AnyArray& z, OperandName input_name, OperandName z_name);

// Each stride must pass all the elements that the smaller strides reach.
void require_nested_axes(const AnyArray& z, OperandName name);

}  // namespace dyad::detail
