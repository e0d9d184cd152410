// Makes and orders the streams that Dyad owns. Each function throws dyad::Error.
#pragma once

#include <loops/cuda/stream_type.h>
#include <ops/attributes.h>

namespace dyad::detail::gpu {

cudaStream_t create_stream(int ordinal);
// CUDA finishes the queued work first, without making this thread wait.
void destroy_stream(cudaStream_t stream, int ordinal) noexcept;

// Later work on `later` waits for what `earlier` has queued so far. Both are on the current GPU.
void order_streams(cudaStream_t earlier, cudaStream_t later);

}  // namespace dyad::detail::gpu
