// The memory of the current GPU. Each function throws dyad::Error.
#pragma once

#include <loops/cuda/stream_type.h>
#include <ops/attributes.h>

#include <cstddef>
#include <optional>

#include "cuda/streams.h"

namespace dyad::detail::gpu {

// These two are for memory that lasts one call. They follow the stream's order, and use Dyad's own pool for
// the GPU. No bytes give a null pointer.
void* allocate_bytes(size_t bytes, cudaStream_t stream);
void release_bytes(void* data, cudaStream_t stream) noexcept;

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
