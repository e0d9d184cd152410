// The sine and cosine, within 2 ULP for every argument.
#pragma once

#include <ops/math/quadrant.h>

namespace dyad::detail {

// sin(r + quadrant * pi / 2), for an r within about pi / 4 of 0. Only the quadrant's low two bits count.
template <class V>
DYAD_INLINE V sine_in_quadrant(V r, Unsigned<V> quadrant) {
  using C = FunctionCoefficients<Element<V>>;
  const V square = r * r;
  const V sine = fma(r * square, C::sin_tail(square), r);
  const V cosine = fma(square, C::cos_tail(square), 1);
  const V value = select((quadrant & 1) == 0, sine, cosine);
  return flip_sign(value, from_bits<V>(shift_left<kWidth<V> - 2>(quadrant)));
}

DYAD_NOINLINE double sine_of_large(double x, uint64_t quarter_turns) {
  const auto angle = reduce_large_angle(x);
  return sine_in_quadrant(angle.high, angle.quadrant + quarter_turns).value;
}

// sin(x + kQuarterTurns * pi / 2)
template <int kQuarterTurns>
struct TurnedSine {
  template <class V>
  DYAD_INLINE static V of_small(V x) {
    using T = Element<V>;
    const NearestQuadrant<V> nearest(x);
    const V r = fma(nearest.n, -FunctionCoefficients<T>::kHalfPiLowest,
                    fma(nearest.n, -Coefficients<T>::kHalfPiLow, nearest.rest));
    return sine_in_quadrant(r, nearest.quadrant + kQuarterTurns);
  }

  DYAD_INLINE static double of_large(double x) { return sine_of_large(x, kQuarterTurns); }
};

template <class V>
DYAD_INLINE V sin(V x) {
  return flip_sign(of_any_angle<TurnedSine<0>>(abs(x)), x);
}

template <class V>
DYAD_INLINE V cos(V x) {
  return of_any_angle<TurnedSine<1>>(abs(x));
}

}  // namespace dyad::detail
