// The error function within 2 ULP, and its complement within 4.
#pragma once

#include <ops/math/short_exponential.h>

namespace dyad::detail {

template <class V>
DYAD_INLINE V erf(V x) {
  using C = FunctionCoefficients<Element<V>>;
  const V size = abs(x);
  const V near_zero = fma(size, C::erf_tail(x * x), size);
  const ShortExponential<V> complement(C::log_erfc(min(C::kErfLimit, size) - 1));
  const V far = fma(negate(complement.scale), complement.excess(), V(1) - complement.scale);
  return flip_sign(select(size < 1, near_zero, far), x);
}

// For a >= 0, erfc(a) = e^(-a^2) (1 + P) / (1 + 2a), where P is small, and smooth in a / (a + k).
template <class V>
DYAD_INLINE V erfc(V x) {
  using C = FunctionCoefficients<Element<V>>;
  const V a = min(C::kErfcLimit, abs(x));
  const V p = C::erfc_tail(a / (a + C::kErfcScale) - 0.5);

  // The exact residual of the quotient corrects it for the roundings of both sums.
  const V inverse = V(1) / fma(a, 2, 1);
  const V q = fma(p, inverse, inverse);
  const V ratio = fma((fma(q, a * -2, 1) - q) + p, inverse, q);

  const V minus_a = negate(a);
  const V result = exponential(minus_a * a, [&](V start) { return fma(minus_a, a, start); }).value() * ratio;
  return select(x < 0, V(2) - result, result);
}

}  // namespace dyad::detail
