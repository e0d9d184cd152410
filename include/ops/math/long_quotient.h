// The exact quotient of 64-bit integers through doubles, for hardware that divides only those quickly.
#pragma once

#include <ops/lanes/vocabulary.h>

namespace dyad::detail {

// The reciprocal is too small by more than the rounding errors, so no estimate overshoots. The first is
// short by at most 2^15, and the second by at most 1.
template <class V>
DYAD_INLINE V unsigned_long_quotient(V x, V y) {
  const auto reciprocal = LanesOf<V, double>(1 - 0x1p-50) / cast<double>(y);
  const V first = cast<uint64_t>(cast<double>(x) * reciprocal);
  const V rest = x - first * y;
  const V second = cast<uint64_t>(cast<double>(rest) * reciprocal);
  return select(rest - second * y < y, first + second, first + second + 1);
}

// Truncates, and MIN / -1 wraps. A lane with a zero divisor is unspecified.
template <class V>
DYAD_INLINE V long_quotient(V x, V y) {
  V q = reinterpret<Element<V>>(unsigned_long_quotient(magnitude(x), magnitude(y)));
  if constexpr (kIsSigned<V>) q = select(signs_differ(x, y), negate(q), q);
  return q;
}

}  // namespace dyad::detail
