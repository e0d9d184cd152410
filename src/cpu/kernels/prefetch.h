// Asks for several lines at once, into the cache that suits this CPU.
#pragma once

#include "cpu/target.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// From memory, a burst into L1 costs Zen 4 up to half of its speed, and one into L2 costs Zen 5 up to a
// third.
DYAD_INLINE bool bursts_go_to_l2() {
#if DYAD_HAS_VECTORS
  return __builtin_cpu_is("amdfam19h");
#else
  return false;
#endif
}

// The lines of kBytes from `first`, upwards or downwards.
template <int64_t kBytes, int64_t kDirection = 1>
DYAD_INLINE void prefetch_burst(const char* first) {
  constexpr int64_t kLine = kCacheLine;
  if (bursts_go_to_l2()) {
    DYAD_UNROLL
    for (int64_t at = 0; at < kBytes; at += kLine) __builtin_prefetch(first + at * kDirection, 0, kIntoL2);
  } else {
    DYAD_UNROLL
    for (int64_t at = 0; at < kBytes; at += kLine) __builtin_prefetch(first + at * kDirection);
  }
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
