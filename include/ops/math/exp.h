// Exponentials, within 0.6 ULP, or 0.8 for a subnormal result.
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/coefficients.h>

namespace dyad::detail {

// The value scale * (1 + excess), where `scale` holds a float's bits whose exponent may have wrapped.
template <class V>
struct Exponential {
  Signed<V> scale;
  V excess;
  V log;  // roughly; it tells whether the value is in range

  static constexpr double kNormalLog = kWidth<V> == 32 ? 87 : 708;
  static constexpr double kSaturatedLog = kWidth<V> == 32 ? 110 : 760;

  DYAD_INLINE auto is_normal() const { return abs(log) < kNormalLog; }

  DYAD_INLINE V normal_value() const {
    const V s = from_bits<V>(scale);
    return fma(s, excess, s);
  }

  // Equal to normal_value() where that holds: the detour scales by a power of two.
  DYAD_INLINE V value() const {
    using F = Format<V>;
    constexpr auto kDetour = F::kBias / 2 * F::kExponentStep;
    const auto shrinks = log < 0;
    const auto detour = select(shrinks, Signed<V>(-kDetour), kDetour);
    const V s = from_bits<V>(scale - detour);
    const V beyond = select(shrinks, V(0), log * kInfinity);  // keeps a NaN
    return select(abs(log) < kSaturatedLog, fma(s, excess, s) * from_bits<V>(detour + F::kOne), beyond);
  }
};

// e^t, given t roughly and a function that adds the precise t to a float close to -t.
template <class V, class AddPrecise>
DYAD_INLINE Exponential<V> exponential(V rough, AddPrecise add_precise) {
  using C = Coefficients<Element<V>>;
  using F = Format<V>;
  const V rounded = fma(rough, C::kStepsPerUnit, F::kRounder);
  const V steps = rounded - F::kRounder;
  const V f = fma(steps, -C::kStepLow, add_precise(steps * -C::kStepHigh));  // that product is exact

  const auto index = unsigned_bits_of(rounded);
  const auto& table = C::exp_table();
  const auto scale =
      bits_of(lookup(table.scale, index)) + bits_of(shift_left<F::kFraction - kTableBits>(index));
  return {scale, fma(f * f, C::exp_tail(f), f + lookup(table.excess, index)), rough};
}

template <class V>
DYAD_INLINE V exp(V x) {
  const Exponential<V> power = exponential(x, [x](V start) { return start + x; });
  return all(power.is_normal()) ? power.normal_value() : power.value();
}

}  // namespace dyad::detail
