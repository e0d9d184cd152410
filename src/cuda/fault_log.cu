#include <cuda_runtime.h>

#include <atomic>
#include <mutex>

#include "core/errors.h"
#include "cuda/execute.h"
#include "cuda/fault_log.h"
#include "cuda/runtime.h"

namespace dyad::detail::gpu {
namespace {

// As words, since a device variable cannot have a constructor.
__device__ unsigned long long log_words[sizeof(FaultLog) / sizeof(unsigned long long)];

std::atomic<bool> log_is_in_use = false;

// Looked up at each use: it differs by device, and cudaDeviceReset moves it.
FaultLog* device_log() {
  void* address = nullptr;
  require_success(cudaGetSymbolAddress(&address, log_words), "find Dyad's error log");
  return static_cast<FaultLog*>(address);
}

unsigned long long owner_of(cudaStream_t stream) {
  return reinterpret_cast<uintptr_t>(stream) + FaultLog::kAnyStream + 1;
}

}  // namespace

void attach_fault_log(DeferredJob& job, cudaStream_t stream) {
  if (!log_is_in_use.load(std::memory_order_relaxed)) log_is_in_use = true;
  job.log = device_log();
  job.owner = is_capturing(stream) ? FaultLog::kAnyStream : owner_of(stream);  // a graph runs on any
}

void synchronize(cudaStream_t stream) {
  require_success(cudaStreamSynchronize(stream), "finish the stream's work");
  if (!log_is_in_use) return;

  static std::mutex one_reader;
  const std::lock_guard lock(one_reader);
  FaultLog* const on_device = device_log();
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
