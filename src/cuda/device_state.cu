#include <cuda_runtime.h>

#include <atomic>
#include <mutex>

#include "cuda/device_scope.h"
#include "cuda/device_state.h"
#include "cuda/execute.h"
#include "cuda/runtime.h"
#include "engine/errors.h"

namespace dyad::detail::gpu {
namespace {

constexpr size_t kCounters = 4096;

struct DeviceState {
  FaultLog log;
  unsigned tile_counter[kCounters];
};

// As words, since a device variable cannot have a constructor.
__device__ unsigned long long state_words[sizeof(DeviceState) / sizeof(unsigned long long)];

std::atomic<bool> log_is_in_use = false;

// Looked up at each use: it differs by device, and cudaDeviceReset moves it.
DeviceState* device_state() {
  void* address = nullptr;
  require_success(cudaGetSymbolAddress(&address, state_words), "find Dyad's error log");
  return static_cast<DeviceState*>(address);
}

// Unlike its handle, this is never reused, and tells threads' default streams apart.
unsigned long long owner_of(cudaStream_t stream) {
  unsigned long long id = 0;
  require_success(cudaStreamGetId(stream, &id), "query the stream");
  return id + FaultLog::kAnyStream + 1;
}

// A stream runs one kernel at a time, so its kernels can share a counter. It keeps that counter for good, as
// Dyad cannot tell when it is destroyed; a stream that finds none free goes without.
unsigned* counter_of(unsigned long long id, DeviceState* state) {
  static std::atomic<unsigned long long> owners[kCounters];
  constexpr size_t kTries = 16;
  for (size_t i = 0; i < kTries; ++i) {
    const size_t slot = (id + i) % kCounters;
    unsigned long long owner = owners[slot].load(std::memory_order_relaxed);
    if (owner == id || (owner == 0 && owners[slot].compare_exchange_strong(owner, id)))
      return state->tile_counter + slot;
  }
  return nullptr;
}

}  // namespace

void attach_device_state(DevicePlannedJob& job, cudaStream_t stream) {
  if (!log_is_in_use.load(std::memory_order_relaxed)) log_is_in_use = true;
  DeviceState* const state = device_state();
  const bool in_graph = is_capturing(stream);  // which runs on any stream, and beside its own copies
  job.log = &state->log;
  job.owner = in_graph ? FaultLog::kAnyStream : owner_of(stream);
  job.tile_counter = in_graph ? nullptr : counter_of(job.owner, state);
}

void synchronize(cudaStream_t stream) {
  const DeviceScope scope;
  require_success(cudaStreamSynchronize(stream), "finish the stream's work");
  if (!log_is_in_use) return;

  static std::mutex one_reader;
  const std::lock_guard lock(one_reader);
  FaultLog* const on_device = &device_state()->log;
  FaultLog log;
  require_success(cudaMemcpyAsync(&log, on_device, sizeof log, cudaMemcpyDeviceToHost, stream),
                  "read Dyad's error log");
  require_success(cudaStreamSynchronize(stream), "read Dyad's error log");
  for (int i = 0; i < FaultLog::kSize; ++i) {
    const FaultLog::Entry& entry = log.entry[i];
    const bool is_ours =
        stream == nullptr || entry.owner == FaultLog::kAnyStream || entry.owner == owner_of(stream);
    if (!entry.complete || !is_ours) continue;
    // The owner goes last, since a free entry may be claimed at once.
    FaultLog::Entry* const stale = on_device->entry + i;
    require_success(cudaMemsetAsync(&stale->complete, 0, sizeof entry.complete, stream),
                    "clear Dyad's error log");
    require_success(cudaMemsetAsync(&stale->owner, 0, sizeof entry.owner, stream), "clear Dyad's error log");
    require_success(cudaStreamSynchronize(stream), "clear Dyad's error log");
    throw_if(entry.fault, entry.op);
  }
}

}  // namespace dyad::detail::gpu
