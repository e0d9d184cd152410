#include "cuda/runtime.h"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

namespace dyad::detail::gpu {

void require_success(int status, const char* action) {
  const auto error = static_cast<cudaError_t>(status);
  if (error == cudaSuccess) [[likely]]
    return;
  const bool no_gpu =
      error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary;
  const std::string what =
      no_gpu ? "there is no usable CUDA GPU or driver" : fmt::format("CUDA failed to {}", action);
  throw Error(error == cudaErrorMemoryAllocation ? DYAD_OUT_OF_MEMORY : DYAD_DEVICE_ERROR,
              fmt::format("{}: {} ({})", what, cudaGetErrorString(error), cudaGetErrorName(error)));
}

Memory memory_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  require_success(cudaPointerGetAttributes(&attributes, pointer), "classify a pointer");
  if (attributes.type == cudaMemoryTypeUnregistered) return Memory::Pageable;
  if (attributes.devicePointer == nullptr) {
    // A thread that has made no CUDA call yet has no context, from which nothing is reachable.
    int device = 0;
    require_success(cudaGetDevice(&device), "find the current device");
    require_success(cudaSetDevice(device), "set up the current device");
    require_success(cudaPointerGetAttributes(&attributes, pointer), "classify a pointer");
  }
  if (attributes.type == cudaMemoryTypeHost)
    return attributes.devicePointer == pointer ? Memory::Pinned : Memory::Pageable;
  return attributes.devicePointer != nullptr ? Memory::Device : Memory::OtherDevice;
}

unsigned resident_blocks(int most_each, int shared_bytes) {
  int device = 0;
  require_success(cudaGetDevice(&device), "find the current device");
  const auto attribute = [device](cudaDeviceAttr name) {
    int value = 0;
    require_success(cudaDeviceGetAttribute(&value, name, device), "describe the device");
    return value;
  };
  const int each = smaller(most_each, attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / shared_bytes);
  return static_cast<unsigned>(each * attribute(cudaDevAttrMultiProcessorCount));
}

StreamBuffer::StreamBuffer(size_t bytes, cudaStream_t stream) : stream_(stream) {
  require_success(cudaMallocAsync(&data_, bytes, stream), "allocate a copy of an input that overlaps z");
}

StreamBuffer::~StreamBuffer() { cudaFreeAsync(data_, stream_); }

}  // namespace dyad::detail::gpu
