// Words of the lane vocabulary that AVX2 runs faster in a way of its own.
#pragma once

#include "cpu/kernels/vector.h"

#if HWY_TARGET == HWY_AVX2
namespace dyad::detail::cpu::DYAD_TARGET {

// AVX2's gathers are microcode on AMD, and on Intel once Downfall is mitigated. So this permutes each quarter
// of the table, and chooses.
template <size_t N>
DYAD_INLINE Vector<float, N> lookup(const float (&table)[32], Vector<uint32_t, N> index) {
  using V = Vector<float, N>;
  const auto in_register = [&](__m256i at) __attribute__((always_inline)) {
    const auto quarter = [&](int first) __attribute__((always_inline)) {
      return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table + first), at);
    };
    const __m256 bit_3 = _mm256_castsi256_ps(_mm256_slli_epi32(at, 28));
    const __m256 bit_4 = _mm256_castsi256_ps(_mm256_slli_epi32(at, 27));
    return _mm256_blendv_ps(_mm256_blendv_ps(quarter(0), quarter(8), bit_3),
                            _mm256_blendv_ps(quarter(16), quarter(24), bit_3), bit_4);
  };
  DYAD_PER_REGISTER(V, hn::Vec256<float>{in_register(index.reg[i].raw)});
}

template <size_t N>
DYAD_INLINE Vector<double, N> lookup(const double (&table)[32], Vector<uint64_t, N> index) {
  using V = Vector<double, N>;
  const auto in_register = [&](__m256i at) __attribute__((always_inline)) {
    return _mm256_setr_pd(table[at[0]], table[at[1]], table[at[2]], table[at[3]]);
  };
  index = index & 31;
  DYAD_PER_REGISTER(V, hn::Vec256<double>{in_register(index.reg[i].raw)});
}

// A mask's lanes are 0 or -1, so the saturating packs narrow them. Those work within each half of a register.
template <class V>
  requires(kWidth<V> == 32)
DYAD_INLINE Vector<uint8_t, 16> to_bytes(Mask<4, 16> mask) {
  const __m256i words =
      _mm256_permute4x64_epi64(_mm256_packs_epi32(mask.reg[0].raw, mask.reg[1].raw), _MM_SHUFFLE(3, 1, 2, 0));
  Vector<uint8_t, 16> bytes;
  bytes.reg[0].raw =
      _mm_abs_epi8(_mm_packs_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
  return bytes;
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
#endif
