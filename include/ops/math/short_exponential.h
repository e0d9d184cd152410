// exp2, expm1, tanh and the sigmoid, each within 2 ULP. They run faster on a GPU without the table of exp.h,
// which also does not give e^x - 1 near 0 without cancellation.
#pragma once

#include <ops/math/exp.h>

namespace dyad::detail {

// scale = 2^n is the power of two that is nearest to e^x. x is within Exponential's kNormalLog of 0.
template <class V>
struct NearestOctave {
  V n, scale;

  DYAD_INLINE explicit NearestOctave(V x) {
    using F = Format<V>;
    constexpr double kBiasedRounder = F::kRounder + F::kBias;
    const V rounded = fma(x, FunctionCoefficients<Element<V>>::kLog2E, kBiasedRounder);
    n = rounded - kBiasedRounder;
    scale = from_bits<V>(shift_left<F::kFraction>(bits_of(rounded)));
  }
};

// e^x = scale * (1 + excess)
template <class V>
struct ShortExponential : NearestOctave<V> {
  V reduced, tail;

  DYAD_INLINE explicit ShortExponential(V x) : NearestOctave<V>(x) {
    // The first product is exact, and the second is small enough to join the tail.
    reduced = fma(this->n, -Coefficients<Element<V>>::kLn2High, x);
    const V low = this->n * -Coefficients<Element<V>>::kLn2Low;
    const V r = reduced + low;
    tail = fma(r * r, FunctionCoefficients<Element<V>>::expm1_tail(r), low);
  }

  DYAD_INLINE V excess() const { return reduced + tail; }
};

// 2^n is applied as two normal factors, so that a result overflows or becomes subnormal in the last product.
template <class V>
DYAD_INLINE V exp2(V x) {
  using F = Format<V>;
  constexpr int kSaturated = F::kBias + F::kFraction + 2;
  constexpr double kBiasedRounder = F::kRounder + 2 * F::kBias;
  x = min(kSaturated, max(-kSaturated, x));
  const V rounded = x + kBiasedRounder;
  const V fraction = x - (rounded - kBiasedRounder);
  const V power = fma(fraction, FunctionCoefficients<Element<V>>::exp2_ratio(fraction), 1);

  const auto both_exponents = unsigned_bits_of(rounded);
  const auto first_exponent = shift_right<1>(both_exponents);
  return power * from_bits<V>(shift_left<F::kFraction>(first_exponent)) *
         from_bits<V>(shift_left<F::kFraction>(both_exponents - first_exponent));
}

template <class V>
DYAD_INLINE V expm1(V x) {
  constexpr double kLimit = Exponential<V>::kNormalLog;
  // A NaN is the second argument of min and max, so it passes through them.
  const ShortExponential<V> e(min(kLimit, max(-kLimit, x)));
  const V result = flip_sign(abs(fma(e.scale, e.tail, fma(e.scale, e.reduced, e.scale - 1))), x);
  if (any(x > kLimit)) [[unlikely]]
    return select(x > kLimit, exp(x), result);
  return result;
}

template <class V>
DYAD_INLINE V tanh(V x) {
  using C = FunctionCoefficients<Element<V>>;
  constexpr double kSaturated = 20;  // From here on the result rounds to 1.
  const V size = abs(x);
  const V square = x * x;
  const V near_zero = fma(square * size, C::tanh_tail(square), size);
  // Far from 0 an error in the exponential shrinks on its way to the result, so a plain one is enough.
  constexpr double kLn2 = double{Coefficients<Element<V>>::kLn2High} + Coefficients<Element<V>>::kLn2Low;
  const V twice = min(2 * kSaturated, size + size);
  const NearestOctave<V> octave(twice);
  const V r = fma(octave.n, -kLn2, twice);
  const V sum = fma(octave.scale, fma(fma(C::expm1_tail(r), r, 1), r, 1), 1);
  const V far = fma(inverse_of_ordinary(sum), -2, 1);
  return flip_sign(select(size < C::kTanhSeriesLimit, near_zero, far), x);
}

// 1 / (1 + e^-x). The sum's rounding error is recovered, and one Newton step then corrects the quotient for
// it.
template <class V>
DYAD_INLINE V sigmoid(V x) {
  constexpr double kLimit = Exponential<V>::kNormalLog - 1;
  const ShortExponential<V> e(min(kLimit, max(-kLimit, negate(x))));
  const V large = max(e.scale, 1);
  const V small = fma(e.scale, e.excess(), min(e.scale, 1));
  const V sum = large + small;
  const V lost = (large - sum) + small;
  const V q = inverse_of_ordinary(sum);
  const V result = fma(q, fma(negate(lost), q, fma(negate(sum), q, 1)), q);
  if (any(x < -kLimit)) [[unlikely]]
    return select(x < -kLimit, exp(x), result);
  return result;
}

}  // namespace dyad::detail
