#include "support/gamma_reference.h"

#include <cmath>
#include <numbers>

namespace dyad::test {
namespace {

constexpr Value kNegligible = 0x1p-66L;

// x^a e^-x / gamma(a + 1)
Value leading_term(Value a, Value x) {
  if (a < 1000) return std::exp(a * std::log(x) - x) / std::tgamma(a + 1);
  const Value mu = (x - a) / a;
  const Value stirling = 1 / (12 * a) - 1 / (360 * a * a * a) + 1 / (1260 * std::pow(a, 5));
  return std::exp(a * (std::log1p(mu) - mu) - stirling) / std::sqrt(2 * std::numbers::pi_v<Value> * a);
}

Value lower_by_series(Value a, Value x) {
  Value sum = 0;
  Value term = 1;
  for (int64_t n = 1; term > sum * kNegligible; ++n) {
    sum += term;
    term *= x / (a + static_cast<Value>(n));
  }
  return sum * leading_term(a, x);
}

// Evaluates the continued fraction from ever deeper until it settles.
Value upper_by_fraction(Value a, Value x) {
  Value previous = 0;
  for (int64_t depth = 16;; depth *= 2) {
    Value tail = 0;
    for (int64_t i = depth; i >= 1; --i) {
      const auto n = static_cast<Value>(i);
      tail = n * (a - n) / (x - a + 2 * n + 1 + tail);
    }
    const Value fraction = 1 / (x - a + 1 + tail);
    if (std::abs(fraction - previous) <= fraction * 0x1p-58L) return a * fraction * leading_term(a, x);
    previous = fraction;
  }
}

// Q(a, 2) plus the integral from x to 2, term by term.
Value upper_by_integral(Value a, Value x) {
  Value integral = -std::pow(Value{2}, a) * std::expm1(a * std::log(x / 2)) / a;
  Value at_two = std::pow(Value{2}, a);
  Value at_x = std::pow(x, a);
  for (int n = 1; n < 32; ++n) {
    at_two *= Value{-2} / n;
    at_x *= -x / n;
    integral += (at_two - at_x) / (a + n);
  }
  return upper_by_fraction(a, 2) + integral * a / std::tgamma(a + 1);
}

}  // namespace

Value regularized_gamma(Value a, Value x, bool upper) {
  if (std::isnan(a) || std::isnan(x) || a < 0 || x < 0) return kNan;
  if (a == 0 && x == 0) return kNan;
  if (a == kInf && x == kInf) return kNan;
  if (a == 0 || x == kInf) return upper ? 0 : 1;
  if (x == 0 || a == kInf) return upper ? 1 : 0;
  if (upper && a < 1 && x < 2) return upper_by_integral(a, x);
  if (x < a || x < 2) return upper ? 1 - lower_by_series(a, x) : lower_by_series(a, x);
  return upper ? upper_by_fraction(a, x) : 1 - upper_by_fraction(a, x);
}

}  // namespace dyad::test
