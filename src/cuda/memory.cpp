#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "cuda/context.h"
#include "cuda/device_scope.h"
#include "cuda/memory.h"
#include "cuda/runtime.h"

namespace dyad::detail::gpu {
namespace {

// CUDA's default pool gives everything back at each synchronisation, and its settings belong to the caller.
void make_pool(cudaMemPool_t* pool) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  require_success(cudaMemGetInfo(&free_bytes, &total_bytes), "describe the device");
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = current_device();
  require_success(cudaMemPoolCreate(pool, &properties), "create a memory pool");
  uint64_t kept_bytes = total_bytes / kPoolShare;
  require_success(cudaMemPoolSetAttribute(*pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
                  "create a memory pool");
}

}  // namespace

void* allocate_bytes(size_t bytes, cudaStream_t stream) {
  const RelaxedCapture relaxed;
  Context& context = current_context();  // So even an empty array finds out whether there is a GPU.
  if (bytes == 0) return nullptr;
  void* data = nullptr;
  const cudaError_t status =
      cudaMallocFromPoolAsync(&data, bytes, context.made_once(context.pool, make_pool), stream);
  if (status != cudaSuccess) require_success(status, fmt::format("allocate {} bytes", bytes).c_str());
  return data;
}

void release_bytes(void* data, cudaStream_t stream) noexcept {
  if (data == nullptr) return;
  const RelaxedCapture relaxed;
  cudaFreeAsync(data, stream);
}

void trim_pool() {
  const DeviceScope scope;
  const RelaxedCapture relaxed;
  if (cudaMemPool_t pool = current_context().pool)
    require_success(cudaMemPoolTrimTo(pool, 0), "trim the memory pool");
}

void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return;
  const RelaxedCapture relaxed;
  require_success(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy an array");
  require_success(cudaStreamSynchronize(stream), "copy an array");
}

}  // namespace dyad::detail::gpu
