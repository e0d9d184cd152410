// Which type an op computes in. Integers are specified to compute in 64 bits; each rule picks the
// narrowest type that gives the same result.
#pragma once

#include <ops/dtype.h>

namespace dyad::inline DYAD_ABI {

// Which types an op accepts: any, integers with a z of x's type, or any with a bool z.
enum class Family : uint8_t { Transform, Int, Bool };

}  // namespace dyad::inline DYAD_ABI

namespace dyad::detail {

enum class Rule : uint8_t {
  Wrapping,      // the low bits of the result depend only on the low bits of x and y
  Copy,          // the same, and x is ignored
  Value,         // needs the values of x and y
  Exact,         // also compares them with differences or extras, so integers take 64 bits
  Real,          // integers compute in float64
  Shift,         // x's signedness, as wide as the wider of x and y
  Rotation,      // x's width
  Comparison,    // exact, int64 against uint64 too
  Tolerance,     // an exact comparison that also subtracts, so integers take 64 bits
  LongIntegers,  // always float64; see definitions/long_integers.h
  Custom,        // a caller's own OpType, which takes its operands as stored
};

struct Types {
  DType x, y, z;
};

// The narrowest integer type of at least this size that holds every x and y; uint64 if there is none. A
// signed operand then wraps into it, and the op recovers its value from the Params.
DYAD_INLINE constexpr DType common_integer(DType x, DType y, int least_log2_size = 0) {
  const bool is_signed = is_signed_integer(x) || is_signed_integer(y);
  const int x_log2 = log2_size_of(x) + (is_signed && is_integer(x) && !is_signed_integer(x) ? 1 : 0);
  const int y_log2 = log2_size_of(y) + (is_signed && is_integer(y) && !is_signed_integer(y) ? 1 : 0);
  const int log2_size = larger(larger(x_log2, y_log2), least_log2_size);
  if (x == DType::UInt64 || y == DType::UInt64) return DType::UInt64;
  return integer_type(log2_size, is_signed || log2_size == 3);
}

DYAD_INLINE constexpr bool is_wide_integer(DType type) { return is_integer(type) && size_of(type) >= 4; }

DYAD_INLINE constexpr DType comparison_type(DType x, DType y, bool needs_64_bits) {
  if (is_float(x) && is_float(y) && x != DType::Float64 && y != DType::Float64) return DType::Float32;
  if (is_float(x) || is_float(y)) return DType::Float64;
  return needs_64_bits ? DType::UInt64 : common_integer(x, y);
}

DYAD_INLINE constexpr DType compute_type(Rule rule, Types types, bool has_extras) {
  const DType x = rule == Rule::Copy ? types.y : types.x;
  const DType y = types.y;
  const DType z = types.z;
  if (rule == Rule::Comparison) return comparison_type(x, y, has_extras);
  if (rule == Rule::Tolerance) return comparison_type(x, y, true);
  if (x == DType::Float64 || y == DType::Float64 || z == DType::Float64 || rule == Rule::LongIntegers)
    return DType::Float64;
  const bool has_float_input = is_float(x) || is_float(y);
  if (is_float(z) && (has_float_input || rule == Rule::Copy)) return DType::Float32;
  // An integer keeps its digits unless a float input and z both lack them, and float32 holds only 24 bits.
  if (is_float(z) || has_float_input)
    return is_wide_integer(x) || is_wide_integer(y) ? DType::Float64 : DType::Float32;

  // A bool result asks whether any of 64 bits is set. Two bools cannot get past the first eight.
  const bool from_bools = x == DType::Bool && y == DType::Bool && !has_extras;
  const int result_log2 = z == DType::Bool && !from_bools ? 3 : log2_size_of(z);
  switch (rule) {
    case Rule::Real: return DType::Float64;
    case Rule::Value: return common_integer(x, y, result_log2);
    case Rule::Exact: return common_integer(x, y, 3);
    case Rule::Shift: return integer_type(larger(log2_size_of(x), log2_size_of(y)), is_signed_integer(x));
    default: return integer_type(result_log2, false);
  }
}

// The type that extras convert to, before they wrap into an integer compute type.
DYAD_INLINE constexpr DType extra_type(Family family, Types types, DType given, DType compute) {
  if (is_float(compute)) return compute;
  if (family == Family::Bool) return given == DType::UInt64 ? DType::UInt64 : DType::Int64;
  return is_signed_integer(types.x) || is_signed_integer(types.y) ? DType::Int64
                                                                  : common_integer(types.x, types.y, 3);
}

DYAD_INLINE constexpr bool accepts(Family family, Types types) {
  if (family == Family::Int) return is_integer(types.x) && is_integer(types.y) && types.z == types.x;
  return family == Family::Transform || types.z == DType::Bool;
}

// The types of a call whose x and y have one type.
DYAD_INLINE constexpr Types uniform_types(Family family, DType type) {
  return {type, type, family == Family::Bool ? DType::Bool : type};
}

// Whether some call computes in this type, so that a kernel is needed.
DYAD_INLINE constexpr bool can_compute_in(Family family, Rule rule, DType type) {
  const Types types = uniform_types(family, type);
  return accepts(family, types) && compute_type(rule, types, false) == type;
}

}  // namespace dyad::detail
