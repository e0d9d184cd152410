// Table lookups without AVX2's gathers, which are microcode on AMD, and on Intel once Downfall is mitigated.
#pragma once

#include "cpu/kernels/vector.h"

#if HWY_TARGET == HWY_AVX2
namespace dyad::detail::cpu::DYAD_TARGET {

// Permutes each quarter of the table, and chooses.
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

}  // namespace dyad::detail::cpu::DYAD_TARGET
#endif
