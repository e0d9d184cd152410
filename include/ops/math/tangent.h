// The tangent, within 2 ULP for every argument.
#pragma once

#include <ops/math/quadrant.h>

namespace dyad::detail {

// In an odd quadrant the result is -1 / tan(r). The series keeps its rounding error for that case, and one
// Newton step corrects the quotient for it.
template <class V>
DYAD_INLINE V tangent_of_reduced(const ReducedAngle<V>& angle) {
  const V r = angle.high;
  const V square = r * r;
  const V tail =
      fma(r * square, FunctionCoefficients<Element<V>>::tan_tail(square), fma(angle.low, square, angle.low));
  const V tangent = r + tail;
  const V lost = (r - tangent) + tail;
  const V q = V(-1) / tangent;
  return select((angle.quadrant & 1) == 0, tangent, fma(q, fma(q, lost, fma(q, tangent, 1)), q));
}

DYAD_NOINLINE double tangent_of_large(double x) { return tangent_of_reduced(reduce_large_angle(x)).value; }

struct Tangent {
  // The tangent magnifies an error in the angle, so the angle's rounding error is kept.
  template <class V>
  DYAD_INLINE static V of_small(V x) {
    using T = Element<V>;
    const NearestQuadrant<V> nearest(x);
    // The product is rounded by itself, which makes rest - high exact.
    const V high = nearest.rest - nearest.n * Coefficients<T>::kHalfPiLow;
    const V low = fma(nearest.n, -FunctionCoefficients<T>::kHalfPiLowest,
                      fma(nearest.n, -Coefficients<T>::kHalfPiLow, nearest.rest - high));
    return tangent_of_reduced<V>({high, low, nearest.quadrant});
  }

  DYAD_INLINE static double of_large(double x) { return tangent_of_large(x); }
};

template <class V>
DYAD_INLINE V tan(V x) {
  return flip_sign(of_any_angle<Tangent>(abs(x)), x);
}

}  // namespace dyad::detail
