#include "cuda/context.h"

#include <cuda_runtime_api.h>

#include "cuda/driver.h"
#include "cuda/runtime.h"
#include "cuda/tuning.h"

namespace dyad::detail::gpu {
namespace {

ContextId id_of_current_context() {
  unsigned long long id = 0;
  if (driver().get_context_id(nullptr, &id) == CUDA_SUCCESS) [[likely]]
    return ContextId{id};
  require_success(cudaSetDevice(current_device()), "set up the current device");
  require_success(driver().get_context_id(nullptr, &id), "identify the context");
  return ContextId{id};
}

// No two allocations of a process have the same id, and a freed address has 0. Gives nothing if CUDA fails.
std::optional<unsigned long long> buffer_id_of(const void* pointer) {
  unsigned long long id = 0;
  if (describe_pointer<CU_POINTER_ATTRIBUTE_BUFFER_ID>(pointer, id) != CUDA_SUCCESS) return std::nullopt;
  return id;
}

bool is_destroyed(const Context& context) {
  return buffer_id_of(context.has_news).value_or(context.witness_id) != context.witness_id;
}

template <class T>
std::span<T> allocate_pinned(size_t count) {
  void* data = nullptr;
  require_success(cudaHostAlloc(&data, count * sizeof(T), cudaHostAllocMapped | cudaHostAllocPortable),
                  "allocate pinned memory");
  return {static_cast<T*>(data), count};
}

std::unique_ptr<Context> describe_current_context(ContextId id) {
  auto context = std::make_unique<Context>();
  context->id = id;
  context->handle = bound_context();
  context->ordinal = current_device();

  const RelaxedCapture relaxed;
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  require_success(cudaMemGetInfo(&free_bytes, &total_bytes), "describe the device");
  context->kept_bytes = total_bytes / kPoolShare;

  const auto attribute = [&](cudaDeviceAttr name) {
    int value = 0;
    require_success(cudaDeviceGetAttribute(&value, name, context->ordinal), "describe the device");
    return value;
  };
  constexpr int kPlanBytes = 5 << 10;  // the device-planned kernel's static shared memory, with CUDA's own
  const int blocks = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / (kMaxSharedBytes + kPlanBytes);
  context->device_planned_blocks =
      smaller(blocks, kDevicePlannedBlocks) * attribute(cudaDevAttrMultiProcessorCount);

  constexpr int kFirstEarlyDriver = 12030;  // Older ones cannot capture an early start in a graph.
  int version = 0;
  context->can_start_early = cudaDriverGetVersion(&version) == cudaSuccess && version >= kFirstEarlyDriver &&
                             10 * attribute(cudaDevAttrComputeCapabilityMajor) >= kFirstEarlyArchitecture;

  context->has_news = allocate_pinned<bool>(1).data();
  *context->has_news = false;
  context->witness_id = buffer_id_of(context->has_news).value_or(0);
  return context;
}

std::mutex finding;

// `finding` guards the map. It is never destroyed, since an array may be freed while the process exits.
std::map<ContextId, std::unique_ptr<Context>>& contexts() {
  static auto* const kContexts = new std::map<ContextId, std::unique_ptr<Context>>;
  return *kContexts;
}

Context& context_with_id(ContextId id) {
  std::unique_lock lock(finding);
  if (const auto found = contexts().find(id); found != contexts().end()) return *found->second;
  Context& context = *contexts().emplace(id, describe_current_context(id)).first->second;
  lock.unlock();
  forget_destroyed_contexts();
  return context;
}

}  // namespace

Context& current_context() {
  // An id is never reused, so the pointer is not followed once its context has been forgotten.
  thread_local std::pair<ContextId, Context*> latest{};
  const ContextId id = id_of_current_context();
  if (latest.second == nullptr || latest.first != id) latest = {id, &context_with_id(id)};
  return *latest.second;
}

Context& context_for_unchecked_calls() {
  Context& context = current_context();
  context.made_once(context.log, [&](FaultLog** log) {
    const RelaxedCapture relaxed;
    if (!context.remembered)
      context.remembered.emplace(allocate_pinned<RememberedLists::Slot>(kRememberedLists));
    if (context.log_stream == nullptr) make_stream(&context.log_stream);
    require_success(cudaMalloc(reinterpret_cast<void**>(log), sizeof **log), "make Dyad's error log");
    require_success(cudaMemsetAsync(*log, 0, sizeof **log, context.log_stream), "make Dyad's error log");
    require_success(cudaStreamSynchronize(context.log_stream), "make Dyad's error log");
  });
  return context;
}

bool is_current(ContextId context) {
  unsigned long long id = 0;
  return driver().get_context_id(nullptr, &id) == CUDA_SUCCESS && ContextId{id} == context;
}

CUctx_st* find_context(ContextId id) {
  const std::lock_guard lock(finding);
  const auto found = contexts().find(id);
  return found == contexts().end() || is_destroyed(*found->second) ? nullptr : found->second->handle;
}

void forget_destroyed_contexts() {
  const std::lock_guard lock(finding);
  std::erase_if(contexts(), [](const auto& entry) {
    if (!is_destroyed(*entry.second)) return false;
    entry.second->dropped.free_unused();
    return true;
  });
}

CUctx_st* bound_context() {
  CUcontext context = nullptr;
  return driver().get_context(&context) == CUDA_SUCCESS ? context : nullptr;
}

void bind_context(CUctx_st* context) noexcept { driver().set_context(context); }

}  // namespace dyad::detail::gpu
