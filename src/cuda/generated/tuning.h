// The thresholds of generated kernels. None of them changes a result. They were measured on the H100 and
// H200.
#pragma once

#include <loops/cuda/tuning.h>

namespace dyad::detail::gpu {

// A shorter array has too few packs to fill the GPU, so each thread takes one element.
inline constexpr int64_t kShortestPackedFormula = 1 << 18;
// A thread takes 16 bytes of the widest array, but no more elements than this, since its code grows with
// them.
inline constexpr int kLargestFormulaPack = 8;
// A batch's items travel in a parameter of one of these sizes. The second is CUDA's limit, and is slower to
// launch.
inline constexpr int kShortBatchBytes = 4096;
inline constexpr int kLongBatchBytes = 32760;
// The process keeps this many compiled kernels, beyond those that are in use.
inline constexpr size_t kMostKeptKernels = 512;

// Reductions

// A thread takes more than one round only while the GPU still has this many threads.
inline constexpr int64_t kEnoughThreads = 1 << 16;
inline constexpr int kUsualRounds = 4;
// These bound the elements that a thread holds in its registers, and the threads that share them.
inline constexpr int kMostElementsInThread = 32;
inline constexpr int kLargestTeam = 1024;
// A team is larger than this only if its threads would otherwise have more than the usual rounds.
inline constexpr int kUsualTeam = 128;
// Neighbouring threads read at least a sector.
inline constexpr int kSectorBytes = 32;
// A block takes over a nanosecond to start, so a launch of this many threads has blocks of twice the size.
inline constexpr int64_t kManyThreads = 1 << 18;
// Where memory runs across the groups, a thread has up to so many rounds, and a block this many teams at
// least.
inline constexpr int kMostRoundsAcross = 16;
inline constexpr int kUsualWidthAcross = 4;
// Groups across which memory runs are cut into segments if they would leave fewer blocks than this, unless
// they have so few elements that a second launch would cost more.
inline constexpr int64_t kEnoughBlocks = 96;
inline constexpr int64_t kFewestElementsToCut = 1 << 19;

}  // namespace dyad::detail::gpu
