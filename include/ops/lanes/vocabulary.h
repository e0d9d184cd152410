// Ops are written over "lanes": Highway vectors (src/cpu/kernels/vector.h) on the CPU, a few scalars
// (src/cuda/bundle.cuh) for long ops on the GPU, and Scalar<T> (ops/lanes/scalar.h) elsewhere. A binding V
// provides, all exactly as IEEE 754 defines them:
//
//   V(number)  + - * /  & | ^ ~  << >>      integers wrap; a shift count is within the width
//   == != < <= > >=                         give a mask, which has && || ! and !=
//   select  any  all  min  max              min and max give their second argument on a tie or a NaN
//   fma  sqrt  abs  trunc  floor            floats
//   quotient                                integers: truncates, 0 for a zero divisor, MIN / -1 wraps
//   shift_left<n>  shift_right<n>  reinterpret<U>  cast<U>  lookup  each_lane  from_half  to_half
//
// cast<U> of a float to an integer needs a value in range. This file derives the rest.
#pragma once

#include <ops/dtype.h>

namespace dyad::detail {

template <class V>
using Element = typename V::Element;
template <class V, class U>
using LanesOf = typename V::template With<U>;
template <class V>
using Signed = LanesOf<V, SignedOfSize<sizeof(Element<V>)>>;
template <class V>
using Unsigned = LanesOf<V, UnsignedOfSize<sizeof(Element<V>)>>;

template <class V>
inline constexpr bool kIsFloat = std::is_floating_point_v<Element<V>>;
template <class V>
inline constexpr bool kIsSigned = std::is_signed_v<Element<V>>;
template <class V>
inline constexpr int kWidth = 8 * sizeof(Element<V>);

inline constexpr double kInfinity = __builtin_huge_val();
inline constexpr double kNaN = __builtin_nan("");

DYAD_INLINE constexpr double power_of_two(int exponent) {
  double power = 1;
  for (int i = 0; i < exponent; ++i) power *= 2;
  for (int i = 0; i > exponent; --i) power /= 2;
  return power;
}
template <int kExponent>
inline constexpr double kTwoTo = power_of_two(kExponent);

// The layout of the floats in V.
template <class V>
struct Format {
  using Bits = Element<Signed<V>>;
  static constexpr int kFraction = kWidth<V> == 32 ? 23 : 52;
  static constexpr int kBias = kWidth<V> == 32 ? 127 : 1023;
  static constexpr Bits kExponentStep = Bits{1} << kFraction;
  static constexpr Bits kOne = kBias * kExponentStep;
  static constexpr Bits kSign = Bits{1} << (kWidth<V> - 1);
  static constexpr double kSmallestNormal = kTwoTo<1 - kBias>;
  // Adding this rounds a small value to an integer, and leaves that integer in the low bits.
  static constexpr double kRounder = 1.5 * kTwoTo<kFraction>;
};

template <class V>
DYAD_INLINE Signed<V> bits_of(V v) {
  return reinterpret<Element<Signed<V>>>(v);
}
template <class V>
DYAD_INLINE Unsigned<V> unsigned_bits_of(V v) {
  return reinterpret<Element<Unsigned<V>>>(v);
}
template <class V, class Bits>
DYAD_INLINE V from_bits(Bits bits) {
  return reinterpret<Element<V>>(bits);
}

template <class V>
DYAD_INLINE auto is_nan(V v) {
  return !(v == v);  // NOLINT(misc-redundant-expression)
}

template <class V>
DYAD_INLINE auto unordered(V a, V b) {
  return is_nan(a) || is_nan(b);
}

// a / b, for an op that does little else. A binding whose multipliers would idle overloads this.
template <class V>
DYAD_INLINE V divide_standalone(V a, V b) {
  return a / b;
}

// 1 / v, where v is a NaN or both are positive normal numbers. A binding that gains from that overloads this.
template <class V>
DYAD_INLINE V inverse_of_ordinary(V v) {
  return V(1) / v;
}

// Negates the lanes of `value` in which `source` has its sign bit set.
template <class V>
DYAD_INLINE V flip_sign(V value, V source) {
  return from_bits<V>(bits_of(value) ^ (bits_of(source) & Format<V>::kSign));
}
template <class V>
DYAD_INLINE V negate(V value) {
  if constexpr (kIsFloat<V>) {
    return from_bits<V>(bits_of(value) ^ Format<V>::kSign);
  } else {
    return V(0) - value;
  }
}
template <class V>
DYAD_INLINE auto signs_differ(V a, V b) {
  return (bits_of(a) ^ bits_of(b)) < 0;
}

// The absolute value. That of an integer is unsigned, so it never wraps.
template <class V>
DYAD_INLINE auto magnitude(V v) {
  if constexpr (kIsFloat<V>) {
    return abs(v);
  } else if constexpr (kIsSigned<V>) {
    return unsigned_bits_of(select(v < 0, negate(v), v));
  } else {
    return v;
  }
}

// first + x * (rest[0] + x * (rest[1] + ...))
template <class V, class First, class... Rest>
DYAD_INLINE V horner([[maybe_unused]] V x, First first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return V(first);
  } else {
    return fma(horner(x, rest...), x, V(first));
  }
}

}  // namespace dyad::detail
