// The few things that Dyad asks of the CUDA runtime.
#pragma once

#include <ops/dtype.h>

#include <utility>

#include "cuda/memory.h"

namespace dyad::detail::gpu {

// Throws dyad::Error for a cudaError_t other than success. `action` completes "CUDA failed to".
void require_success(int status, const char* action);

bool is_capturing(cudaStream_t stream);

// A cudaDeviceAttr of the current device.
int device_attribute(int name);

// How many blocks the current device runs at once, if shared memory is all that holds it below `most_each`
// on a multiprocessor.
unsigned resident_blocks(int most_each, int shared_bytes);

// Device memory that is allocated and freed in a stream's order.
class StreamBuffer {
 public:
  StreamBuffer(size_t bytes, cudaStream_t stream) : data_(allocate_bytes(bytes, stream)), stream_(stream) {}
  StreamBuffer(StreamBuffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), stream_(other.stream_) {}
  StreamBuffer& operator=(const StreamBuffer&) = delete;
  ~StreamBuffer() { release_bytes(data_, stream_); }

  [[nodiscard]] void* get() const { return data_; }

 private:
  void* data_;
  cudaStream_t stream_;
};

}  // namespace dyad::detail::gpu
