// The thresholds of the GPU's ordinary kernels. None of them changes a result. They were measured on the H100
// and H200.
#pragma once

#include <ops/attributes.h>

#include <cstddef>
#include <cstdint>

namespace dyad::detail::gpu {

inline constexpr unsigned kThreads = 256;  // in a block

// How many blocks of each kernel should fit on a multiprocessor, which caps a thread's registers. A spill
// costs as much as a store to z, so each is the most at which the usual paths have none.
inline constexpr int kOneLightOpBlocks = 8;
inline constexpr int kOneHeavyOpBlocks = 5;
inline constexpr int kLight32BitBlocks = 8;
inline constexpr int kLightBlocks = 6;
inline constexpr int kHeavyBlocks = 4;
inline constexpr int kStagedBlocks = 5;
inline constexpr int kDevicePlannedBlocks = 4;

// Ops

// The cost, in the catalogue's terms, up to which an op is light.
inline constexpr int kMostLightCost = 5;

// The longest arrays that get a direct kernel. Tiles take the rest, and need longer to start.

// A transposed input wastes most of each access.
inline constexpr int64_t kLongestDirectTransposed = 3 << 18;
// A heavy op leaves room for few threads, which keep too few bytes in flight.
inline constexpr int64_t kLongestDirectHeavy = 1 << 21;
// So do 64-bit ops, and those whose threads move little, or move short elements one at a time. Tiles also
// convert one operand more cheaply, though not several.
inline constexpr int64_t kLongestDirectSparse = 1 << 23;
inline constexpr unsigned kLeastBytesInFlight = 32;  // for one pack, in all operands
// A kernel that plans for itself takes some microseconds to plan tiles.
inline constexpr uint32_t kLongestDevicePlannedTransposed = 1 << 22;
inline constexpr uint32_t kLongestDevicePlannedHeavy = 1 << 24;

// The flat kernel has half as many threads, which leave part of the GPU idle on a shorter array than this.
inline constexpr int64_t kShortestFlat = 1 << 20;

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
// A block prefetches the tile this far on. That gains 2% on the H100, and loses 9% on the H200's wider bus.
inline constexpr unsigned kTilesAhead = 64;
inline constexpr int kWidestBusToLookAhead = 5120;  // in bits

// Memory

// Dyad's pool keeps up to one part in this many of a GPU's memory for later arrays.
inline constexpr uint64_t kPoolShare = 16;

}  // namespace dyad::detail::gpu
