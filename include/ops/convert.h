// Conversions between element types. To a float: nearest even, rounded once, subnormals kept. Integer to
// integer wraps. Float to integer truncates and saturates, and NaN gives 0. To bool: != 0. An integer reaches
// a 16-bit float by way of float32, its compute type.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail {

// Clears the low bits and sets the next one if any was set. A later rounding to a format at least two
// bits shorter then gives what a single rounding would.
template <int kDropped, class Bits>
DYAD_INLINE Bits round_to_odd(Bits bits) {
  const Bits low((int64_t{1} << kDropped) - 1);
  return (bits | ((bits & low) + low)) & ~low;
}

// Leaves the nearest bfloat16 in the upper half of a float's bits. It may spoil a NaN.
template <class Bits>
DYAD_INLINE Bits carry_into_bfloat16(Bits bits) {
  return bits + 0x7fff + (shift_right<16>(bits) & 1);
}

template <class V>
DYAD_INLINE LanesOf<V, uint16_t> to_bfloat16(V v) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  uint16_t bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(v.value));
  return bits;
#else
  return cast<uint16_t>(select(is_nan(v), 0x7fc0, shift_right<16>(carry_into_bfloat16(unsigned_bits_of(v)))));
#endif
}

template <class Integer, class V>
DYAD_INLINE LanesOf<V, Integer> saturate(V v) {
  constexpr int kValueBits = 8 * sizeof(Integer) - (std::is_signed_v<Integer> ? 1 : 0);
  constexpr double kPastLargest = kTwoTo<kValueBits>;
  if constexpr (sizeof(Integer) > sizeof(Element<V>)) {
    return saturate<Integer>(cast<double>(v));
  } else {
    v = max(select(is_nan(v), V(0), v), std::is_signed_v<Integer> ? -kPastLargest : 0.0);
    if constexpr (sizeof(Integer) < sizeof(Element<V>)) {
      return cast<Integer>(min(v, kPastLargest - 1));
    } else {
      const auto fits = v < kPastLargest;
      return select(fits, cast<Integer>(select(fits, v, 0)), ~uint64_t{0} >> (64 - kValueBits));
    }
  }
}

// One byte a lane, 1 where the mask of a comparison of V holds.
template <class V, class Mask>
DYAD_INLINE LanesOf<V, uint8_t> to_bytes(Mask mask) {
  return cast<uint8_t>(select(mask, Unsigned<V>(1), 0));
}

// Whether some call converts this way. One side is always a compute type.
DYAD_INLINE constexpr bool is_conversion(DType to, DType from) {
  const DType other = is_short_float(to) ? from : to;
  return !share_bits(to, from) && (!(is_short_float(to) || is_short_float(from)) || other == DType::Float32 ||
                                   other == DType::Float64);
}

// Takes lanes of Raw<kFrom> and gives lanes of Raw<kTo>.
template <DType kTo, DType kFrom, class V>
DYAD_INLINE LanesOf<V, Raw<kTo>> convert(V v) {
  if constexpr (kFrom == DType::Bool) {
    return convert<kTo, DType::UInt8>(min(v, 1));
  } else if constexpr (kTo == kFrom) {
    return v;
  } else if constexpr (kFrom == DType::Float16) {
    return convert<kTo, DType::Float32>(from_half(v));
  } else if constexpr (kFrom == DType::BFloat16) {
    return convert<kTo, DType::Float32>(reinterpret<float>(shift_left<16>(cast<uint32_t>(v))));
  } else if constexpr (kTo == DType::Bool) {
    return to_bytes<V>(v != 0);
  } else if constexpr (is_short_float(kTo) && kFrom == DType::Float64) {
    // 13 significant bits fit a float exactly wherever either short type is non-zero.
    return convert<kTo, DType::Float32>(cast<float>(from_bits<V>(round_to_odd<40>(bits_of(v)))));
  } else if constexpr (is_short_float(kTo) && kFrom != DType::Float32) {
    return convert<kTo, DType::Float32>(cast<float>(v));
  } else if constexpr (kTo == DType::Float16) {
    return to_half(v);
  } else if constexpr (kTo == DType::BFloat16) {
    return to_bfloat16(v);
  } else if constexpr (is_float(kFrom) && is_integer(kTo)) {
    return saturate<Raw<kTo>>(v);
  } else {
    return cast<Raw<kTo>>(v);
  }
}

}  // namespace dyad::detail
