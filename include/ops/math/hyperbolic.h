// sinh, cosh and the three inverse hyperbolic functions, each within 2 ULP. tanh is in short_exponential.h.
#pragma once

#include <ops/math/ldexp.h>
#include <ops/math/short_log.h>

namespace dyad::detail {

// Splits a size that is not negative into n log(2) + r. Then
//   e^size / 2  = rest_of_scale * up   * (cosh(r) + sinh(r))
//   e^-size / 2 = rest_of_scale * down * (cosh(r) - sinh(r)), wherever that is large enough to matter.
// rest_of_scale is 1 but for a huge result, which therefore overflows only in the last product.
template <class V>
struct HyperbolicParts {
  V up, down, rest_of_scale;
  V reduced, sinh_tail;  // Their sum is sinh(r).
  V cosh_tail;           // This is cosh(r) - 1.

  DYAD_INLINE explicit HyperbolicParts(V size) {
    using T = Element<V>;
    using C = FunctionCoefficients<T>;
    using F = Format<V>;
    size = min(Exponential<V>::kSaturatedLog, size);
    const V n = fma(size, C::kLog2E, F::kRounder) - F::kRounder;
    const V capped = min(n, F::kBias / 2);
    up = two_to(capped - 1);
    down = from_bits<V>(Signed<V>(2 * (F::kOne - F::kExponentStep)) - bits_of(up));
    rest_of_scale = two_to(n - capped);

    // The first product is exact, and the second is small enough to join the tail.
    reduced = fma(n, -Coefficients<T>::kLn2High, size);
    const V low = n * -Coefficients<T>::kLn2Low;
    const V r = reduced + low;
    const V square = r * r;
    sinh_tail = fma(r * square, C::sinh_tail(square), low);
    cosh_tail = square * C::cosh_tail(square);
  }
};

// sinh(a + r) = sinh(a) cosh(r) + cosh(a) sinh(r), for a = n log(2). Near 0 that leaves sinh(r) alone.
template <class V>
DYAD_INLINE V sinh(V x) {
  const HyperbolicParts<V> parts(abs(x));
  const V sinh_a = parts.up - parts.down;
  const V cosh_a = parts.up + parts.down;
  const V rest = fma(cosh_a, parts.reduced, fma(cosh_a, parts.sinh_tail, sinh_a * parts.cosh_tail));
  return flip_sign((sinh_a + rest) * parts.rest_of_scale, x);
}

template <class V>
DYAD_INLINE V cosh(V x) {
  const HyperbolicParts<V> parts(abs(x));
  const V sinh_r = parts.reduced + parts.sinh_tail;
  const V falling = fma(parts.down, parts.cosh_tail - sinh_r, parts.down);
  return (parts.up + fma(parts.up, parts.cosh_tail + sinh_r, falling)) * parts.rest_of_scale;
}

// size = value * 2^octaves, with a value whose square cannot overflow. Any octaves leave a value so large
// that asinh and acosh both equal log(2 value).
template <class V>
struct WithoutOverflow {
  V value, octaves;

  DYAD_INLINE explicit WithoutOverflow(V size) {
    using F = Format<V>;
    const Split<V> split(bits_of(size), F::kOne + F::kFraction * F::kExponentStep);
    value = min(split.significand, size);
    octaves = max(split.exponent, 0);
  }
};

// log(a + sqrt(a^2 + 1)). The root's residual gives back the digits that a small a loses beside the 1.
template <class V>
DYAD_INLINE V asinh(V x) {
  const V size = abs(x);
  const auto [a, octaves] = WithoutOverflow<V>(size);
  const V root = sqrt(fma(a, a, 1));
  const V residual = fma(a, a, fma(negate(root), root, 1));
  const V sum = root + a;
  const V lost = fma(residual, guess_inverse(root + root), (root - sum) + a);
  return select(size < kInfinity, flip_sign(log_of_sum(sum, lost, octaves), x), x);
}

// log(a + sqrt(a^2 - 1))
template <class V>
DYAD_INLINE V acosh(V x) {
  const auto [a, octaves] = WithoutOverflow<V>(x);
  const V square = fma(a, a, -1);
  const V root = sqrt(square);
  const V residual = fma(negate(root), root, square);
  const V sum = a + root;
  const V lost = fma(residual, guess_inverse(root + root), (a - sum) + root);
  return select(x < 1, V(kNaN), select(x < kInfinity, log_of_sum(sum, lost, octaves), x));
}

// atanh(a) = log((1 + a) / (1 - a)) / 2. With 1 - a = m 2^e, that is atanh(t) - e log(2) / 2 for
// t = (1 + a - m) / (1 + a + m), which is within the reach of the series.
template <class V>
DYAD_INLINE V atanh(V x) {
  using T = Element<V>;
  using C = FunctionCoefficients<T>;
  constexpr double kHalfLn2 = (double{Coefficients<T>::kLn2High} + Coefficients<T>::kLn2Low) / 2;
  const V size = abs(x);
  const auto near_zero = size < C::kArcSeriesLimit;
  const Split<V> gap(bits_of(V(1) - size), Format<V>::kOne);
  const V t = select(near_zero, size, (size - (gap.significand - 1)) / (size + (gap.significand + 1)));
  const V square = t * t;
  const V series = fma(t * square, C::atanh_tail(square), t);
  const V result = select(near_zero, series, fma(gap.exponent, -kHalfLn2, series));
  return flip_sign(select(size < 1, result, select(size == 1, V(kInfinity), kNaN)), x);
}

}  // namespace dyad::detail
