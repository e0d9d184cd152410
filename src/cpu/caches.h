// The sizes of this machine's caches, which decide when to prefetch and when to bypass them.
#pragma once

#include <string>

#include "cpu/tuning.h"

namespace dyad::detail::cpu {

// These count bytes.
struct Caches {
  double second_level = kTypicalSecondLevelBytes;
  double last_level = kTypicalLastLevelBytes;
};

// Reads a folder like /sys/devices/system/cpu/cpu0/cache. A size that is not there stays the typical one.
Caches read_caches(const std::string& folder);

// This is read when the library loads.
[[gnu::visibility("hidden")]] extern constinit Caches caches;

}  // namespace dyad::detail::cpu
