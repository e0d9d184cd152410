// The memory of the current GPU. Each function throws dyad::Error.
#pragma once

#include <memory>
#include <optional>

#include "cuda/streams.h"

namespace dyad::detail::gpu {

struct FreeInOrder {
  cudaStream_t stream;
  void operator()(void* data) const noexcept;
};

// Memory that lasts one call. It comes from Dyad's own pool for the GPU, in the stream's order.
using StreamBuffer = std::unique_ptr<void, FreeInOrder>;
StreamBuffer allocate_buffer(size_t bytes, cudaStream_t stream);

// The memory of an array, which may outlive the stream and the context that it was allocated in.
struct Block {
  void* data = nullptr;
  size_t bytes = 0;
  int ordinal = 0;
  ContextId context{};
  std::optional<StreamId> stream;  // set if that stream alone orders the block's uses
  bool belongs_to_graph = false;   // It was allocated during a capture.
};

Block allocate_block(size_t bytes, cudaStream_t stream);
// Frees the block in the order of its stream, which must exist, or later if the stream is being captured.
void release_block(const Block& block, cudaStream_t stream);
// Frees the block later, without using its stream now. See dropped_blocks.h.
void release_block_later(const Block& block);
// Frees a block whose context has been destroyed. CUDA does not: pools belong to the GPU.
void release_orphan(const Block& block);

// Gives back to the driver what Dyad keeps unused.
void trim_pool();

// Copies to, from or within a GPU after the stream's work, and waits for the copy. Throws a fault that
// a kernel of that stream found.
void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream);

}  // namespace dyad::detail::gpu
