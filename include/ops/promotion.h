// The types that an interface picks when it allocates z, or is given a plain number as an operand.
#pragma once

#include <ops/catalogue.h>

namespace dyad::detail {

// NumPy 2's promotion. bfloat16 promotes as float16 does, and the two together give float32.
constexpr DType promote(DType a, DType b) {
  if (a == b || b == DType::Bool) return a;
  if (a == DType::Bool) return b;
  if (is_integer(a) && is_integer(b)) {
    const DType common = common_integer(a, b);
    const bool loses_sign = common == DType::UInt64 && (is_signed_integer(a) || is_signed_integer(b));
    return loses_sign ? DType::Float64 : common;
  }
  const auto float_size = [](DType type) { return is_float(type) ? size_of(type) : 2 * size_of(type); };
  const int size = larger(float_size(a), float_size(b));
  if (size == 2 && is_float(a) != is_float(b)) return is_float(a) ? a : b;
  return size <= 4 ? DType::Float32 : DType::Float64;
}

constexpr bool is_bitwise(OpId op) {
  return op == OpId::LogicalAnd || op == OpId::LogicalOr || op == OpId::LogicalXor;
}

constexpr DType result_type(Op op, DType x, DType y) {
  if (op.family == Family::Bool) return DType::Bool;
  if (op.family == Family::Int || (op.id == OpId::Ldexp && is_float(x))) return x;
  // NumPy refuses uint64 beside a signed type here, and float64 would lose the low bits.
  if (is_bitwise(op.id) && is_integer(x) && is_integer(y)) return common_integer(x, y);
  const DType promoted = promote(x, y);
  return op.rule == Rule::Real && !is_float(promoted) ? DType::Float64 : promoted;
}

// The type that a number counts as beside an array: the array's, unless the number is of a higher kind. It
// never depends on the number's value, so C++ knows it at compile time.
constexpr DType weak_type(DType own, DType array) {
  const auto kind = [](DType type) { return is_float(type) ? 2 : is_integer(type) ? 1 : 0; };
  if (kind(own) <= kind(array)) return array;
  return is_float(own) ? DType::Float64 : DType::Int64;
}

}  // namespace dyad::detail
