// The sizes that the GPU's ordinary kernels are compiled with. None of them changes a result. They were
// measured on the H100 and H200. src/cuda/tuning.h has the host's choices among the kernels, and what each
// kernel gains.
#pragma once

#include <ops/attributes.h>

#include <cstddef>
#include <cstdint>

namespace dyad::detail::gpu {

inline constexpr unsigned kThreads = 256;  // in a block
inline constexpr unsigned kWarp = 32;

// How many blocks of each kernel should fit on a multiprocessor, which caps a thread's registers. A spill
// costs as much as a store to z, so each is the most at which the usual paths have none.
inline constexpr int kOneLightOpBlocks = 8;
inline constexpr int kOneHeavyOpBlocks = 5;
inline constexpr int kLight32BitBlocks = 8;
inline constexpr int kLightBlocks = 6;
inline constexpr int kHeavyBlocks = 4;
inline constexpr int kStagedBlocks = 5;
inline constexpr int kDevicePlannedBlocks = 4;

// A guessed kernel for a light op would spill if it looped over longer packs, or also prefetched.
inline constexpr unsigned kLongestLoopingPack = 4;

// Each block that walks a call checks it first, so those beyond this many leave at once.
inline constexpr unsigned kMostWalkingBlocks = 1024;

// The cost, in the catalogue's terms, up to which an op is light.
inline constexpr int kMostLightCost = 5;

// Tiles

// Tiles are as large as this allows: they are the bytes in flight that hide memory's latency.
inline constexpr int kTileBytes = kThreads * 144;
// A short array gets smaller tiles, to spread over more of the GPU, until it has this many or they have this
// few cells.
inline constexpr int64_t kEnoughTiles = 1024;
inline constexpr int kLog2LeastCells = 10;
// A transposed tile is transposed in registers, and padded against bank conflicts.
inline constexpr int kMaxTransposedBytes = kThreads * 64;
inline constexpr int kMaxPaddingBytes = 1024;
// Rectangles pay only if they are a quarter full.
inline constexpr int kLog2LeastFill = 2;

}  // namespace dyad::detail::gpu
