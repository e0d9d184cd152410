// A host-language number as an operand.
#pragma once

#include <dyad/error.h>
#include <ops/float16.h>

#include <bit>

namespace dyad::inline DYAD_ABI {

namespace detail {

template <class T>
concept NumberLike = std::is_arithmetic_v<T> || is_short_float(kDType<T>);

// What a number of type T counts as, unless it is past the largest int64.
template <class T>
inline constexpr DType kNumberType = std::is_same_v<T, bool> ? DType::Bool
                                     : std::is_integral_v<T> ? DType::Int64
                                                             : DType::Float64;

// The library does these conversions, since it can shield them from the caller's floating-point modes.
DYAD_EXPORT double to_double(DType type, const void* element);
DYAD_EXPORT double to_double(long double value);

}  // namespace detail

struct Number {
  __extension__ using Int128 = __int128;

  // An integer of this size or more is huge: only its nearest float is known.
  static constexpr Int128 kHuge = Int128{1} << 126;

  DType type =
      DType::Float64;  // This is bool, int64, float64, or uint64 for any integer past the largest int64.
  Int128 integer = 0;  // This is the value of a bool or an integer, which may pass 64 bits.
  double real = 0;     // This is the value of a float64, and the nearest float to an integer past 64 bits.

  DYAD_EXPORT static Number of_integer(Int128 value);
  static Number huge(double nearest) {
    return nearest < 0 ? Number{DType::Int64, -kHuge, nearest} : Number{DType::UInt64, kHuge, nearest};
  }
  [[nodiscard]] bool is_huge() const { return integer >= kHuge || integer <= -kHuge; }

  template <detail::NumberLike T>
  static Number of(T value) {
    if constexpr (std::is_integral_v<T>) {
      return {Int128{value} > INT64_MAX ? DType::UInt64 : detail::kNumberType<T>, value, 0};
    } else if constexpr (std::is_same_v<T, double>) {
      return {DType::Float64, 0, value};
    } else if constexpr (kDType<T> == DType::None) {
      return {DType::Float64, 0, detail::to_double(value)};
    } else {
      return {DType::Float64, 0, detail::to_double(kDType<T>, &value)};
    }
  }

  // Unlike equality, this tells 1 from 1.0 and 0.0 from -0.0, and a NaN is identical to itself.
  friend bool are_identical(const Number& a, const Number& b) {
    return a.type == b.type && a.integer == b.integer &&
           std::bit_cast<uint64_t>(a.real) == std::bit_cast<uint64_t>(b.real);
  }

  // Writes the number as an element of this type. A float type rounds it, and any other must hold it exactly.
  DYAD_EXPORT void store(DType element_type, void* element) const;
  // Extra parameters are doubles, so this refuses an integer that a double would round.
  [[nodiscard]] DYAD_EXPORT double as_extra() const;
};

}  // namespace dyad::inline DYAD_ABI
