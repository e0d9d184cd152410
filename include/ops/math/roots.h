// The cube root and the hypotenuse, each within 2 ULP.
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/coefficients.h>

namespace dyad::detail {

// a^(-2/3) for a positive normal a, to over half of the type's digits. A float's bits are roughly its log2,
// so a third of them gives a guess at a^(-1/3), whose square a polynomial corrects.
template <class V>
DYAD_INLINE V rough_minus_two_thirds(V a) {
  using Bits = Element<Unsigned<V>>;
  constexpr int kDropped = kWidth<V> - 16;
  constexpr Bits kFourThirdsOfOne = Format<V>::kOne / 3 * 4;
  const auto third = shift_right<kDropped>(unsigned_bits_of(a)) * ((Bits{1} << kDropped) / 3);
  const V guess = from_bits<V>(Unsigned<V>(kFourThirdsOfOne) - third);
  const V square = guess * guess;
  return square * FunctionCoefficients<Element<V>>::minus_two_thirds((a * guess) * square);
}

// One Newton step leaves an error of about a third of a ULP before the last rounding, so a cube gives an
// exact result.
template <class V>
DYAD_INLINE V cbrt(V x) {
  constexpr int kLift =
      40;  // A tiny argument is scaled up, so that neither it nor the residual is subnormal.
  const V size = abs(x);
  const auto is_tiny = size < kTwoTo<-kLift>;
  const bool is_ordinary = !any(is_tiny || size == kInfinity);
  const V a = is_ordinary ? x : select(is_tiny, x * kTwoTo<3 * kLift>, x);
  const V inverse_square = rough_minus_two_thirds(abs(a));
  const V rough = a * inverse_square;
  const V root = fma(fma(rough * rough, rough, negate(a)), inverse_square * (-1.0 / 3), rough);
  return is_ordinary ? root : select(is_tiny, root * kTwoTo<-kLift>, select(size == kInfinity, x, root));
}

// sqrt(x^2 + y^2), in units of a power of two near the longer side, so that no square that matters leaves the
// range. An infinite side wins over a NaN.
template <class V>
DYAD_INLINE V hypot(V x, V y) {
  using F = Format<V>;
  // min and max give their second argument if either is a NaN, so these two keep both sides.
  const V longer = max(abs(x), abs(y));
  const V shorter = min(abs(y), abs(x));
  const auto unit = bits_of(min(max(longer, F::kSmallestNormal), 1 / F::kSmallestNormal)) & -F::kExponentStep;
  const V inverse_unit = from_bits<V>(Signed<V>(2 * F::kOne) - unit);
  const V a = longer * inverse_unit;
  const V b = shorter * inverse_unit;
  const V result = sqrt(fma(a, a, b * b)) * from_bits<V>(unit);
  return select(longer == kInfinity || shorter == kInfinity, V(kInfinity), result);
}

}  // namespace dyad::detail
