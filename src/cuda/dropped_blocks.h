// Keeps the memory of dropped arrays that could not be freed at once.
//
// An array is freed in its stream's order. But a stream that is being captured cannot free older memory, and
// a caller's stream may have been destroyed, which CUDA has no safe way to ask. So the block waits here until
// a caller names its stream again, or until Dyad has waited for the whole context.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "cuda/memory.h"

namespace dyad::detail::gpu {

// Frees a block that no queued work uses, and says whether it could.
bool free_idle_block(const Block& block);

class DroppedBlocks {
 public:
  void add(const Block& block);
  [[nodiscard]] size_t bytes() const { return bytes_; }

  // Frees a stream's blocks in its order, unless it is being captured. The stream must exist.
  void free_in_order(cudaStream_t stream);
  // Waits for all work of the current context, and frees every block. Returns a cudaError_t: CUDA refuses
  // that wait while any stream is being captured.
  int wait_and_free();
  // Frees every block, for a context that has no work left.
  void free_unused();

 private:
  using Blocks = std::multimap<std::optional<StreamId>, Block>;
  Blocks take_all();

  std::mutex mutex_;
  Blocks blocks_;
  std::atomic<size_t> bytes_ = 0;
};

}  // namespace dyad::detail::gpu
