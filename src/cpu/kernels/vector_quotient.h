// Integer division of Vectors, which neither x86 nor NEON has. It goes through floats, and is exact.
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/long_quotient.h>

#include "cpu/kernels/vector_cast.h"
#include "engine/processor.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// A quotient of b-bit integers is whole, or short of whole by a part in 2^b at least. Rounding it to more
// bits than that cannot carry it across.
template <class T, size_t N>
DYAD_INLINE Vector<T, N> narrow_quotient(Vector<T, N> x, Vector<T, N> y) {
  using Real = std::conditional_t<sizeof(T) == 4, double, float>;
  return cast<T>(cast<Real>(x) / cast<Real>(y));
}

template <class T, size_t N>
DYAD_INLINE Vector<T, N> quotient(Vector<T, N> x, Vector<T, N> y) {
  Vector<T, N> q;
  if constexpr (sizeof(T) < 8) {
    q = narrow_quotient(x, y);
    if constexpr (std::is_same_v<T, int32_t>) q = select(y == -1, negate(x), q);  // MIN / -1 saturated
  } else if (kRegisterBytes == 32 && is_zen_3_or_4()) {
    // AVX2 has to emulate 64-bit products and conversions, and these CPUs divide one integer faster than
    // that.
    return each_lane([](T a, T b) { return quotient(Scalar<T>(a), Scalar<T>(b)).value; }, x, y);
  } else {
    q = long_quotient(x, y);
  }
  return select(y == 0, y, q);
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
