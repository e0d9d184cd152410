// Divides in a multiplication and a shift (Granlund and Montgomery, 1994), since a GPU has no instruction for
// that.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail::gpu {

DYAD_INLINE int ceil_log2(int64_t value) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(value - 1);
#else
  return value == 1 ? 0 : 64 - __builtin_clzll(static_cast<uint64_t>(value - 1));
#endif
}

// For a Word of w bits, the multiplier passes 2^(w + shift) / value by at most 2. That is exact for numbers
// up to 2^(w - 2).
template <class Word>
struct Divisor {
  using Wide = std::conditional_t<sizeof(Word) == sizeof(uint32_t), uint64_t, __uint128_t>;

  Word multiplier;
  uint32_t shift;

  // Kernels call this too, so it avoids the divisions that a GPU is slowest at.
  DYAD_INLINE static Divisor of(Word value) {
    DYAD_ASSERT(value >= 2);
    const auto shift = static_cast<uint32_t>(ceil_log2(static_cast<int64_t>(value)) - 1);
    if constexpr (sizeof(Word) == sizeof(uint32_t)) {  // The 2^-10 covers the rounding errors.
      return {static_cast<Word>(1.0 / value * 0x1p32 * (1U << shift) + (1 + 0x1p-10)), shift};
    } else {
      if (value > UINT32_MAX) return {static_cast<Word>((Wide{1} << (64 + shift)) / value) + 1, shift};
      const Word power = Word{1} << (32 + shift);
      return {(power / value << 32) + (power % value << 32) / value + 1, shift};
    }
  }

  DYAD_INLINE Divisor<uint32_t> in_32_bits() const {
    return {static_cast<uint32_t>(multiplier >> 32) + 1, shift < 31 ? shift : 31};
  }

  DYAD_INLINE friend Word operator/(Word number, Divisor divisor) {
    return static_cast<Word>(Wide{number} * divisor.multiplier >> 8 * sizeof(Word)) >> divisor.shift;
  }
};

}  // namespace dyad::detail::gpu
