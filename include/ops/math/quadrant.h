// Reduces an angle by whole quadrants, for the sine, the cosine and the tangent.
#pragma once

#include <ops/lanes/scalar.h>
#include <ops/math/coefficients.h>

namespace dyad::detail {

// The angle high + low + quadrant * pi / 2, where high is within about pi / 4 of 0, and low is much smaller.
// Only the quadrant's low two bits count.
template <class V>
struct ReducedAngle {
  V high, low;
  Unsigned<V> quadrant;
};

// Below this, three floats of pi / 2 leave even the smallest remainder all its digits.
template <class T>
inline constexpr double kLargeAngle = sizeof(T) == 4 ? 0x1p16 : 0x1p26;

// The count n of quadrants that is nearest to an x below kLargeAngle.
template <class V>
struct NearestQuadrant {
  V n;
  V rest;  // This is x - n * kHalfPiHigh, exactly.
  Unsigned<V> quadrant;

  DYAD_INLINE explicit NearestQuadrant(V x) {
    const V rounded = fma(x, FunctionCoefficients<Element<V>>::kTwoOverPi, Format<V>::kRounder);
    n = rounded - Format<V>::kRounder;
    rest = fma(n, -Coefficients<Element<V>>::kHalfPiHigh, x);
    quadrant = unsigned_bits_of(rounded);
  }
};

// Payne and Hanek's reduction of a large, finite and positive x. With x = m 2^e for a whole m, the bits of 2
// / pi before place e - 1 add only whole turns, and the 192 from there on give the rest to 137 places.
DYAD_INLINE ReducedAngle<Scalar<double>> reduce_large_angle(double x) {
  using F = Format<Scalar<double>>;
  using C = Coefficients<double>;
  __extension__ using UInt128 = unsigned __int128;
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
  // The cuts are made in 64-bit words, because GCC 13.3 miscompiles a shift and a mask of 128 bits.
  const auto upper = static_cast<int64_t>(turns >> 62);
  const auto lower = static_cast<uint64_t>(turns) << 2;
  const Scalar<double> top = Scalar<double>(upper >> 11) * 0x1p-53;
  const Scalar<double> middle =
      Scalar<double>((upper & 0x7ff) << 42 | static_cast<int64_t>(lower >> 22)) * 0x1p-106;
  const Scalar<double> bottom = Scalar<double>(static_cast<int64_t>(lower & 0x3fffff)) * 0x1p-128;
  const Scalar<double> high = top + middle;
  const Scalar<double> low = ((top - high) + middle) + bottom;
  const Scalar<double> rest = fma(high, C::kHalfPiLow, low * C::kHalfPiHigh);
  const Scalar<double> r = fma(high, C::kHalfPiHigh, rest);
  return {r, fma(high, C::kHalfPiHigh, negate(r)) + rest, quadrant};
}

// Gives one lane's result. `usual` is right for a small x, and is a NaN for an infinite one.
template <class Function>
struct LargeAngleLane {
  template <class T>
  DYAD_INLINE T operator()(T x, T usual) const {
    return x >= kLargeAngle<T> && x < kInfinity ? static_cast<T>(Function::of_large(x)) : usual;
  }
};

// A function of an angle that is not negative. Function has of_small(lanes) and of_large(double).
template <class Function, class V>
DYAD_INLINE V of_any_angle(V x) {
  const V result = Function::of_small(x);
  if (any(x >= kLargeAngle<Element<V>>)) [[unlikely]]
    return each_lane(LargeAngleLane<Function>{}, x, result);
  return result;
}

}  // namespace dyad::detail
