// x * 2^trunc(y), rounded once, for any exponent.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail {

// 2^n, for a whole n in the range of normal exponents.
template <class V>
DYAD_INLINE V two_to(V n) {
  using F = Format<V>;
  return from_bits<V>(shift_left<F::kFraction>(bits_of(n + (F::kRounder + F::kBias))));
}

// Three normal factors span every exponent that matters. A downward step stops a full precision above the
// subnormals: if it rounds, the steps left take the value to zero anyway.
template <class V>
DYAD_NOINLINE V scale_in_steps(V x, V n) {
  using F = Format<V>;
  constexpr int kLowest = 1 - F::kBias;
  x = select(is_nan(n), n, x);
  n = select(is_nan(n), V(0), n);
  for (int i = 0; i < 2; ++i) {
    const V step = select(n > F::kBias, V(F::kBias), select(n < kLowest, V(kLowest + F::kFraction + 1), 0));
    x = x * two_to(step);
    n = n - step;
  }
  return x * two_to(max(min(n, F::kBias), kLowest));
}

// x * 2^n, for an n that is whole and finite, or NaN. A binding with an instruction for it overloads this.
template <class V>
DYAD_INLINE V scale(V x, V n) {
  if (all(abs(n) < Format<V>::kBias)) [[likely]]
    return x * two_to(n);
  return scale_in_steps(x, n);
}

template <class V>
DYAD_INLINE V ldexp(V x, V y) {
  constexpr int kBeyondRange = 4096;
  return scale(x, trunc(min(kBeyondRange, max(-kBeyondRange, y))));
}

}  // namespace dyad::detail
