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

  V ratio = select(steep, run, rise) / select(steep, rise, run);
  ratio = select(rise == run, select(run == 0, V(0), 1), ratio);  // 0/0 and inf/inf too

  // The angle is 0, 1 or 2 right angles, plus or minus atan(ratio).
  const V right_angles = select(steep, V(1), select(leftward, V(2), 0));
  const V q = select(steep != leftward, negate(ratio), ratio);
  const V square = q * q;
  const V rest = q + fma(q * square, C::atan_tail(square), right_angles * C::kHalfPiLow);
  return flip_sign(fma(right_angles, C::kHalfPiHigh, rest), y);
}

}  // namespace dyad::detail
