// cast<U> for Vectors, composed from the conversions that Highway 1.0.3 has on every target.
#pragma once

#include <ops/convert.h>

#include "cpu/kernels/vector_avx2.h"
#include "cpu/kernels/vector_avx512.h"
#include "cpu/kernels/vector_neon.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// The lanes of v that become register i of a Vector of lanes twice as wide.
template <class Wide, class V>
DYAD_INLINE auto half_for(V v, size_t i) {
  if constexpr (Wide::kRegisters == V::kRegisters) {
    return v.reg[i];
  } else {
    constexpr hn::Half<typename V::Tag> kHalf;
    return i % 2 == 0 ? hn::LowerHalf(kHalf, v.reg[i / 2]) : hn::UpperHalf(kHalf, v.reg[i / 2]);
  }
}

// Applies narrow(tag, register), which halves the lanes' size, and joins the results.
template <class Narrow, class V, class Function>
DYAD_INLINE Narrow narrow_with(V v, Function narrow) {
  if constexpr (Narrow::kRegisters == V::kRegisters) {
    DYAD_PER_REGISTER(Narrow, narrow(Narrow::kTag, v.reg[i]));
  } else {
    constexpr hn::Half<typename Narrow::Tag> kHalf;
    DYAD_PER_REGISTER(
        Narrow, hn::Combine(Narrow::kTag, narrow(kHalf, v.reg[2 * i + 1]), narrow(kHalf, v.reg[2 * i])));
  }
}

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> promote(Vector<T, N> v) {
  using Wide = Vector<U, N>;
  DYAD_PER_REGISTER(Wide, hn::PromoteTo(Wide::kTag, half_for<Wide>(v, i)));
}

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> demote(Vector<T, N> v) {
  return narrow_with<Vector<U, N>>(v, [](auto tag, auto reg) { return hn::DemoteTo(tag, reg); });
}

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> cast(Vector<T, N> v);

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> cast_integers(Vector<T, N> v) {
  if constexpr (sizeof(U) == sizeof(T)) {
    return reinterpret<U>(v);
  } else if constexpr (sizeof(U) > sizeof(T)) {
    return cast<U>(promote<hwy::MakeWide<T>>(v));
  } else {
    using Narrow = Vector<UnsignedOfSize<sizeof(T) / 2>, N>;
    return cast<U>(narrow_with<Narrow>(unsigned_bits_of(v),
                                       [](auto tag, auto reg) { return hn::TruncateTo(tag, reg); }));
  }
}

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> cast_to_float(Vector<T, N> v) {
  using To = Vector<U, N>;
  if constexpr (sizeof(T) < 4) {
    return cast<U>(cast<int32_t>(v));
  } else if constexpr (sizeof(T) == sizeof(U)) {
    DYAD_PER_REGISTER(To, hn::ConvertTo(To::kTag, v.reg[i]));
  } else if constexpr (std::is_same_v<T, int32_t>) {
    return promote<double>(v);
  } else if constexpr (std::is_same_v<T, uint32_t>) {
    return promote<double>(bits_of(v ^ 0x80000000U)) + kTwoTo<31>;
  } else {
    // Most 64-bit integers are small, and 32-bit ones have an instruction for this.
    constexpr uint64_t kBias = std::is_signed_v<T> ? uint64_t{1} << 31 : 0;
    if (!any(shift_right<std::is_signed_v<T> ? 32 : 31>(unsigned_bits_of(v) + kBias) != 0))
      return cast<float>(cast<int32_t>(v));
    // Through a double, made exact first so that only the second conversion rounds.
    return demote<float>(cast<double>(select(magnitude(v) < uint64_t{1} << 53, v, round_to_odd<11>(v))));
  }
}

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> cast_to_integer(Vector<T, N> v) {
  using To = Vector<U, N>;
  if constexpr (sizeof(U) < 4) {
    return cast<U>(cast<int32_t>(v));
  } else if constexpr (sizeof(U) > sizeof(T)) {
    return cast<U>(promote<double>(v));
  } else if constexpr (sizeof(U) < sizeof(T)) {
    if constexpr (std::is_signed_v<U>) {
      return demote<int32_t>(v);
    } else {
      return cast<U>(bits_of(trunc(v) + kTwoTo<52>));
    }
  } else if constexpr (std::is_signed_v<U>) {
    DYAD_PER_REGISTER(To, hn::ConvertTo(To::kTag, v.reg[i]));
  } else if constexpr (requires { truncate_to_unsigned(v); }) {
    return truncate_to_unsigned(v);
  } else {
    constexpr double kTopBit = kTwoTo<8 * sizeof(U) - 1>;
    const auto high = v >= kTopBit;
    return reinterpret<U>(cast<std::make_signed_t<U>>(select(high, v - kTopBit, v))) |
           select(high, To(kTopBit), 0);
  }
}

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> cast(Vector<T, N> v) {
  if constexpr (std::is_same_v<U, T>) {
    return v;
  } else if constexpr (std::is_integral_v<U> && std::is_integral_v<T>) {
    return cast_integers<U>(v);
  } else if constexpr (std::is_integral_v<T>) {
    return cast_to_float<U>(v);
  } else if constexpr (std::is_integral_v<U>) {
    return cast_to_integer<U>(v);
  } else if constexpr (sizeof(U) > sizeof(T)) {
    return promote<U>(v);
  } else {
    return demote<U>(v);
  }
}

// Widens bfloat16s without shuffles, by putting even and odd lanes in separate registers.
template <size_t N>
DYAD_INLINE Vector<float, N> split_bfloat16s(Vector<uint16_t, N> v) {
  using Bits = Vector<uint32_t, N>;
  const auto pairs = v.template as<Vector<uint32_t, N / 2>>();
  const auto even = shift_left<16>(pairs);
  const auto odd = pairs & 0xffff0000U;
  Bits bits;
  DYAD_UNROLL
  for (size_t i = 0; i < Bits::kRegisters; ++i) bits.reg[i] = (i % 2 == 0 ? even : odd).reg[i / 2];
  return reinterpret<float>(bits);
}

// Its inverse, rounding to nearest even. A NaN that came from bfloat16s has no low bits, so none carries.
template <size_t N>
DYAD_INLINE Vector<uint16_t, N> join_bfloat16s(Vector<float, N> v) {
  const auto bits = carry_into_bfloat16(unsigned_bits_of(v));
  Vector<uint32_t, N / 2> even;
  Vector<uint32_t, N / 2> odd;
  DYAD_UNROLL
  for (size_t i = 0; i < decltype(bits)::kRegisters; ++i) (i % 2 == 0 ? even : odd).reg[i / 2] = bits.reg[i];
  return (shift_right<16>(even) | (odd & 0xffff0000U)).template as<Vector<uint16_t, N>>();
}

// Every vector target has instructions for these, with which Highway rounds to nearest even.
template <size_t N>
DYAD_INLINE Vector<float, N> from_half(Vector<uint16_t, N> v) {
  using Wide = Vector<float, N>;
  constexpr hn::Rebind<hwy::float16_t, typename Wide::Tag> kHalves;
  DYAD_PER_REGISTER(Wide, hn::PromoteTo(Wide::kTag, hn::BitCast(kHalves, half_for<Wide>(v, i))));
}

template <size_t N>
DYAD_INLINE Vector<uint16_t, N> to_half(Vector<float, N> v) {
  return narrow_with<Vector<uint16_t, N>>(v, [](auto tag, auto reg) {
    return hn::BitCast(tag, hn::DemoteTo(hn::Rebind<hwy::float16_t, decltype(tag)>(), reg));
  });
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
