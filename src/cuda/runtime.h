// The few things that Dyad asks of the CUDA runtime.
#pragma once

#include <ops/dtype.h>

#include <utility>

#include "cuda/memory.h"
#include "cuda/streams.h"

namespace dyad::detail::gpu {

// Throws dyad::Error for a cudaError_t other than success. `action` completes "CUDA failed to".
void require_success(int status, const char* action);

int current_device();

// A cudaDeviceAttr of the current device.
int device_attribute(int name);

// While any thread captures a graph in CUDA's default mode, allocating, freeing or waiting on another thread
// ruins that capture. This says that such calls have nothing to do with it, for as long as it lives.
class RelaxedCapture {
 public:
  RelaxedCapture();
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture();

 private:
  int previous_mode_;
};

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
