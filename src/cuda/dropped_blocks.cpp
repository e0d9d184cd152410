#include "cuda/dropped_blocks.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <utility>

#include "cuda/runtime.h"

namespace dyad::detail::gpu {
namespace {

// A small block counts as a page, so that a limit on bytes also limits the number of blocks.
size_t counted_size(const Block& block) { return std::max<size_t>(block.bytes, 4096); }

}  // namespace

// cudaFree accepts a pool's memory, but the pool does not get it back. So this frees in the order of a stream
// that nobody else knows.
bool free_idle_block(const Block& block) {
  const RelaxedCapture relaxed;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) return false;
  const bool is_freed = cudaFreeAsync(block.data, stream) == cudaSuccess;
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  return is_freed;
}

void DroppedBlocks::add(const Block& block) {
  const std::lock_guard lock(mutex_);
  blocks_.emplace(block.stream, block);
  bytes_ += counted_size(block);
}

void DroppedBlocks::free_in_order(cudaStream_t stream) {
  if (bytes_ == 0 || !is_outside_captures(stream)) return;
  const RelaxedCapture relaxed;
  const StreamId id = id_of(stream);
  const std::lock_guard lock(mutex_);
  auto [next, end] = blocks_.equal_range(id);
  while (next != end && cudaFreeAsync(next->second.data, stream) == cudaSuccess) {
    bytes_ -= counted_size(next->second);
    next = blocks_.erase(next);
  }
}

int DroppedBlocks::wait_and_free() {
  if (bytes_ == 0) return cudaSuccess;
  const RelaxedCapture relaxed;
  const Blocks blocks = take_all();  // The wait does not cover a block that is dropped meanwhile.
  const cudaError_t status = cudaDeviceSynchronize();
  for (const auto& [stream, block] : blocks) {
    if (status != cudaSuccess || !free_idle_block(block)) add(block);
  }
  return status;
}

void DroppedBlocks::free_unused() {
  for (const auto& [stream, block] : take_all()) free_idle_block(block);
}

DroppedBlocks::Blocks DroppedBlocks::take_all() {
  const std::lock_guard lock(mutex_);
  bytes_ = 0;
  return std::exchange(blocks_, {});
}

}  // namespace dyad::detail::gpu
