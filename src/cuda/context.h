// What Dyad keeps for each CUDA context. A GPU usually has one, and gets a new one after cudaDeviceReset.
#pragma once

#include <loops/cuda/job.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "cuda/device_scope.h"
#include "cuda/dropped_blocks.h"
#include "cuda/remembered_lists.h"
#include "cuda/streams.h"

struct CUmemPoolHandle_st;

namespace dyad::detail::gpu {

// CUDA frees the streams, the log and the pinned memory along with their context.
struct Context {
  ContextId id{};
  CUctx_st* handle = nullptr;
  int ordinal = 0;
  size_t kept_bytes = 0;               // the limit on unused memory in the pool, and also in `dropped`
  unsigned device_planned_blocks = 0;  // as many as stay resident
  bool can_start_early = false;        // See loops/cuda/start.cuh.

  // A kernel sets this pinned flag when it logs a fault. CUDA announces no context's end, so the flag is
  // also a witness: the context exists for as long as CUDA has the same buffer id for that address.
  bool* has_news = nullptr;
  unsigned long long witness_id = 0;

  std::mutex making;  // This guards the making of the next three, which waits for their first use.
  std::atomic<CUmemPoolHandle_st*> pool = nullptr;  // shared with the GPU's other contexts
  std::array<std::atomic<cudaStream_t>, kAnchors> anchors{};
  std::atomic<FaultLog*> log = nullptr;
  // These two are made with the log.
  cudaStream_t log_stream = nullptr;
  std::optional<RememberedLists> remembered;  // Its slots are pinned.

  DroppedBlocks dropped;

  // Loading a kernel waits for every stream, and dyad_cuda_load_kernels promises that no later call does.
  std::atomic<bool> loads_no_more = false;

  std::atomic<bool> other_streams_can_fault = false;  // besides the null stream
  std::atomic<bool> has_collected_faults = false;
  std::mutex collecting;
  std::map<unsigned long long, FaultLog::Entry> collected_faults;  // by owner

  // Gives the handle in `slot`, after calling make(&handle) if there is none yet.
  template <class Handle, class Make>
  Handle made_once(std::atomic<Handle>& slot, Make make) {
    if (const Handle made = slot) return made;
    const std::lock_guard lock(making);
    if (Handle fresh = slot; fresh == nullptr) {
      make(&fresh);
      slot = fresh;
    }
    return slot;
  }
};

// Gives this thread's context. A thread that has none is bound to its GPU's primary context.
Context& current_context();
// Also gives it a log and remembered lists. Those take milliseconds to make, and most programs need neither.
Context& context_for_unchecked_calls();

// Gives CUDA's handle, or null if the context has been destroyed.
CUctx_st* find_context(ContextId id);

// Frees what Dyad still keeps for contexts that have been destroyed.
void forget_destroyed_contexts();

// CUDA's own handle, which is null for a thread that is bound to none. Unlike cudaSetDevice, these never make
// a context.
CUctx_st* bound_context();
void bind_context(CUctx_st* context) noexcept;

}  // namespace dyad::detail::gpu
