// The memory of the current GPU. Each function throws dyad::Error.
#pragma once

#include <loops/cuda/stream_type.h>
#include <ops/attributes.h>

#include <cstddef>

namespace dyad::detail::gpu {

// These two follow the stream's order, and use a pool of Dyad's own. No bytes give a null pointer.
void* allocate_bytes(size_t bytes, cudaStream_t stream);
void release_bytes(void* data, cudaStream_t stream) noexcept;

// Gives back to the driver what the pool keeps unused.
void trim_pool();

// Copies to, from or within a GPU after the stream's work, and waits for the copy.
void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream);

}  // namespace dyad::detail::gpu
