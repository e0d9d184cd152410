#include "array/storage.h"

#include <fmt/format.h>

#include <atomic>

#include "array/owned_stream.h"
#include "array/placement.h"
#include "array/shapes.h"
#include "cuda/device_scope.h"
#include "cuda/memory.h"
#include "engine/cgroup.h"
#include "engine/host_memory.h"

namespace dyad::detail {
namespace {

// Smaller arrays are not counted, so that threads do not contend for the count.
constexpr size_t kCountedBytes = 16 << 20;
std::atomic<size_t> counted_bytes = 0;

// Past a control group's limit, an allocation succeeds and the process is killed when it fills the memory.
bool fits_container(size_t bytes) {
  // Reading takes several files, so the limit is read again only before a refusal, in case it was raised.
  static std::atomic<size_t> limit = 0;
  if (bytes > limit) limit = read_memory_limit().value_or(INT64_MAX);
  return bytes <= limit;
}

// Returns null if there is not enough memory.
AnyArray::Owner try_on_host(size_t bytes) {
  if (bytes < kCountedBytes) return try_allocate_on_host(bytes);
  if (!fits_container(counted_bytes + bytes)) return nullptr;
  HostMemory memory = try_allocate_on_host(bytes);
  if (memory == nullptr) return nullptr;
  counted_bytes += bytes;
  return {memory.release(), [bytes](void* data) {
            HostDeleter()(data);
            counted_bytes -= bytes;
          }};
}

// A caller may destroy a stream of its own before the arrays on it.
bool may_be_destroyed(Device device) {
  auto* const stream = device.stream();
  return !OwnedStream::owns(device) && stream != nullptr && stream != gpu::legacy_stream() &&
         stream != gpu::per_thread_stream();
}

void release_on_gpu(const gpu::Block& block, Device device) noexcept {
  if (block.data == nullptr) return;
  const auto release = [&] {
    // A graph's own memory cannot wait, since its release must be a node of that graph.
    if (may_be_destroyed(device) && !block.belongs_to_graph) return gpu::release_block_later(block);
    Placement::run_on(device, [&](cudaStream_t stream) { gpu::release_block(block, stream); });
  };
  gpu::release_in(block.context, release, [&] { gpu::release_orphan(block); });
}

AnyArray::Owner allocate_on_gpu(size_t bytes, Device device) {
  gpu::Block block;
  Placement::run_on(device, [&](cudaStream_t stream) { block = gpu::allocate_block(bytes, stream); });
  return {block.data, [block, device, owned = OwnedStream::of(device)](void* /*data*/) {
            release_on_gpu(block, device);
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
