// The thresholds of the CPU path, but for those of formulas in fused/tuning.h. None of them changes a result.
#pragma once

#include <ops/attributes.h>

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace dyad::detail::cpu {

// Caches

inline constexpr size_t kCacheLine = 64;
// Loops ask for their input this many bytes ahead, since the hardware's own prefetchers stop at each page.
inline constexpr int64_t kPrefetchDistance = 2048;
// These stand in where the system does not say how large the caches are.
inline constexpr double kTypicalSecondLevelBytes = 1 << 20;
inline constexpr double kTypicalLastLevelBytes = 32 << 20;
// A server's last cache may be ten times this, but other processes and virtual machines hold most of it.
inline constexpr double kMostLastLevelBytes = 32 << 20;

// Rows and blocks

// A row of this many bytes repays a separate call that takes z up to the start of a cache line.
inline constexpr int64_t kWorthAligning = 2048;
// When z is streamed, a row of this many bytes already repays that.
inline constexpr int64_t kWorthStreaming = 256;
// A z with gaps is streamed only in runs of this many bytes, since the lines at a run's ends must be read.
inline constexpr int64_t kShortestStreamedRunBytes = 8192;
// Rows of fewer elements are packed together, which costs less than a kernel call for each.
inline constexpr int64_t kLongRow = 48;
// A kernel that takes many rows at a call gets them as they lie, if their bytes are between these two. For
// an op that costs more than an addition, the upper limit is kWorthAligning.
inline constexpr int64_t kShortestDirectRowBytes = 64;
inline constexpr int64_t kLongestDirectRowBytes = 16384;
// An operand that is gathered or converted passes through blocks of this size, which stay in L1.
inline constexpr int64_t kBlockBytes = 4096;
// From memory, smaller blocks keep all three operands moving at once.
inline constexpr int64_t kStreamedBlockBytes = 1024;
// A broadcast pattern is laid out in a block if it is then used this many times.
inline constexpr int64_t kLeastRepeats = 16;

// Tiles

// A transposed operand gets a tile of this size. More than two such operands get smaller ones.
inline constexpr int64_t kTileBytes = 256 << 10;
// Operands that are in cache already go faster in strips that fit L1.
inline constexpr int64_t kStripBytes = 16 << 10;
// A tile reads at least this many adjacent bytes of a transposed operand.
inline constexpr int64_t kLeastRunBytes = 256;
// A tile runs along an input's fastest axis, in place of z's, only if that has this many elements.
inline constexpr int64_t kShortestTileRow = 16;

// Threads

// These are typical of one core with its data in L2, and only decide when threads pay.
inline constexpr double kNanosecondsPerByte = 0.015;
inline constexpr double kNanosecondsPerAddedByte = 0.012;
inline constexpr double kNanosecondsPerCall = 50;
// A worker that is awake is given at least this much of a call.
inline constexpr double kLeastSliceNanoseconds = 2'000;
// Waking a worker costs the caller some microseconds, and the worker tens of them. A call or a burst of calls
// must take this long to repay that.
inline constexpr double kWorthWakingNanoseconds = 150'000;
// In a burst, each nanosecond between two calls cancels this much of the calls' own time.
inline constexpr double kCostOfSpinning = 0.25;
// A long slice is cut into parts, so that a slow thread's share can go to the others.
inline constexpr int kPartsPerThread = 16;
inline constexpr double kLeastPartNanoseconds = 20'000;
// An item of a batch that takes this long is itself shared between threads.
inline constexpr double kLargeItemNanoseconds = 400'000;
// Reading the affinity masks takes system calls, so they are read again only after this much work.
inline constexpr double kNanosecondsBetweenCoreCounts = 1'000'000;

// An idle worker spins about as long as sleeping and being woken would take, and then sleeps.
inline constexpr std::chrono::microseconds kWorkerSpin{100};
inline constexpr std::chrono::microseconds kSpinBetweenYields{8};

// A worker that is done waits this long before it steals, since a slice runs fastest in its owner's cache.
inline constexpr std::chrono::microseconds kPatienceBeforeStealing{3};

// How long a caller spins for the last parts of its job before it sleeps.
inline constexpr std::chrono::microseconds kCallerSpin{100};

// Moving a worker to another core takes tens of microseconds, and may not help, so it waits this long to try
// again.
inline constexpr std::chrono::milliseconds kPauseBetweenMoves{5};

// A limit on threads or memory may be lifted, so a worker that failed to start is tried again after this.
inline constexpr std::chrono::milliseconds kPauseAfterFailedStart{10};

}  // namespace dyad::detail::cpu
