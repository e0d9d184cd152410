// The incomplete gamma functions by plain summation in long double: slow, and unlike the engine's method
// wherever that takes a shortcut.
#pragma once

#include "support/values.h"

namespace dyad::test {

// The sums take about sqrt(a) terms when x is near a.
inline bool gamma_is_tractable(Value a, Value x) {
  return !(a > 1e11L && a < kInf && x > a * 0.999L && x < a * 1.001L);
}

Value regularized_gamma(Value a, Value x, bool upper);

}  // namespace dyad::test
