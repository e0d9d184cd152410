#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "cuda/context.h"
#include "cuda/device_scope.h"
#include "cuda/faults.h"
#include "cuda/memory.h"
#include "cuda/runtime.h"

namespace dyad::detail::gpu {
namespace {

// CUDA's default pool gives everything back at each synchronisation, and its settings belong to the caller.
cudaMemPool_t make_pool(int ordinal, uint64_t kept_bytes) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = ordinal;
  cudaMemPool_t pool = nullptr;
  require_success(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
  require_success(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
                  "create a memory pool");
  return pool;
}

// A pool outlives the context that made it, so all contexts of a GPU share one.
cudaMemPool_t pool_of(Context& context) {
  return context.made_once(context.pool, [&](cudaMemPool_t* pool) {
    static auto* const kPools = new std::map<int, cudaMemPool_t>;  // never destroyed, for calls during exit
    static std::mutex finding_pool;
    const std::lock_guard lock(finding_pool);
    const int ordinal = context.ordinal;
    if (!kPools->contains(ordinal)) kPools->emplace(ordinal, make_pool(ordinal, context.kept_bytes));
    *pool = kPools->at(ordinal);
  });
}

}  // namespace

StreamBuffer allocate_buffer(size_t bytes, cudaStream_t stream) {
  const RelaxedCapture relaxed;
  Context& context = current_context();
  void* data = nullptr;
  const auto allocate = [&] { return cudaMallocFromPoolAsync(&data, bytes, pool_of(context), stream); };
  const auto reclaim = [&] {
    return is_outside_captures(stream) && context.dropped.wait_and_free() == cudaSuccess;
  };
  context.dropped.free_in_order(stream);
  if (context.dropped.bytes() > context.kept_bytes) reclaim();
  cudaError_t status = allocate();
  if (status == cudaErrorMemoryAllocation && context.dropped.bytes() > 0 && reclaim()) status = allocate();
  if (status != cudaSuccess) require_success(status, fmt::format("allocate {} bytes", bytes).c_str());
  return {data, FreeInOrder{stream}};
}

void FreeInOrder::operator()(void* data) const noexcept {
  const RelaxedCapture relaxed;
  cudaFreeAsync(data, stream);
}

Block allocate_block(size_t bytes, cudaStream_t stream) {
  const Context& context = current_context();  // So even an empty array finds out whether there is a GPU.
  Block block;
  if (bytes == 0) return block;
  block.bytes = bytes;
  block.ordinal = context.ordinal;
  block.context = context.id;
  block.belongs_to_graph = is_capturing(stream);
  if (!block.belongs_to_graph && stream != per_thread_stream()) block.stream = id_of(stream);
  block.data = allocate_buffer(bytes, stream).release();
  return block;
}

void release_block(const Block& block, cudaStream_t stream) {
  if (block.belongs_to_graph) return FreeInOrder{stream}(block.data);
  const RelaxedCapture relaxed;
  if (!is_outside_captures(stream) || cudaFreeAsync(block.data, stream) != cudaSuccess)
    release_block_later(block);
}

void release_block_later(const Block& block) { current_context().dropped.add(block); }

void release_orphan(const Block& block) {
  const DeviceScope scope(block.ordinal);
  free_idle_block(block);
}

void trim_pool() {
  const DeviceScope scope;
  const RelaxedCapture relaxed;
  Context& context = current_context();
  forget_destroyed_contexts();
  require_success(context.dropped.wait_and_free(), "finish the GPU's work");
  require_success(cudaMemPoolTrimTo(pool_of(context), 0), "trim the memory pool");
}

void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return;
  const RelaxedCapture relaxed;
  require_success(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy an array");
  require_success(cudaStreamSynchronize(stream), "copy an array");
  report_earlier_fault(stream);
}

}  // namespace dyad::detail::gpu
