// Integer division of Vectors, which x86 lacks. It goes through floats, and is exact.
#pragma once

#include "cpu/kernels/vector_cast.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// A quotient of b-bit integers is whole, or short of whole by a part in 2^b at least. Rounding it to more
// bits than that cannot carry it across.
template <class T, size_t N>
DYAD_INLINE Vector<T, N> narrow_quotient(Vector<T, N> x, Vector<T, N> y) {
  using Real = std::conditional_t<sizeof(T) == 4, double, float>;
  return cast<T>(cast<Real>(x) / cast<Real>(y));
}

// The reciprocal is too small by more than the rounding errors, so no estimate overshoots. The first is
// short by at most 2^15, and the second by at most 1.
template <size_t N>
DYAD_INLINE Vector<uint64_t, N> wide_quotient(Vector<uint64_t, N> x, Vector<uint64_t, N> y) {
  const auto reciprocal = Vector<double, N>(1 - 0x1p-50) / cast<double>(y);
  const auto first = cast<uint64_t>(cast<double>(x) * reciprocal);
  const auto rest = x - first * y;
  const auto second = cast<uint64_t>(cast<double>(rest) * reciprocal);
  return select(rest - second * y < y, first + second, first + second + 1);
}

template <class T, size_t N>
DYAD_INLINE Vector<T, N> quotient(Vector<T, N> x, Vector<T, N> y) {
  Vector<T, N> q;
  if constexpr (sizeof(T) < 8) {
    q = narrow_quotient(x, y);
    if constexpr (std::is_same_v<T, int32_t>) q = select(y == -1, negate(x), q);  // MIN / -1 saturated
  } else {
    q = reinterpret<T>(wide_quotient(magnitude(x), magnitude(y)));
    if constexpr (std::is_signed_v<T>) q = select(signs_differ(x, y), negate(q), q);
  }
  return select(y == 0, y, q);
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
