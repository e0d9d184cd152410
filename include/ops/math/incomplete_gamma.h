// The regularised incomplete gamma functions P(a, x) and Q(a, x), in double, one lane at a time. Each region
// computes the smaller of the two, after Gil, Segura and Temme (2012).
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/exp.h>
#include <ops/math/log.h>

namespace dyad::detail::gamma {

using Real = Scalar<double>;

inline constexpr double kNegligible = 0x1p-54;
inline constexpr double kHalfLog2Pi = Coefficients<double>::kHalfLog2Pi;

struct Tails {
  Real lower, upper;
};
DYAD_INLINE Tails from_lower(Real p) { return {p, Real(1) - p}; }
DYAD_INLINE Tails from_upper(Real q) { return {Real(1) - q, q}; }

// One copy of each, for the many uses below.
DYAD_NOINLINE Real exp_of(Real x) { return exp(x); }
DYAD_NOINLINE Real log_of(Real x) { return log(x); }

// mu - log(1 + mu) for mu = x/a - 1. Near 0 the terms cancel, so it sums the series of atanh.
DYAD_NOINLINE Real deviance(Real a, Real x) {
  const Real mu = (x - a) / a;
  if (abs(mu) > 0.4) return mu - log_of(x / a);
  const Real s = mu / (mu + 2);
  Real sum = 0;
  for (int k = 29; k >= 3; k -= 2) sum = fma(sum, s * s, Real(2) / k);
  return s * (mu - s * s * sum);
}

// x^a e^-x / gamma(a + 1)
DYAD_NOINLINE Real leading_term(Real a, Real x) {
  if (a >= 10) {
    const Real stirling = GammaCoefficients::stirling_tail(Real(1) / (a * a)) / a;
    return exp_of(negate(fma(a, deviance(a, x), stirling + kHalfLog2Pi))) / sqrt(a);
  }
  Real product = 1;
  Real rest = a;
  for (; rest > 1; rest = rest - 1) product = product * rest;
  return exp_of(a * log_of(x) - x) * fma(rest, GammaCoefficients::reciprocal_tail(rest), 1) / product;
}

DYAD_NOINLINE Real lower_by_series(Real a, Real x) {
  Real sum = 1;
  Real term = 1;
  for (Real n = 1; term > sum * kNegligible; n = n + 1) {
    term = term * (x / (a + n));
    sum = sum + term;
  }
  return sum * leading_term(a, x);
}

// Legendre's continued fraction, summed as the series of its convergents' differences (Steed).
DYAD_NOINLINE Real upper_by_fraction(Real a, Real x) {
  Real denominator = x - a + 1;
  Real ratio = Real(1) / denominator;
  Real change = ratio;
  Real sum = ratio;
  for (Real n = 1; abs(change) > sum * kNegligible; n = n + 1) {
    const Real numerator = n * ratio * (a - n);
    denominator = denominator + 2;
    ratio = Real(1) / (denominator + numerator);
    change = negate(change * numerator * ratio);
    sum = sum + change;
  }
  return a * sum * leading_term(a, x);
}

// For a < 1 and a small x, where Q is of the order of a and 1 - P would cancel.
DYAD_NOINLINE Real upper_for_small_a(Real a, Real x) {
  const Real t = a * log_of(x);
  Real power_less_one = 0;  // x^a - 1, for |t| < 0.7
  for (int k = 18; k >= 1; --k) power_less_one = t / k * (power_less_one + 1);
  const Real g = a * GammaCoefficients::reciprocal_tail(a);
  const Real front_less_one = fma(power_less_one, g, power_less_one + g);

  Real sum = 0;
  Real term = 1;
  for (Real n = 1; abs(term) > abs(sum) * kNegligible; n = n + 1) {
    term = negate(term * x / n);
    sum = sum + term / (a + n);
  }
  return negate(fma(front_less_one + 1, a * sum, front_less_one));
}

DYAD_NOINLINE Tails by_summation(Real a, Real x) {
  if (a < 1 && x < 1.5) {
    return a * log_of(x) > -0.69 ? from_upper(upper_for_small_a(a, x)) : from_lower(lower_by_series(a, x));
  }
  return x < a ? from_lower(lower_by_series(a, x)) : from_upper(upper_by_fraction(a, x));
}

// Temme's uniform expansion, for a large a with x near it, where the sums need about sqrt(a) terms.
DYAD_NOINLINE Tails by_expansion(Real a, Real x) {
  const Real half_eta_squared = deviance(a, x);
  const Real exponent = a * half_eta_squared;
  const Real eta = flip_sign(sqrt(half_eta_squared * 2), x - a);
  const Real half_erfc = exponent == 0 ? Real(0.5) : by_summation(0.5, exponent).upper * 0.5;
  const Real rest =
      exp_of(negate(exponent + kHalfLog2Pi)) / sqrt(a) * GammaCoefficients::temme_sum(eta, Real(1) / a);
  return x < a ? from_lower(half_erfc - rest) : from_upper(half_erfc + rest);
}

DYAD_NOINLINE Tails tails(Real a, Real x) {
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || a == kInfinity))) return {kNaN, kNaN};
  if (a == 0 || x == kInfinity) return {1, 0};
  if (x == 0 || a == kInfinity) return {0, 1};
  return a >= 200 && abs(x - a) < a * 0.3 ? by_expansion(a, x) : by_summation(a, x);
}

}  // namespace dyad::detail::gamma
