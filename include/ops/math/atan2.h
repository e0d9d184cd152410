// The arctangent and C's atan2, within 2 ULP.
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/coefficients.h>

namespace dyad::detail {

// right_angles * pi / 2 + atan(q), for a q in [-1, 1].
template <class V>
DYAD_INLINE V turned_arctangent(V right_angles, V q) {
  using C = Coefficients<Element<V>>;
  const V square = q * q;
  const V rest = q + fma(q * square, C::atan_tail(square), right_angles * C::kHalfPiLow);
  return fma(right_angles, C::kHalfPiHigh, rest);
}

template <class V>
DYAD_INLINE V atan(V x) {
  const V size = abs(x);
  const auto steep = size > 1;
  return flip_sign(turned_arctangent(select(steep, V(1), 0), select(steep, V(-1) / size, size)), x);
}

template <class V>
DYAD_INLINE V atan2(V y, V x) {
  const V run = abs(x);
  const V rise = abs(y);
  const auto steep = rise > run;
  const V ratio = select(steep, run, rise) / select(steep, rise, run);

  // The angle is this many right angles, plus atan(q).
  V right_angles = select(steep, V(1), V(1) - flip_sign(V(1), x));
  V q = flip_sign(select(steep, negate(ratio), ratio), x);
  // A diagonal's angle is a whole number of half right angles, so it needs no series. That covers inf / inf,
  // and 0 / 0 lies on the x axis.
  if (any(rise == run)) [[unlikely]] {
    right_angles = select(rise == run && run != 0, V(1) - flip_sign(V(0.5), x), right_angles);
    q = select(rise == run, V(0), q);
  }
  return flip_sign(turned_arctangent(right_angles, q), y);
}

}  // namespace dyad::detail
