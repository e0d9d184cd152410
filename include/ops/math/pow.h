// x^y for floats, with C99's special cases. The error before the last rounding is under half a ULP, so
// the result is within 1 ULP, and exact wherever it is representable.
#pragma once

#include <ops/math/exp.h>
#include <ops/math/log.h>

namespace dyad::detail {

// A method gives x^y from the normalized bits of a positive x.
struct PrecisePower {
  template <class V>
  DYAD_INLINE static Exponential<V> of(Signed<V> x_bits, V y) {
    return from_log(log_in_two_floats(LogEntry<V>(x_bits)), y);
  }

  template <class V>
  DYAD_INLINE static Exponential<V> from_log(TwoFloats<V> log, V y) {
    return exponential(y * (log.high + log.low),
                       [&](V start) { return fma(y, log.low, fma(y, log.high, start)); });
  }
};

// The same for one x, whose log it takes only once.
template <class V>
struct PowerOfConstant {
  TwoFloats<V> log;

  DYAD_INLINE explicit PowerOfConstant(V x) : log(log_in_two_floats(LogEntry<V>(bits_of(x)))) {}
  DYAD_INLINE Exponential<V> of(Signed<V> /*x_bits*/, V y) const { return PrecisePower::from_log(log, y); }
};

// For a float16 or bfloat16 result: no tables, and within 0.1 of their ULP before rounding.
struct CoarsePower {
  template <class V>
  DYAD_INLINE static Exponential<V> of(Signed<V> x_bits, V y) {
    using F = Format<V>;
    constexpr int32_t kSqrtHalfBits = 0x3f3504f3;
    constexpr double kBiasedRounder = F::kRounder + F::kBias;
    // Pulls large results down by the log's error, so that none just under the limit becomes infinite.
    constexpr double kLean = 1 + 0x1.8p-20;

    const Split<V> x(x_bits, kSqrtHalfBits);
    const V r = x.significand - 1;
    const V log2 = y * fma(r, CoarseCoefficients::log2_ratio(r), x.exponent);
    const V rounded = log2 + kBiasedRounder;
    const V f = fma(rounded - kBiasedRounder, -kLean, log2);
    return {shift_left<F::kFraction>(bits_of(rounded)), f * CoarseCoefficients::exp2_ratio(f),
            log2 * Coefficients<float>::kLn2High};
  }
};

template <class Method, class V>
DYAD_NOINLINE V pow_of_any(V x, V y) {
  const V base = abs(x);
  const V half_y = y * 0.5;
  const auto whole = trunc(y) == y;
  const auto with_sign = [&](V power) __attribute__((always_inline)) {
    return select(whole && trunc(half_y) != half_y, flip_sign(power, x), power);
  };

  // Whole powers of negative numbers are the usual reason to be here, and need only their sign.
  const bool is_ordinary = all(is_positive_normal(base) && whole);
  Exponential<V> power = Method::of(is_ordinary ? bits_of(base) : normalized_bits(base), y);
  if (is_ordinary && all(power.is_normal())) return with_sign(power.normal_value());

  const auto finite_nonzero = base > 0 && base < kInfinity;
  power.log = select(finite_nonzero, power.log, y * ((base - 1) * kInfinity));
  const V result = select(y == 0 || (base == 1 && (whole || x > 0)), V(1), power.value());
  return select(x < 0 && finite_nonzero && !whole, V(kNaN), with_sign(result));
}

// `method` may know more about x than Method::of does.
template <class Method, class V, class Knowing = Method>
DYAD_INLINE V pow_by_logarithm(V x, V y, Knowing method = {}) {
  if (all(is_positive_normal(x))) [[likely]] {
    const Exponential<V> power = method.of(bits_of(x), y);
    if (all(power.is_normal())) [[likely]]
      return power.normal_value();
    return select(x == 1, 1, power.value());  // 1 to an infinite or NaN power is 1.
  }
  return pow_of_any<Method>(x, y);
}

// Unlike sqrt, pow gives +0 for -0 and +inf for -inf.
template <class V>
DYAD_INLINE V pow_half(V x) {
  return select(x == -kInfinity, V(kInfinity), sqrt(x + 0));
}

template <class V>
DYAD_INLINE V cube(V x) {
  const V square = x * x;
  const V corrected = fma(square, x, fma(x, x, negate(square)) * x);
  // Past this size the cube is infinite, and the correction may be so too, with the other sign.
  return select(abs(x) < kTwoTo<Format<V>::kBias / 3 + 1>, corrected, square * x);
}

// One correction takes out the reciprocal's rounding error, which squaring would double.
template <class V>
DYAD_INLINE V inverse_square(V x) {
  const V r = V(1) / x;
  const V shortfall = fma(negate(r), x, 1);
  const V corrected = fma(r, r, (shortfall + shortfall) * r * r);
  // Past this size the square is infinite. An infinite x leaves a NaN shortfall.
  return select(abs(r) < kTwoTo<Format<V>::kBias / 2 + 2> && r != 0, corrected, r * r);
}

// Newton's method, for an x that is well inside the normal range. Halving and negating a float's bits gives a
// guess within 4%, and each step squares the error.
template <class V>
DYAD_INLINE V inverse_root_of_ordinary(V x) {
  using F = Format<V>;
  constexpr auto kGuess = F::kOne + F::kOne / 2 - F::kExponentStep / 15;
  const V half = x * 0.5;
  V root = from_bits<V>(Signed<V>(kGuess) - shift_right<1>(bits_of(x)));
  DYAD_UNROLL
  for (int step = 0; step < (kWidth<V> == 32 ? 2 : 3); ++step)
    root = fma(root, fma(negate(half * root), root, 0.5), root);
  // The last step makes up for its product's rounding.
  const V product = half * root;
  return fma(root, fma(fma(negate(half), root, product), root, fma(negate(product), root, 0.5)), root);
}

template <class V>
DYAD_INLINE V inverse_root(V x) {
  constexpr double kTiny = 2 * Format<V>::kSmallestNormal;
  if (all(x > kTiny && x < kInfinity)) [[likely]]
    return inverse_root_of_ordinary(x);
  const V scale = select(x > kTiny, V(1), 0x1p32);
  const V at_edge = select(x == 0, V(kInfinity), select(abs(x) == kInfinity, V(0), kNaN));
  return select(x > 0 && x < kInfinity, inverse_root_of_ordinary(x * scale * scale) * scale, at_edge);
}

// The constant exponents whose power costs so little that a loop should not test each vector for them.
enum class CheapPower : uint8_t { None, Square, Cube, Root, Inverse, InverseSquare, InverseRoot };

template <class T>
DYAD_INLINE constexpr CheapPower cheap_power_for(T y) {
  return y == 2         ? CheapPower::Square
         : y == 3       ? CheapPower::Cube
         : y == T{0.5}  ? CheapPower::Root
         : y == -1      ? CheapPower::Inverse
         : y == -2      ? CheapPower::InverseSquare
         : y == T{-0.5} ? CheapPower::InverseRoot
                        : CheapPower::None;
}

#define DYAD_USE(power) use([](auto x) __attribute__((always_inline)) { return power; })

// Calls use(f), where f(x) is x to the power y, or returns false if that power is not cheap.
template <class T, class Use>
DYAD_INLINE bool try_cheap_power(T y, Use use) {
  switch (cheap_power_for(y)) {
    case CheapPower::Square: DYAD_USE(x * x); return true;
    case CheapPower::Cube: DYAD_USE(cube(x)); return true;
    case CheapPower::Root: DYAD_USE(pow_half(x)); return true;
    case CheapPower::Inverse: DYAD_USE(decltype(x)(1) / x); return true;
    case CheapPower::InverseSquare: DYAD_USE(inverse_square(x)); return true;
    case CheapPower::InverseRoot: DYAD_USE(inverse_root(x)); return true;
    default: return false;
  }
}

// The same for coarse_pow.
template <class T, class Use>
DYAD_INLINE bool try_cheap_coarse_power(T y, Use use) {
  switch (cheap_power_for(y)) {
    case CheapPower::Square: DYAD_USE(x * x); return true;
    case CheapPower::Cube: DYAD_USE(x * x * x); return true;
    case CheapPower::Root: DYAD_USE(pow_half(x)); return true;
    default: return false;
  }
}

#undef DYAD_USE

// Gives the lanes with a common exponent the value that its shortcut gives.
template <class V>
DYAD_NOINLINE V with_common_exponents(V x, V y, V result) {
  if (any(y == 0.5)) result = select(y == 0.5, pow_half(x), result);
  if (any(y == -1)) result = select(y == -1, V(1) / x, result);
  if (any(y == -2)) result = select(y == -2, inverse_square(x), result);
  if (any(y == -0.5)) result = select(y == -0.5, inverse_root(x), result);
  return select(y == 1, x, select(y == 2, x * x, select(y == 3, cube(x), result)));
}

template <class V, class Knowing = PrecisePower>
DYAD_INLINE V pow(V x, V y, Knowing method = {}) {
  // Two operations single out |y| in {1, 1.5} x {1/2, 1, 2, 4}, which holds the common exponents.
  using F = Format<V>;
  constexpr auto kMustMatch = ~(F::kSign | 7 * (F::kExponentStep / 2));
  const bool may_be_common = any(((bits_of(y) - (F::kOne - F::kExponentStep)) & kMustMatch) == 0);
  if (may_be_common) {
    if (all(y == 2)) return x * x;
    if (all(y == 0.5)) return pow_half(x);
    if (all(y == 3)) return cube(x);
    if (all(y == -1)) return V(1) / x;
    if (all(y == 1)) return x;
    if (all(y == -2 || y == -0.5)) return with_common_exponents(x, y, x);
  }
  const V result = pow_by_logarithm<PrecisePower>(x, y, method);
  if constexpr (V::kLanes > 1) {
    if (may_be_common) [[unlikely]]
      return with_common_exponents(x, y, result);
  }
  return result;
}

// Short floats hit round exponents too often for a rare path, so only the three commonest have a formula.
template <class V>
DYAD_INLINE V coarse_pow(V x, V y) {
  if (all(y == 2)) return x * x;
  V result = pow_by_logarithm<CoarsePower>(x, y);
  if (any(y == 0.5)) [[unlikely]]
    result = select(y == 0.5, pow_half(x), result);
  return select(y == 2, x * x, select(y == 3, x * x * x, result));
}

// Exact and wrapping. A negative exponent gives 0, except for the bases 1 and -1.
template <class V>
DYAD_INLINE V integer_pow(V x, V y) {
  auto remaining = unsigned_bits_of(y);
  if constexpr (kIsSigned<V>) remaining = select(y < 0, remaining & 1, remaining);
  V result = select((remaining & 1) == 0, V(1), x);
  for (V square = x; any(remaining > 1);) {
    remaining = shift_right<1>(remaining);
    square = square * square;
    result = select((remaining & 1) == 0, result, result * square);
  }
  if constexpr (kIsSigned<V>) result = select(y < 0 && x != 1 && x != -1, V(0), result);
  return result;
}

}  // namespace dyad::detail
