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
// that gains.
inline constexpr int kShortestAlignedRowVectors = 64;
// A generated loop takes rows as they lie from this many elements. Shorter rows are packed together first.
inline constexpr int64_t kShortestLoopRow = 12;
// The process keeps the code of this many passes, each a few pages, beyond those that are in use.
inline constexpr size_t kMostKeptPrograms = 1024;
// Up to this length, a flat fused call skips the cursors and the alignment of z.
inline constexpr int64_t kLongestFusedShortcut = 4096;

}  // namespace dyad::detail::cpu
