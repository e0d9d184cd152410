// Remainders and rounded quotients, of floats and integers. The remainders are exact for any quotient.
#pragma once

#include <ops/lanes/vocabulary.h>

namespace dyad::detail {

// a mod b for non-negative floats whose quotient fits the significand. The rounded quotient is then at
// most one too large, and the fused remainder is exact.
template <class V>
DYAD_INLINE V reduce(V a, V b, V ratio) {
  const V rest = fma(negate(trunc(ratio)), b, a);
  return select(rest < 0, rest + b, rest);
}

// Long division, with digits almost as wide as the significand.
template <class V>
DYAD_NOINLINE V reduce_any(V a, V b) {
  constexpr double kRadix = kTwoTo<Format<V>::kFraction - 1>;
  const auto valid = a < kInfinity && b > 0;
  const auto reducible = valid && b <= a;
  const V unit = select(reducible, b, 1);
  V rest = select(reducible, a, 0);
  V divisor = unit;
  for (auto small = divisor * kRadix < rest; any(small); small = divisor * kRadix < rest) {
    divisor = select(small, divisor * kRadix, divisor);
  }
  rest = reduce(rest, divisor, rest / divisor);
  while (any(divisor > unit)) {
    divisor = select(divisor > unit, divisor * (1 / kRadix), divisor);
    rest = reduce(rest, divisor, rest / divisor);
  }
  return select(reducible, rest, select(valid, a, kNaN));
}

template <class V>
DYAD_INLINE V magnitude_mod(V a, V b) {
  const V ratio = a / b;
  if (all(ratio < kTwoTo<Format<V>::kFraction> && b < kInfinity)) [[likely]]
    return reduce(a, b, ratio);
  return reduce_any(a, b);
}

// C's fmod: the sign of x. An integer remainder by zero is 0.
template <class V>
DYAD_INLINE V truncated_mod(V x, V y) {
  if constexpr (kIsFloat<V>) {
    return flip_sign(magnitude_mod(abs(x), abs(y)), x);
  } else {
    return select(y == 0, y, x - quotient(x, y) * y);
  }
}

// NumPy's remainder: the sign of y.
template <class V>
DYAD_INLINE V floored_mod(V x, V y) {
  const V rest = truncated_mod(x, y);
  if constexpr (kIsFloat<V>) {
    return select(rest == 0, flip_sign(V(0), y), select(signs_differ(x, y), rest + y, rest));
  } else if constexpr (kIsSigned<V>) {
    return select(rest != 0 && signs_differ(x, y), rest + y, rest);
  } else {
    return rest;
  }
}

// NumPy's floor_divide: the floor of the true quotient, which a rounded one can exceed.
template <class V>
DYAD_INLINE V floored_quotient(V x, V y) {
  if constexpr (kIsFloat<V>) {
    const V ratio = x / y;
    const V guess = floor(ratio);
    const V rest = select(guess == 0, x, fma(negate(guess), y, x));
    const V result = select(rest != 0 && signs_differ(rest, y), guess - 1, guess);
    return select(abs(x) == kInfinity && y != 0, V(kNaN), result);
  } else if constexpr (kIsSigned<V>) {
    const V q = quotient(x, y);
    return select(signs_differ(x, y) && q * y != x && y != 0, q - 1, q);
  } else {
    return quotient(x, y);
  }
}

// IEEE's remainder: x - n y for the n nearest to x / y, the even one on a tie.
template <class V>
DYAD_INLINE V nearest_remainder(V x, V y) {
  if constexpr (kIsFloat<V>) {
    const V b = abs(y);
    const V rest = magnitude_mod(abs(x), b + b);  // keeps the quotient's parity
    const V less_one = rest - b;
    const V lowered = select(less_one + less_one >= b, less_one - b, less_one);
    return flip_sign(select(rest + rest > b, lowered, rest), x);
  } else {
    const V q = quotient(x, y);
    const V rest = x - q * y;
    const auto below = magnitude(rest);
    const auto above = magnitude(y) - below;
    V across = rest - y;
    if constexpr (kIsSigned<V>) across = select(signs_differ(x, y), rest + y, across);
    return select(y == 0, y, select(below > above || (below == above && (q & 1) != 0), across, rest));
  }
}

}  // namespace dyad::detail
