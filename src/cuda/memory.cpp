#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "cuda/memory.h"
#include "cuda/runtime.h"

namespace dyad::detail {

std::vector<std::string> describe_gpus() {
  int count = 0;
  gpu::require_success(cudaGetDeviceCount(&count), "count the GPUs");
  std::vector<std::string> lines;
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp gpu{};
    gpu::require_success(cudaGetDeviceProperties(&gpu, i), "describe a GPU");
    lines.push_back(fmt::format("{}, sm_{}{}, {} MiB", static_cast<const char*>(gpu.name), gpu.major,
                                gpu.minor, gpu.totalGlobalMem >> 20));
  }
  return lines;
}

void* gpu_allocate(size_t bytes, cudaStream_t stream) {
  void* data = nullptr;
  int gpus = 0;  // an empty array still finds out whether there is one
  const cudaError_t status = bytes == 0 ? cudaGetDeviceCount(&gpus) : cudaMallocAsync(&data, bytes, stream);
  if (status != cudaSuccess) gpu::require_success(status, fmt::format("allocate {} bytes", bytes).c_str());
  return data;
}

void gpu_release(void* data, cudaStream_t stream) noexcept {
  if (data != nullptr) cudaFreeAsync(data, stream);
}

void gpu_copy(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return;
  gpu::require_success(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy an array");
  gpu::require_success(cudaStreamSynchronize(stream), "copy an array");
}

}  // namespace dyad::detail
