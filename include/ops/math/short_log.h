// log2, log10 and logaddexp, each within 2 ULP. That bound lets one polynomial replace the tables of log.h,
// which are slow to read with AVX2 and on a GPU.
#pragma once

#include <ops/math/exp.h>
#include <ops/math/log.h>

namespace dyad::detail {

// The natural log of the positive float with these normalized bits is exponent * log(2) + reduced + tail.
template <class V>
struct ShortLog : Split<V> {
  using C = FunctionCoefficients<Element<V>>;
  using F = Format<V>;
  static constexpr auto kBitsOfRootHalf =
      F::kOne - static_cast<typename F::Bits>((2 - 2 * C::kRootHalf) * F::kExponentStep);

  V reduced, tail;

  DYAD_INLINE explicit ShortLog(Signed<V> bits)
      : Split<V>(bits, kBitsOfRootHalf),
        reduced(this->significand - 1),
        tail(reduced * reduced * C::log1p_tail(reduced)) {}
};

// A power of two has no reduced part, so its result is exact.
template <class V>
DYAD_INLINE V log2(V x) {
  using C = FunctionCoefficients<Element<V>>;
  return log_of_any(x, [](Signed<V> bits) __attribute__((always_inline)) {
    const ShortLog<V> log(bits);
    return log.exponent + fma(log.reduced, C::kLog2E, log.tail * C::kLog2E);
  });
}

// Outside [0.2, 5] the errors before the last rounding are well under half a ULP, so a power of ten gives an
// exact result.
template <class V>
DYAD_INLINE V log10(V x) {
  using C = FunctionCoefficients<Element<V>>;
  return log_of_any(x, [](Signed<V> bits) __attribute__((always_inline)) {
    const ShortLog<V> log(bits);
    const V rest = fma(log.reduced, C::kLog10E, fma(log.tail, C::kLog10E, log.exponent * C::kLog10Of2Low));
    return fma(log.exponent, C::kLog10Of2High, rest);
  });
}

// At most an eighth more than 1 / v, and exact for a power of two. It is finite for 0.
template <class V>
DYAD_INLINE V guess_inverse(V v) {
  return from_bits<V>(Signed<V>(2 * Format<V>::kOne) - bits_of(v));
}

// log((sum + lost) * 2^octaves), for a sum of at least 1 whose rounding lost a few ULP at most.
template <class V>
DYAD_INLINE V log_of_sum(V sum, V lost, V octaves) {
  using C = Coefficients<Element<V>>;
  const V guess = guess_inverse(sum);
  const V inverse = guess * fma(negate(sum), guess, 2);

  const ShortLog<V> log(bits_of(sum));
  const V exponent = log.exponent + octaves;
  return fma(exponent, C::kLn2High, log.reduced) + fma(lost, inverse, fma(exponent, C::kLn2Low, log.tail));
}

// log(e^x + e^y)
template <class V>
DYAD_INLINE V logaddexp(V x, V y) {
  const V gap = select(x == y, V(0), negate(abs(x - y)));  // Equal infinities would give a NaN.
  const V ratio = exponential(gap, [gap](V start) { return start + gap; }).value();
  const V sum = ratio + 1;
  return max(x, y) + log_of_sum(sum, ratio - (sum - 1), V(0));
}

}  // namespace dyad::detail
