// The sine and cosine, within 2 ULP for every argument.
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/coefficients.h>

namespace dyad::detail {

// sin(r + quadrant * pi / 2), for an r within about pi / 4 of 0. Only the quadrant's low two bits count.
template <class V>
DYAD_INLINE V sine_in_quadrant(V r, Unsigned<V> quadrant) {
  using C = FunctionCoefficients<Element<V>>;
  const V square = r * r;
  const V sine = fma(r * square, C::sin_tail(square), r);
  const V cosine = fma(square, C::cos_tail(square), 1);
  const V value = select((quadrant & 1) == 0, sine, cosine);
  return flip_sign(value, from_bits<V>(shift_left<kWidth<V> - 2>(quadrant)));
}

// Payne and Hanek's reduction of a large, finite and positive x. With x = m 2^e for a whole m, the bits of 2
// / pi before place e - 1 add only whole turns, and the 192 from there on give the rest to 137 places.
DYAD_NOINLINE double sine_of_large(double x, uint64_t quarter_turns) {
  using F = Format<Scalar<double>>;
  using C = Coefficients<double>;
  __extension__ using UInt128 = unsigned __int128;
  __extension__ using Int128 = __int128;
  const auto bits = ieee::bit_cast<uint64_t>(x);
  const UInt128 m = (bits & (F::kExponentStep - 1)) | F::kExponentStep;
  // The table starts with 64 zeros, so place 1 is its bit 64.
  const auto first = static_cast<int>(bits >> F::kFraction) - F::kBias - F::kFraction + 62;
  const auto window = [&](int word) __attribute__((always_inline)) {
    const uint64_t* pair = &two_over_pi()[first / 64 + word];
    return static_cast<uint64_t>((UInt128{pair[0]} << 64 | pair[1]) >> (64 - first % 64));
  };
  const UInt128 turns = (m * window(0) << 64) + m * window(1) + (m * window(2) >> 64);
  const auto quadrant = static_cast<uint64_t>((turns + (UInt128{1} << 125)) >> 126);

  // The signed fraction of a quadrant is cut into three floats, since nearly all of the first may cancel.
  const auto fraction = static_cast<Int128>(turns << 2);
  const auto piece = [](Int128 whole) __attribute__((always_inline)) {
    return Scalar<double>(static_cast<int64_t>(whole));
  };
  const Scalar<double> top = piece(fraction >> 75) * 0x1p-53;
  const Scalar<double> middle = piece(fraction >> 22 & ((int64_t{1} << 53) - 1)) * 0x1p-106;
  const Scalar<double> high = top + middle;
  const Scalar<double> low = ((top - high) + middle) + piece(fraction & ((1 << 22) - 1)) * 0x1p-128;
  const Scalar<double> r = fma(high, C::kHalfPiHigh, fma(high, C::kHalfPiLow, low * C::kHalfPiHigh));
  return sine_in_quadrant(r, quadrant + quarter_turns).value;
}

// sin(x + kQuarterTurns * pi / 2), for an x that is not negative.
template <int kQuarterTurns>
struct TurnedSine {
  // Below this, three floats of pi / 2 leave even the smallest remainder all its digits.
  template <class T>
  static constexpr double kLarge = sizeof(T) == 4 ? 0x1p16 : 0x1p26;

  template <class V>
  DYAD_INLINE static V of(V x) {
    using T = Element<V>;
    using C = FunctionCoefficients<T>;
    const V rounded = fma(x, C::kTwoOverPi, Format<V>::kRounder);
    const V n = rounded - Format<V>::kRounder;
    const V r = fma(n, -C::kHalfPiLowest,
                    fma(n, -Coefficients<T>::kHalfPiLow, fma(n, -Coefficients<T>::kHalfPiHigh, x)));
    const V result = sine_in_quadrant(r, unsigned_bits_of(rounded) + kQuarterTurns);
    if (any(x >= kLarge<T>)) [[unlikely]]
      return each_lane(TurnedSine{}, x, result);
    return result;
  }

  // Gives one lane's result. `usual` is right for a small x, and is a NaN for an infinite one.
  template <class T>
  DYAD_INLINE T operator()(T x, T usual) const {
    return x >= kLarge<T> && x < kInfinity ? static_cast<T>(sine_of_large(x, kQuarterTurns)) : usual;
  }
};

template <class V>
DYAD_INLINE V sin(V x) {
  return flip_sign(TurnedSine<0>::of(abs(x)), x);
}

template <class V>
DYAD_INLINE V cos(V x) {
  return TurnedSine<1>::of(abs(x));
}

}  // namespace dyad::detail
