#include "array/storage.h"

#include <fmt/format.h>

#include <atomic>
#include <fstream>

#include "array/owned_stream.h"
#include "array/placement.h"
#include "array/shapes.h"
#include "cuda/device_scope.h"
#include "cuda/memory.h"
#include "engine/host_memory.h"

namespace dyad::detail {
namespace {

// Smaller arrays are not counted, since reading the limit would cost more than they do.
constexpr size_t kCountedBytes = 16 << 20;
std::atomic<size_t> counted_bytes = 0;

// Past a control group's limit, an allocation succeeds and the process is killed when it fills it.
size_t container_limit() {
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (size_t limit = 0; std::ifstream(path) >> limit) return limit;
  }
  return SIZE_MAX;
}

// Returns null if there is not enough memory.
AnyArray::Owner try_on_host(size_t bytes) {
  if (bytes < kCountedBytes) return try_allocate_on_host(bytes);
  if (counted_bytes + bytes > container_limit()) return nullptr;
  HostMemory memory = try_allocate_on_host(bytes);
  if (memory == nullptr) return nullptr;
  counted_bytes += bytes;
  return {memory.release(), [bytes](void* data) {
            HostDeleter()(data);
            counted_bytes -= bytes;
          }};
}

AnyArray::Owner allocate_on_gpu(size_t bytes, Device device) {
  void* elements = nullptr;
  Placement::run_on(device, [&](cudaStream_t stream) { elements = gpu::allocate_bytes(bytes, stream); });
  return {elements, [device, owned = OwnedStream::of(device)](void* data) {
            gpu::release_on(device.ordinal(), [&] {
              Placement::run_on(device, [&](cudaStream_t stream) { gpu::release_bytes(data, stream); });
            });
          }};
}

}  // namespace

AnyArray::Owner allocate_elements(DType type, Extents shape, Device device) {
  const size_t bytes = bytes_for(type, shape);
  if (device.is_gpu()) return allocate_on_gpu(bytes, device);
  if (AnyArray::Owner memory = try_on_host(bytes)) return memory;
  throw Error(DYAD_OUT_OF_MEMORY,
              fmt::format("there is not enough memory for {} {} array of shape {} ({} bytes)",
                          is_signed_integer(type) ? "an" : "a", name_of(type), shape_text(shape), bytes));
}

}  // namespace dyad::detail
