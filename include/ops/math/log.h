// Natural logarithms, within 0.6 ULP.
#pragma once

#include <ops/lanes/scalar.h>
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

// The positive float with these normalized bits, as 2^exponent * (1 + r) / inverse for an entry of the table.
template <class V>
struct LogEntry {
  using C = Coefficients<Element<V>>;
  using F = Format<V>;

  Split<V> x;
  Unsigned<V> index;
  V inverse, r;

  DYAD_INLINE explicit LogEntry(Signed<V> bits)
      : x(bits, F::kOne - static_cast<typename F::Bits>(C::kLogMargin * F::kExponentStep)),
        index(shift_right<F::kFraction - kTableBits>(unsigned_bits_of(x.past_start))),
        inverse(lookup(C::log_table().inverse, index)),
        r(fma(x.significand, inverse, -1)) {}

  // Of a normal float. It is within a part in 2000, or else 0 where it would be subnormal.
  DYAD_INLINE V rough_reciprocal() const {
    const Signed<V> scale = Signed<V>(F::kOne) - (x.past_start & -F::kExponentStep);
    return from_bits<V>(max(scale, 0)) * fma(negate(r), inverse, inverse);
  }
};

// The relative error is near 2^-33 for float and 2^-65 for double, which pow needs because y multiplies it by
// up to 2^7 and 2^10.
template <class V>
DYAD_INLINE TwoFloats<V> log_in_two_floats(const LogEntry<V>& entry) {
  using C = Coefficients<Element<V>>;
  const auto& table = C::log_table();

  // log x = base + base_low + log(1 + r). The table is built so that r, base and high - base are exact.
  const V r = entry.r;
  const V base = fma(entry.x.exponent, C::kLn2High, lookup(table.high, entry.index));
  const V base_low = fma(entry.x.exponent, C::kLn2Low, lookup(table.low, entry.index));

  const V minus_half_r = r * -0.5;
  const V quadratic = minus_half_r * r;
  const V high = (base + r) + quadratic;
  const V lost = fma(minus_half_r, r, r - (high - base));
  return {high, fma(quadratic * r, C::log_tail(r), base_low) + lost};
}

// Puts in the logs of the lanes of x that are not positive and finite.
template <class V>
DYAD_INLINE V with_edges_of_log(V x, V result) {
  const V at_edge = select(x == 0, V(-kInfinity), select(x < 0, V(kNaN), x));
  return select(x > 0 && x < kInfinity, result, at_edge);
}

// A logarithm of any x, given a function that computes it from the normalized bits of a positive float.
template <class V, class LogOfBits>
DYAD_INLINE V log_of_any(V x, LogOfBits log_of_bits) {
  const bool is_ordinary = all(is_positive_normal(x));
  const V result = log_of_bits(is_ordinary ? bits_of(x) : normalized_bits(x));
  return is_ordinary ? result : with_edges_of_log(x, result);
}

template <class V>
DYAD_INLINE V log(V x) {
  return log_of_any(x, [](Signed<V> bits) __attribute__((always_inline)) {
    const auto [high, low] = log_in_two_floats(LogEntry<V>(bits));
    return high + low;
  });
}

// The sum is never subnormal, and what it rounds away is below one ULP of it.
template <class V>
DYAD_INLINE V log1p(V x) {
  const V sum = x + 1;
  const LogEntry<V> entry(bits_of(sum));
  const auto [high, low] = log_in_two_floats(entry);
  const V result = select(sum == 1, x, high + fma(x - (sum - 1), entry.rough_reciprocal(), low));
  return all(is_positive_normal(sum)) ? result : with_edges_of_log(sum, result);
}

}  // namespace dyad::detail
