// The arcsine and arccosine, within 2 ULP. Beyond the reach of the series, both use the half angle:
// acos(a) = 2 asin(sqrt((1 - a) / 2)).
#pragma once

#include <ops/math/coefficients.h>

namespace dyad::detail {

// right_angles * pi / 2 + (first / t) asin(t), where square = t^2, and first is t times 1, -1, 2 or -2. The
// two large terms may cancel, so their sum's rounding error is kept.
template <class V>
DYAD_INLINE V turned_arcsine(V right_angles, V first, V square) {
  using C = Coefficients<Element<V>>;
  const V series = FunctionCoefficients<Element<V>>::asin_tail(square);
  const V turn = right_angles * C::kHalfPiHigh;
  const V sum = turn + first;
  const V lost = (turn - sum) + first;
  return sum + fma(first * square, series, fma(right_angles, C::kHalfPiLow, lost));
}

template <class V>
DYAD_INLINE V asin(V x) {
  const V size = abs(x);
  const auto near_zero = size < FunctionCoefficients<Element<V>>::kArcSeriesLimit;
  const V square = select(near_zero, x * x, fma(size, -0.5, 0.5));
  const V first = select(near_zero, size, negate(sqrt(fma(size, -2, 2))));
  return flip_sign(turned_arcsine(select(near_zero, V(0), 1), first, square), x);
}

template <class V>
DYAD_INLINE V acos(V x) {
  const V size = abs(x);
  const auto near_zero = size < FunctionCoefficients<Element<V>>::kArcSeriesLimit;
  const V square = select(near_zero, x * x, fma(size, -0.5, 0.5));
  const V first = select(near_zero, negate(x), flip_sign(sqrt(fma(size, -2, 2)), x));
  return turned_arcsine(select(near_zero, V(1), V(1) - flip_sign(V(1), x)), first, square);
}

}  // namespace dyad::detail
