// The host's choices among the GPU's ordinary kernels. None of them changes a result. They were measured on
// the H100 and H200.
//
// What each kernel gains, on an H200. The everyday calls are those of `./dev race-everyday`, replayed from
// graphs, and the others have 8192 x 8192 elements.
// - The direct kernel is the usual one, and runs the everyday calls 1.67x as fast as PyTorch.
// - The staged kernel adds a transposed float32 array in 188 us, where a direct plan takes 813. It also runs
//   a heavy op such as Atan2 up to 1.3x as fast as the direct kernel.
// - The guessed kernel runs the everyday calls about twice as fast as the device-planned kernel.
// - The device-planned kernel runs what the host cannot plan. Its warp's planner makes the everyday calls 6x
//   as fast as tiles alone would, and its tiles make that transposed sum 2.7x as fast as the warp's plan.
// - The splitter runs for TADs that are described on the device, since every offset must be checked before
//   any block writes.
#pragma once

#include <loops/cuda/tuning.h>

namespace dyad::detail::gpu {

// The longest arrays that get a direct kernel. Tiles take the rest, and need longer to start.

// A transposed input wastes most of each access.
inline constexpr int64_t kLongestDirectTransposed = 3 << 18;
// A heavy op leaves room for few threads, which keep too few bytes in flight.
inline constexpr int64_t kLongestDirectHeavy = 1 << 21;
// So do 64-bit ops, and those whose threads move little, or move short elements one at a time. Tiles also
// convert one operand more cheaply, though not several, and divide by a single integer 1.2x as fast.
inline constexpr int64_t kLongestDirectSparse = 1 << 23;
inline constexpr unsigned kLeastBytesInFlight = 32;  // for one pack, in all operands
// A kernel that plans for itself takes some microseconds to plan tiles.
inline constexpr uint32_t kLongestDevicePlannedTransposed = 1 << 22;
inline constexpr uint32_t kLongestDevicePlannedHeavy = 1 << 24;

// From this length, a thread of a direct kernel takes two packs of a heavy op, which gains 5% to 8%.
inline constexpr int64_t kShortestHeavyPair = 1 << 20;

// Guesses

// A wrong guess leaves a call of any size to the grid of the guessed one. This many blocks cost 0.4%.
inline constexpr unsigned kLeastGuessedBlocks = 32;
// So many follow a guessed launch of tiles, and run its call if the guess is wrong.
inline constexpr unsigned kFollowingBlocks = 256;
// A block cannot load until it has confirmed the guess. So its threads take several packs, while that leaves
// enough threads.
inline constexpr unsigned kMostGuessedPacks = 4;
inline constexpr unsigned kLeastLoopingThreads = 1 << 20;
// In a long array, threads that cannot loop prefetch for a later block, which gains up to 7%.
inline constexpr unsigned kFewestPrefetchedPacks = 1 << 19;
inline constexpr unsigned kPacksAhead = 1 << 17;

// Each context remembers this many lists, in 1 MiB of pinned memory.
inline constexpr size_t kRememberedLists = 4096;

// Memory

// Dyad's pool keeps up to one part in this many of a GPU's memory for later arrays.
inline constexpr uint64_t kPoolShare = 16;

}  // namespace dyad::detail::gpu
