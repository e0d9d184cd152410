// The regularised incomplete gamma functions P(a, x) and Q(a, x), on lanes of doubles. Each region computes
// the smaller of the two, after Gil, Segura and Temme (2012).
//
// A sum runs only for the lanes in its mask `live`, and each lane stops at its own last term, so its bits do
// not depend on its neighbours. The other lanes' results mean nothing.
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/exp.h>
#include <ops/math/log.h>

namespace dyad::detail::gamma {

// A sum stops at a term that is this small a part of it, for a result of type T.
template <class T>
inline constexpr double kNegligible = sizeof(T) == 4 ? 0x1p-32 : 0x1p-54;
inline constexpr double kHalfLog2Pi = Coefficients<double>::kHalfLog2Pi;

template <class V>
struct Tails {
  V lower, upper;
};

template <class V, class Mask>
DYAD_INLINE Tails<V> from_one_tail(V tail, Mask is_lower) {
  return {select(is_lower, tail, V(1) - tail), select(is_lower, V(1) - tail, tail)};
}

// One copy of each, for the many uses below.
template <class V>
DYAD_NOINLINE V exp_of(V x) {
  return exp(x);
}
template <class V>
DYAD_NOINLINE V log_of(V x) {
  return log(x);
}

// mu - log(1 + mu) for mu = x/a - 1. Near 0 the terms cancel, so it sums the series of atanh.
template <class V>
DYAD_NOINLINE V deviance(V a, V x) {
  const V mu = (x - a) / a;
  const auto is_far = abs(mu) > 0.4;
  const V far = any(is_far) ? mu - log_of(x / a) : mu;
  if (all(is_far)) return far;
  const V s = mu / (mu + 2);
  V sum = 0;
  DYAD_UNROLL
  for (int k = 29; k >= 3; k -= 2) sum = fma(sum, s * s, 2.0 / k);
  return select(is_far, far, s * (mu - s * s * sum));
}

template <class V>
struct Fraction {
  V numerator, denominator;
};

template <class V, class Mask>
DYAD_INLINE Fraction<V> select_fraction(Mask mask, const Fraction<V>& a, const Fraction<V>& b) {
  return {select(mask, a.numerator, b.numerator), select(mask, a.denominator, b.denominator)};
}

// x^a e^-x / gamma(a + 1), times a factor.
template <class V>
DYAD_INLINE V times_leading_term(V a, V x, Fraction<V> factor) {
  const auto is_large = a >= 10;
  V exponent = 0;
  if (any(is_large)) {
    const V reciprocal = V(1) / a;
    const V stirling = GammaCoefficients::stirling_tail(reciprocal * reciprocal) * reciprocal;
    exponent = negate(fma(a, deviance(a, x), stirling + kHalfLog2Pi));
    factor.denominator = factor.denominator * select(is_large, sqrt(a), 1);
  }
  if (!all(is_large)) {
    V rest = select(is_large, V(0), a);  // A rest of 0 leaves the factor as it is.
    for (; any(rest > 1); rest = select(rest > 1, rest - 1, rest))
      factor.denominator = factor.denominator * select(rest > 1, rest, 1);
    factor.numerator = factor.numerator * fma(rest, GammaCoefficients::reciprocal_tail(rest), 1);
    exponent = select(is_large, exponent, a * log_of(x) - x);
  }
  return exp_of(exponent) * (factor.numerator / factor.denominator);
}

// The next two keep their sums as fractions, since a division would cost more than the rest of a term. They
// measure every factor in a unit that keeps the products within range.

// The sum of x^n / ((a + 1) ... (a + n)).
template <class V, class Mask>
DYAD_INLINE Fraction<V> lower_series(V a, V x, double negligible, Mask live) {
  const V unit = V(1) / (a + 1);
  const V scaled_x = x * unit;
  Fraction<V> sum{1, 1};
  for (V power = 1, factor = 1; any(live); factor = factor + unit) {
    power = select(live, power * scaled_x, 0);
    sum = select_fraction(live, {fma(sum.numerator, factor, power), sum.denominator * factor}, sum);
    live = live && power > sum.numerator * negligible;
  }
  return sum;
}

// Legendre's continued fraction, times a. `change` is the numerator of the last two convergents' difference.
template <class V, class Mask>
DYAD_INLINE Fraction<V> upper_fraction(V a, V x, double negligible, Mask live) {
  const V unit = V(1) / (x + 16);
  const V scaled_a = a * unit;
  V below = (x - a + 1) * unit;
  Fraction<V> previous{0, 1};
  Fraction<V> latest{1, below};
  for (V n = unit, change = 1; any(live); n = n + unit) {
    const V above = n * (scaled_a - n);
    below = below + (unit + unit);
    const Fraction<V> next{fma(below, latest.numerator, above * previous.numerator),
                           fma(below, latest.denominator, above * previous.denominator)};
    previous = latest;
    latest = select_fraction(live, next, latest);
    change = select(live, change * above, 0);
    live = live && abs(change) > latest.numerator * previous.denominator * negligible;
  }
  return {latest.numerator * scaled_a, latest.denominator};
}

// For a < 1 and a small x, where Q is of the order of a and 1 - P would cancel.
template <class V, class Mask>
DYAD_NOINLINE V upper_for_small_a(V a, V x, Mask live) {
  const V t = a * log_of(x);
  V power_less_one = 0;  // x^a - 1, for |t| < 0.7
  for (int k = 18; k >= 1; --k) power_less_one = t / k * (power_less_one + 1);
  const V g = a * GammaCoefficients::reciprocal_tail(a);
  const V front_less_one = fma(power_less_one, g, power_less_one + g);

  V sum = 0;
  V term = 1;
  for (V n = 1; any(live); n = n + 1) {
    term = select(live, negate(term * x / n), 0);
    sum = sum + term / (a + n);
    live = live && abs(term) > abs(sum) * kNegligible<double>;
  }
  return negate(fma(front_less_one + 1, a * sum, front_less_one));
}

template <class V, class Mask>
DYAD_NOINLINE Tails<V> by_summation(V a, V x, double negligible, Mask live) {
  const Mask is_small = live && a < 1 && x < 1.5;
  const Mask would_cancel = any(is_small) ? is_small && a * log_of(x) > -0.69 : is_small;
  const Mask is_lower = live && !would_cancel && (is_small || x < a);
  const Mask is_upper = live && !would_cancel && !is_lower;
  Fraction<V> sum{1, 1};
  if (any(is_lower)) sum = lower_series(a, x, negligible, is_lower);
  if (any(is_upper)) sum = select_fraction(is_upper, upper_fraction(a, x, negligible, is_upper), sum);
  V tail = 0;
  if (any(is_lower || is_upper)) tail = times_leading_term(a, x, sum);
  if (any(would_cancel)) tail = select(would_cancel, upper_for_small_a(a, x, would_cancel), tail);
  return from_one_tail(tail, is_lower);
}

// Temme's uniform expansion, for a large a with x near it, where the sums need about sqrt(a) terms.
template <class V, class Mask>
DYAD_NOINLINE Tails<V> by_expansion(V a, V x, double negligible, Mask live) {
  const V half_eta_squared = deviance(a, x);
  const V exponent = a * half_eta_squared;
  const V eta = flip_sign(sqrt(half_eta_squared * 2), x - a);
  const V half_erfc =
      select(exponent == 0, V(1), by_summation(V(0.5), exponent, negligible, live && exponent != 0).upper) *
      0.5;
  const V rest =
      exp_of(negate(exponent + kHalfLog2Pi)) / sqrt(a) * GammaCoefficients::temme_sum(eta, V(1) / a);
  return from_one_tail(select(x < a, half_erfc - rest, half_erfc + rest), x < a);
}

template <class V>
DYAD_NOINLINE Tails<V> tails(V a, V x, double negligible) {
  const auto is_inside = a > 0 && x > 0 && a < kInfinity && x < kInfinity;
  const auto is_near = is_inside && a >= 200 && abs(x - a) < a * 0.3;
  // On an edge, all of the mass lies to one side of x.
  const V at_edge = select(a >= 0 && x >= 0 && a != x, select(a < x, V(1), 0), kNaN);
  Tails<V> result{at_edge, V(1) - at_edge};
  const auto take = [&](auto lanes, const Tails<V>& found) __attribute__((always_inline)) {
    result = {select(lanes, found.lower, result.lower), select(lanes, found.upper, result.upper)};
  };
  if (any(is_near)) take(is_near, by_expansion(a, x, negligible, is_near));
  if (const auto rest = is_inside && !is_near; any(rest)) take(rest, by_summation(a, x, negligible, rest));
  return result;
}

}  // namespace dyad::detail::gamma
