// Makes and orders the streams that Dyad owns. Each function throws dyad::Error.
#pragma once

#include <loops/cuda/stream_type.h>
#include <ops/attributes.h>

#include "cuda/device_scope.h"

namespace dyad::detail::gpu {

// These are cudaStreamLegacy and cudaStreamPerThread, for code without CUDA's headers.
inline cudaStream_t legacy_stream() { return reinterpret_cast<cudaStream_t>(1); }
inline cudaStream_t per_thread_stream() { return reinterpret_cast<cudaStream_t>(2); }

// Makes a stream in the current context that does not wait for the legacy stream.
void make_stream(cudaStream_t* stream);

struct CreatedStream {
  cudaStream_t handle;
  ContextId context;
};

CreatedStream create_stream(int ordinal);
// CUDA finishes the queued work first, without making this thread wait.
// NOLINTNEXTLINE(bugprone-exception-escape): release_in catches what its lambda throws
void destroy_stream(CreatedStream stream) noexcept;

// Unlike a stream's handle, its id is never reused, and tells threads' default streams apart. The stream must
// not be capturing.
using StreamId = unsigned long long;
StreamId id_of(cudaStream_t stream);

// Later work on `later` waits for what `earlier` has queued so far. Both are on the current GPU.
void order_streams(cudaStream_t earlier, cudaStream_t later);

bool is_capturing(cudaStream_t stream);
// Whether work would be queued as usual. This is also false for the legacy stream while a stream that blocks
// on it is being captured, when any use would ruin that capture.
bool is_outside_captures(cudaStream_t stream);

// cudaStreamPerThread names another stream on each thread, so it cannot order the work on an array that
// threads share. Such an array has an anchor for that: one of a few streams of the current GPU, which last as
// long as it.
inline constexpr int kAnchors = 32;
cudaStream_t anchor_stream(int anchor);

}  // namespace dyad::detail::gpu
