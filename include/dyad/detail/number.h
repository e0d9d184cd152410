// A host-language number as an operand.
#pragma once

#include <dyad/detail/op_table.h>
#include <dyad/dyad.h>

namespace dyad::detail {

// What a number of type T counts as, unless it is past the largest int64.
template <class T>
inline constexpr DType kNumberType = std::is_same_v<T, bool> ? DType::Bool
                                     : std::is_integral_v<T> ? DType::Int64
                                                             : DType::Float64;

struct Number {
  __extension__ using Int128 = __int128;

  DType type = DType::Float64;  // bool, int64, uint64 or float64
  Int128 integer = 0;           // unless it is a float64; a typed one may pass 64 bits
  double real = 0;

  template <class T>
  static constexpr Number of(T value) {
    if constexpr (std::is_integral_v<T>) {
      return {Int128{value} > INT64_MAX ? DType::UInt64 : kNumberType<T>, value, static_cast<double>(value)};
    } else {
      return {DType::Float64, 0, static_cast<double>(value)};
    }
  }
};

// Throws dyad::Error unless this integer or bool type holds the number exactly.
DYAD_EXPORT void require_fit(const Number& number, DType type);

// The shape info of a rank-0 array. It is never freed.
DYAD_EXPORT const int64_t* scalar_shape_info(DType type);

// A number as the one element of an array.
struct Constant {
  uint64_t storage;
  DType type;

  [[nodiscard]] dyad_input input() const { return {&storage, scalar_shape_info(type)}; }
};

// One operand of an op: an array of this type, or else a number.
struct Side {
  DType type = DType::None;
  dyad_input array{};
  Number number{};

  [[nodiscard]] bool is_number() const { return type == DType::None; }
};

struct Settled {
  DType z;
  Constant constant[2];  // for each side that is a number

  // It may point into this object.
  [[nodiscard]] dyad_input input(int operand, const Side& side) const {
    return side.is_number() ? constant[operand].input() : side.array;
  }
};

// Chooses z's type if it is None, and the types in which the numbers go to the engine. Throws dyad::Error
// for an integer that the arithmetic cannot hold.
DYAD_EXPORT Settled settle_types(OpId op, const Side& x, const Side& y, DType z, bool has_extras);

}  // namespace dyad::detail
