// Words of the lane vocabulary that AVX2 runs faster in a way of its own.
#pragma once

#include <ops/lanes/scalar.h>

#include <utility>

#include "cpu/kernels/vector.h"

#if HWY_TARGET == HWY_AVX2
namespace dyad::detail::cpu::DYAD_TARGET {

// Gives one byte of each of 16 entries, in both halves of a register. The compiler works it out.
template <int... kEntry>
DYAD_INLINE __m256i bytes_of(const float* table, int byte,
                             std::integer_sequence<int, kEntry...> /*entries*/) {
  return _mm256_setr_epi8(static_cast<char>(ieee::bit_cast<uint32_t>(table[kEntry % 16]) >> 8 * byte)...);
}

// AVX2's gathers are microcode on AMD, and on Intel once Downfall is mitigated. AMD's shuffles between the
// halves of a register are slow too. So this looks up the bytes, for two registers at once.
template <size_t N>
DYAD_INLINE Vector<float, N> lookup(const float (&table)[32], Vector<uint32_t, N> index) {
  Vector<float, N> result;
  index = index & 31;
  DYAD_UNROLL
  for (size_t first = 0; first < result.kRegisters; first += 2) {
    const size_t second = first + 1 < result.kRegisters ? first + 1 : first;
    const __m256i at = _mm256_packus_epi32(index.reg[first].raw, index.reg[second].raw);
    // It fills one byte of each pair. A shuffle gives 0 for a negative index, and otherwise takes its low
    // four bits.
    const auto one_byte = [&](int byte) __attribute__((always_inline)) {
      const __m256i own = byte % 2 == 0 ? at : _mm256_slli_epi16(at, 8);
      const auto from = [&](int entry, int bias) __attribute__((always_inline)) {
        const auto biases = static_cast<int16_t>(byte % 2 == 0 ? 0x8000 | bias : bias << 8 | 0x80);
        return _mm256_shuffle_epi8(bytes_of(table + entry, byte, std::make_integer_sequence<int, 32>()),
                                   _mm256_add_epi8(own, _mm256_set1_epi16(biases)));
      };
      return from(0, 0x70) | from(16, 0xf0);
    };
    const __m256i low = one_byte(0) | one_byte(1);
    const __m256i high = one_byte(2) | one_byte(3);
    result.reg[second].raw = _mm256_castsi256_ps(_mm256_unpackhi_epi16(low, high));
    result.reg[first].raw = _mm256_castsi256_ps(_mm256_unpacklo_epi16(low, high));
  }
  return result;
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
