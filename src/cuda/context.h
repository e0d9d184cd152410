// What Dyad keeps for each CUDA context. A GPU usually has one, and gets a new one after cudaDeviceReset.
#pragma once

#include <loops/cuda/job.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "cuda/streams.h"

struct CUctx_st;
struct CUmemPoolHandle_st;

namespace dyad::detail::gpu {

// CUDA frees what these handles name along with their context.
struct Context {
  unsigned device_planned_blocks = 0;  // as many as stay resident
  bool looks_ahead = false;            // whether tiles gain by prefetching

  std::mutex making;  // This guards the making of the next three, which waits for their first use.
  std::atomic<CUmemPoolHandle_st*> pool = nullptr;
  std::array<std::atomic<cudaStream_t>, kAnchors> anchors{};
  std::atomic<FaultLog*> log = nullptr;

  std::atomic<bool> other_streams_can_fault = false;  // besides the null stream
  std::mutex collecting;
  std::map<unsigned long long, FaultLog::Entry> collected_faults;  // by owner

  // Gives the handle in `slot`, after calling make(&handle) if there is none yet.
  template <class Handle, class Make>
  Handle made_once(std::atomic<Handle>& slot, Make make) {
    if (const Handle made = slot) return made;
    const std::lock_guard lock(making);
    if (Handle handle = slot; handle == nullptr) {
      make(&handle);
      slot = handle;
    }
    return slot;
  }
};

// Gives this thread's, and binds the thread to its GPU's first if it has none.
Context& current_context();

// Whether it is unmanaged device memory that this context can reach. The driver says so sooner than the
// runtime.
bool is_plain_device_memory(const void* pointer);

// CUDA's own handle, which is null for a thread that is bound to none. Unlike cudaSetDevice, these never make
// a context.
CUctx_st* bound_context();
void bind_context(CUctx_st* context) noexcept;

}  // namespace dyad::detail::gpu
