#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "cuda/memory.h"
#include "cuda/runtime.h"

namespace dyad::detail::gpu {

void* allocate_bytes(size_t bytes, cudaStream_t stream) {
  void* data = nullptr;
  int gpus = 0;  // an empty array still finds out whether there is one
  const cudaError_t status = bytes == 0 ? cudaGetDeviceCount(&gpus) : cudaMallocAsync(&data, bytes, stream);
  if (status != cudaSuccess) require_success(status, fmt::format("allocate {} bytes", bytes).c_str());
  return data;
}

void release_bytes(void* data, cudaStream_t stream) noexcept {
  if (data != nullptr) cudaFreeAsync(data, stream);
}

void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return;
  require_success(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy an array");
  require_success(cudaStreamSynchronize(stream), "copy an array");
}

}  // namespace dyad::detail::gpu
