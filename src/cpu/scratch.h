// Memory that each thread keeps between calls, since its stack may be small and an allocation is slow.
#pragma once

#include "cpu/tuning.h"

namespace dyad::detail::cpu {

struct Scratch {
  // There is room for two tiles, with as much again to pad their rows.
  alignas(kCacheLine) char tiles[4 * kTileBytes];
  // There is room for two blocks of each of one op's operands, and for their cursors.
  alignas(kCacheLine) char blocks[7 * kBlockBytes];
};

// Can run out of memory only at a thread's first use. A single op must not fail once it has written to z, so
// its caller asks before that, and so does each worker before it takes any work.
Scratch& thread_scratch();

}  // namespace dyad::detail::cpu
