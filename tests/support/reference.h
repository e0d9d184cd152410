// What docs/ops.md says each op gives, in 128-bit integers, libm and long double.
#pragma once

#include <span>

#include "engine/op_lookup.h"
#include "support/values.h"

namespace dyad::test {

struct Expected {
  Value value;      // before the conversion to z's type
  bool is_integer;  // so that it wraps
  Value unit = 0;   // of error; 0 if the op is exact here
  Value bound = 0;  // in units; infinite where nothing is promised
};

// Throws for a row of the tables that has no reference yet.
Expected expected(const Op& row, Types types, Value x, Value y, std::span<const double> extras);

// z's distance from the true value, in units. A wrong exact result is infinitely far.
Value error_of(const Expected& wanted, Value z, DType z_type);

inline bool is_right(const Expected& wanted, Value z, DType z_type) {
  return error_of(wanted, z, z_type) <= wanted.bound;
}

// Gives a one-operand op in float64, rounded. That is far quicker than `expected`, for a sweep of every
// float32.
float rounded_function(OpId op, float x);

}  // namespace dyad::test
