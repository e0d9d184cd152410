// Asks for lines before they are read.
#pragma once

#include "cpu/target.h"
#include "engine/processor.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// The localities of __builtin_prefetch.
inline constexpr int kIntoL1 = 3;
inline constexpr int kIntoL2 = 2;

// The lines of kBytes from `first`, upwards or downwards.
template <int64_t kBytes, int kLocality, int64_t kDirection = 1>
DYAD_INLINE void prefetch_lines(const char* first) {
  DYAD_UNROLL
  for (int64_t at = 0; at < kBytes; at += int64_t{kCacheLine})
    __builtin_prefetch(first + at * kDirection, 0, kLocality);
}

// From memory, a burst into L1 costs Zen 4 up to half of its speed, and one into L2 costs Zen 5 up to a
// third.
template <int64_t kBytes, int64_t kDirection = 1>
DYAD_INLINE void prefetch_burst(const char* first) {
  if (DYAD_HAS_VECTORS && is_zen_3_or_4()) {
    prefetch_lines<kBytes, kIntoL2, kDirection>(first);
  } else {
    prefetch_lines<kBytes, kIntoL1, kDirection>(first);
  }
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
