// The thresholds of formulas on the CPU. None of them changes a result.
#pragma once

#include "cpu/tuning.h"

namespace dyad::detail::cpu {

// A fused call takes blocks of this size through its steps, or of half of it if it needs more than so many
// buffers.
inline constexpr size_t kFusedBlockBytes = 2048;
inline constexpr size_t kFewFusedBuffers = 6;
// An op joins a generated loop up to this cost, in the catalogue's terms. A costlier op gains more from its
// own kernel, which interleaves several vectors, than from staying in registers.
inline constexpr int kMostCostInLoop = 5;
// A generated loop interleaves up to this many vectors, if their values fit the registers.
inline constexpr int kMostVectorsInLoop = 4;
// It aligns its stores in rows of this many vectors. In a shorter row, the two partial vectors cost more than
// that gains. It is a power of two.
inline constexpr int kShortestAlignedRowVectors = 64;
// A generated loop takes rows as they lie from this many elements. Shorter rows are packed together first.
inline constexpr int64_t kShortestLoopRow = 8;
// The process keeps the code of this many passes, each a few pages, beyond those that are in use.
inline constexpr size_t kMostKeptPrograms = 1024;
// Up to this length, a flat fused call skips the cursors and the alignment of z.
inline constexpr int64_t kLongestFusedShortcut = 4096;

// Reductions

// The elements that are computed and then reduced pass through chunks of this size.
inline constexpr int64_t kReducedChunkBytes = 16 << 10;
inline constexpr int64_t kReadOnlyBandBytes = 64 << 10;
inline constexpr int64_t kMostGroupsInBand = 1024;
// From this length a line is searched by itself. Shorter ones are tested side by side.
inline constexpr int64_t kShortestSearchedLine = 96;
// Where memory runs across the groups, a band reads this much of each line, and a thread at least so many
// groups.
inline constexpr int64_t kLongestLineAcrossBytes = 4096;
inline constexpr int64_t kLeastGroupsInPart = 128;
// A band that several phases visit has this size, where it can choose.
inline constexpr int64_t kHeldBandBytes = 64 << 10;
// A band ends where an operand jumps, which saves gathering it, if it then still has so many elements.
inline constexpr int64_t kLeastElementsInRun = 256;
// A sum does not gather a group that comes in runs, if a power of two of at least the first size divides
// them. A run of several such branches costs a call of its own, so it must also have the second size.
inline constexpr int64_t kShortestBranchInPlace = 16;
inline constexpr int64_t kShortestRunInPlace = 256;
// Groups are cut into segments until the threads have this many parts to share, but not into shorter ones.
inline constexpr int kEnoughParts = 64;
inline constexpr int64_t kShortestSegment = 256;

}  // namespace dyad::detail::cpu
