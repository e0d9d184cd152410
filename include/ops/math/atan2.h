// C's atan2, within 2 ULP.
#pragma once

#include <ops/math/coefficients.h>

namespace dyad::detail {

template <class V>
DYAD_INLINE V atan2(V y, V x) {
  using C = Coefficients<Element<V>>;
  const V run = abs(x);
  const V rise = abs(y);
  const auto steep = rise > run;
  const auto leftward = bits_of(x) < 0;

  // A diagonal's angle is a whole number of half right angles, so it needs no series. That covers inf / inf,
  // and 0 / 0 lies on the x axis.
  const V ratio = select(rise == run, V(0), select(steep, run, rise) / select(steep, rise, run));
  const V from_axis = select(rise == run && run != 0, V(0.5), 0);

  // The angle is this many right angles, plus or minus atan(ratio).
  const V right_angles = select(steep, V(1), select(leftward, V(2) - from_axis, from_axis));
  const V q = select(steep != leftward, negate(ratio), ratio);
  const V square = q * q;
  const V rest = q + fma(q * square, C::atan_tail(square), right_angles * C::kHalfPiLow);
  return flip_sign(fma(right_angles, C::kHalfPiHigh, rest), y);
}

}  // namespace dyad::detail
