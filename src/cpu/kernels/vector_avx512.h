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

template <class V>
requires(kWidth<V> == 32) DYAD_INLINE Vector<uint8_t, 32> to_bytes(Mask<4, 32> mask) {
  Vector<uint8_t, 32> bytes;
  bytes.reg[0].raw =
      _mm256_maskz_mov_epi8(_mm512_kunpackw(mask.reg[1].raw, mask.reg[0].raw), _mm256_set1_epi8(1));
  return bytes;
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
#endif
