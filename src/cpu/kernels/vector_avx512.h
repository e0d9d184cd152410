// Overloads that use AVX-512 instructions which Highway 1.0.3 lacks. They give the general forms' bits.
#pragma once

#include "cpu/kernels/vector.h"

#if HWY_TARGET <= HWY_AVX3
namespace dyad::detail::cpu::DYAD_TARGET {

template <size_t N>
using Floats = Vector<float, N>;
template <size_t N>
using Doubles = Vector<double, N>;

// The table stays in registers.
template <size_t N>
DYAD_INLINE Floats<N> lookup(const float (&table)[32], Vector<uint32_t, N> index) {
  const auto t = Floats<32>::load(table);
  DYAD_PER_REGISTER(Floats<N>,
                    hn::Vec512<float>{_mm512_permutex2var_ps(t.reg[0].raw, index.reg[i].raw, t.reg[1].raw)});
}
template <size_t N>
DYAD_INLINE Doubles<N> lookup(const double (&table)[32], Vector<uint64_t, N> index) {
  const auto t = Doubles<32>::load(table);
  const auto half = [&](size_t first) __attribute__((always_inline)) {
    DYAD_PER_REGISTER(Doubles<N>, hn::Vec512<double>{_mm512_permutex2var_pd(
                                      t.reg[first].raw, index.reg[i].raw, t.reg[first + 1].raw)});
  };
  return select((index & 16) == 0, half(0), half(2));
}

template <size_t N>
DYAD_INLINE Floats<N> scale(Floats<N> x, Floats<N> n) {
  DYAD_PER_REGISTER(Floats<N>, hn::Vec512<float>{_mm512_scalef_ps(x.reg[i].raw, n.reg[i].raw)});
}
template <size_t N>
DYAD_INLINE Doubles<N> scale(Doubles<N> x, Doubles<N> n) {
  DYAD_PER_REGISTER(Doubles<N>, hn::Vec512<double>{_mm512_scalef_pd(x.reg[i].raw, n.reg[i].raw)});
}

template <size_t N>
DYAD_INLINE Mask<4, N> unordered(Floats<N> a, Floats<N> b) {
  using M = Mask<4, N>;
  DYAD_PER_REGISTER(M, hn::Mask512<int32_t>{_mm512_cmp_ps_mask(a.reg[i].raw, b.reg[i].raw, _CMP_UNORD_Q)});
}

// This is for integer division.
template <size_t N>
  requires(N >= 8)
DYAD_INLINE Vector<uint64_t, N> truncate_to_unsigned(Doubles<N> v) {
  using Integers = Vector<uint64_t, N>;
  DYAD_PER_REGISTER(Integers, hn::Vec512<uint64_t>{_mm512_cvttpd_epu64(v.reg[i].raw)});
}

// Transposes the 128-bit parts of four registers.
template <class Tag>
DYAD_INLINE void transpose_parts(Tag /*tag*/, hn::Vec<Tag> (&rows)[4]) {
  constexpr int kEven = 0b10001000;
  constexpr int kOdd = 0b11011101;
  DYAD_UNROLL
  for (int round = 0; round < 2; ++round) {
    const hn::Vec<Tag> old[] = {rows[0], rows[1], rows[2], rows[3]};
    rows[0].raw = _mm512_shuffle_i64x2(old[0].raw, old[1].raw, kEven);
    rows[1].raw = _mm512_shuffle_i64x2(old[2].raw, old[3].raw, kEven);
    rows[2].raw = _mm512_shuffle_i64x2(old[0].raw, old[1].raw, kOdd);
    rows[3].raw = _mm512_shuffle_i64x2(old[2].raw, old[3].raw, kOdd);
  }
}

// Good to 14 bits.
DYAD_INLINE Floats<16> estimate_reciprocal(const Floats<16>& y) {
  DYAD_PER_REGISTER(Floats<16>, hn::Vec512<float>{_mm512_rcp14_ps(y.reg[i].raw)});
}
DYAD_INLINE Doubles<8> estimate_reciprocal(const Doubles<8>& y) {
  DYAD_PER_REGISTER(Doubles<8>, hn::Vec512<double>{_mm512_rcp14_pd(y.reg[i].raw)});
}

// The lesser of the two magnitudes.
DYAD_INLINE Floats<16> least_magnitude(const Floats<16>& a, const Floats<16>& b) {
  DYAD_PER_REGISTER(Floats<16>, hn::Vec512<float>{_mm512_range_ps(a.reg[i].raw, b.reg[i].raw, 0b1010)});
}
DYAD_INLINE Doubles<8> least_magnitude(const Doubles<8>& a, const Doubles<8>& b) {
  DYAD_PER_REGISTER(Doubles<8>, hn::Vec512<double>{_mm512_range_pd(a.reg[i].raw, b.reg[i].raw, 0b1010)});
}

// The divider takes one register while the multipliers take the other. Their r is too large, and its twin too
// small, by more than all rounding errors (8 parts in 2^precision against 4). So the true quotient, guess +
// rest / y, lies between the two sums before they round, and if they round alike, so does it. The bound on x
// and r keeps rest and r from underflowing, and an overflow gives a NaN.
template <class T, size_t N>
  requires(N * sizeof(T) == 128)
DYAD_INLINE Vector<T, N> divide_standalone(Vector<T, N> xs, Vector<T, N> ys) {
  if (__builtin_cpu_is("amd")) return xs / ys;  // its dividers keep up with L2
  using V = Vector<T, N / 2>;
  V x;
  V y;
  x.reg[0] = xs.reg[1];
  y.reg[0] = ys.reg[1];
  const auto less_product = [](V c, V a, V b) __attribute__((always_inline)) {
    DYAD_PER_REGISTER(V, hn::NegMulAdd(a.reg[i], b.reg[i], c.reg[i]));
  };
  constexpr double kExcess = kTwoTo<2 - Format<V>::kFraction>;
  constexpr double kLeast = kTwoTo<2 * Format<V>::kFraction + 8 - Format<V>::kBias>;
  V r = estimate_reciprocal(y);
  if constexpr (sizeof(T) == 8) r = fma(less_product(1, r, y), r, r);
  r = fma(less_product(1 + kExcess, r, y), r, r);
  const V guess = x * r;
  const V rest = less_product(x, guess, y);
  V quotient = fma(rest, r, guess);
  if (!all(quotient == fma(rest, r * (1 - 2 * kExcess), guess) && least_magnitude(x, r) > kLeast))
      [[unlikely]]
    quotient = x / y;
  xs.reg[0] = hn::Div(xs.reg[0], ys.reg[0]);
  xs.reg[1] = quotient.reg[0];
  return xs;
}

// A quotient of float16s is a float16 tie, or over a float's ULP from one. So a sum within 0.6 ULP, which is
// exact if the quotient is a float, rounds to the same float16. A zero or NaN rest leaves the guess, which is
// right for zeros and infinities.
DYAD_INLINE Floats<32> quotient_of_halves(Floats<32> xs, const Floats<32>& ys) {
  const __m512 x = xs.reg[1].raw;
  const __m512 y = ys.reg[1].raw;
  const __m512 r = _mm512_rcp14_ps(y);
  const __m512 guess = _mm512_mul_ps(x, r);
  const __m512 rest = _mm512_fnmadd_ps(guess, y, x);
  xs.reg[0] = hn::Div(xs.reg[0], ys.reg[0]);
  xs.reg[1].raw =
      _mm512_mask3_fmadd_ps(rest, r, guess, _mm512_cmp_ps_mask(rest, _mm512_setzero_ps(), _CMP_NEQ_OQ));
  return xs;
}

template <class V>
  requires(kWidth<V> == 32)
DYAD_INLINE Vector<uint8_t, 32> to_bytes(Mask<4, 32> mask) {
  Vector<uint8_t, 32> bytes;
  bytes.reg[0].raw =
      _mm256_maskz_mov_epi8(_mm512_kunpackw(mask.reg[1].raw, mask.reg[0].raw), _mm256_set1_epi8(1));
  return bytes;
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
#endif
