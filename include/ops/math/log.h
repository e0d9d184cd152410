// Natural logarithms, within 0.6 ULP.
#pragma once

#include <ops/math/coefficients.h>

namespace dyad::detail {

template <class V>
struct TwoFloats {
  V high, low;
};

// x = significand * 2^exponent, with the significand in [start, 2 start) for the float with these bits.
template <class V>
struct Split {
  V significand, exponent;
  Signed<V> past_start;

  DYAD_INLINE Split(Signed<V> bits, typename Format<V>::Bits start) : past_start(bits - start) {
    significand = from_bits<V>(bits - (past_start & -Format<V>::kExponentStep));
    exponent = cast<Element<V>>(shift_right<Format<V>::kFraction>(past_start));
  }
};

template <class V>
DYAD_INLINE auto is_positive_normal(V x) {
  using F = Format<V>;
  return unsigned_bits_of(x) - F::kExponentStep < 2 * F::kOne;
}

// The bits of a positive x, with the exponent field running below zero for a subnormal.
template <class V>
DYAD_INLINE Signed<V> normalized_bits(V x) {
  using F = Format<V>;
  const auto scaled = bits_of(x * kTwoTo<F::kFraction>) - F::kFraction * F::kExponentStep;
  return select(x < F::kSmallestNormal, scaled, bits_of(x));
}

// The log of the positive float with these normalized bits. The relative error is near 2^-33 for float and
// 2^-65 for double, which pow needs because y multiplies it by up to 2^7 and 2^10.
template <class V>
DYAD_INLINE TwoFloats<V> log_in_two_floats(Signed<V> bits) {
  using C = Coefficients<Element<V>>;
  using F = Format<V>;
  constexpr int kIndexShift = F::kFraction - kTableBits;
  const Split<V> x(bits, F::kOne - static_cast<typename F::Bits>(C::kLogMargin * F::kExponentStep));
  const auto index = shift_right<kIndexShift>(unsigned_bits_of(x.past_start));
  const auto& table = C::log_table();

  // log x = base + base_low + log(1 + r). The table is built so that r, base and high - base are exact.
  const V r = fma(x.significand, lookup(table.inverse, index), -1);
  const V base = fma(x.exponent, C::kLn2High, lookup(table.high, index));
  const V base_low = fma(x.exponent, C::kLn2Low, lookup(table.low, index));

  const V minus_half_r = r * -0.5;
  const V quadratic = minus_half_r * r;
  const V high = (base + r) + quadratic;
  const V lost = fma(minus_half_r, r, r - (high - base));
  return {high, fma(quadratic * r, C::log_tail(r), base_low) + lost};
}

// log(x) + correction, for a correction below one ULP of x.
template <class V>
DYAD_INLINE V corrected_log(V x, V correction) {
  const auto [high, low] = log_in_two_floats<V>(normalized_bits(x));
  const V at_edge = select(x == 0, V(-kInfinity), select(x < 0, V(kNaN), x));
  return select(x > 0 && x < kInfinity, high + (low + correction), at_edge);
}

template <class V>
DYAD_INLINE V log(V x) {
  return corrected_log(x, V(0));
}

template <class V>
DYAD_INLINE V log1p(V x) {
  const V sum = x + 1;
  return select(sum == 1, x, corrected_log(sum, (x - (sum - 1)) / sum));
}

}  // namespace dyad::detail
