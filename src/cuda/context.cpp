#include "cuda/context.h"

#include "cuda/driver.h"
#include "cuda/locator.h"
#include "cuda/tuning.h"

namespace dyad::detail::gpu {
namespace {

struct Driver {
  decltype(&cuCtxGetId) get_id = nullptr;
  decltype(&cuCtxGetCurrent) get_current = nullptr;
  decltype(&cuCtxSetCurrent) set_current = nullptr;
  decltype(&cuPointerGetAttributes) describe_pointer = nullptr;
};

const Driver& driver() {
  static const Driver kDriver = [] {
    Driver found;
    look_up("cuCtxGetId", found.get_id);
    look_up("cuCtxGetCurrent", found.get_current);
    look_up("cuCtxSetCurrent", found.set_current);
    look_up("cuPointerGetAttributes", found.describe_pointer);
    return found;
  }();
  return kDriver;
}

ContextId id_of_current_context() {
  unsigned long long id = 0;
  if (driver().get_id(nullptr, &id) == CUDA_SUCCESS) [[likely]]
    return ContextId{id};
  require_success(cudaSetDevice(current_device()), "set up the current device");
  require_success(driver().get_id(nullptr, &id), "identify the context");  // The two APIs share their codes.
  return ContextId{id};
}

// No two allocations of a process have the same id, and a freed address has 0. Gives nothing if CUDA fails.
std::optional<unsigned long long> buffer_id_of(const void* pointer) {
  CUpointer_attribute name = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  unsigned long long id = 0;
  void* value = &id;
  if (driver().describe_pointer(1, &name, &value, reinterpret_cast<CUdeviceptr>(pointer)) != CUDA_SUCCESS)
    return std::nullopt;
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

  constexpr int kPlanBytes = 5 << 10;  // the device-planned kernel's static shared memory, with CUDA's own
  const int blocks =
      smaller(kDevicePlannedBlocks,
              device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / (kMaxSharedBytes + kPlanBytes));
  context->device_planned_blocks =
      static_cast<unsigned>(blocks * device_attribute(cudaDevAttrMultiProcessorCount));

  context->remembered.emplace(allocate_pinned<RememberedLists::Slot>(kRememberedLists));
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

ContextId current_context_id() { return current_context().id; }

bool is_current(ContextId context) {
  unsigned long long id = 0;
  return driver().get_id(nullptr, &id) == CUDA_SUCCESS && ContextId{id} == context;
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

bool is_plain_device_memory(const void* pointer) {
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
  unsigned type = 0;
  unsigned is_managed = 0;
  CUdeviceptr reached_at = 0;
  void* values[] = {&type, &is_managed, &reached_at};
  const auto address = reinterpret_cast<CUdeviceptr>(pointer);
  return driver().describe_pointer(std::size(names), names, values, address) == CUDA_SUCCESS &&
         type == CU_MEMORYTYPE_DEVICE && is_managed == 0 && reached_at == address;
}

AddressRange readable_around(uintptr_t address) {
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  uintptr_t start = 0;
  size_t size = 0;
  void* values[] = {&start, &size};
  if (driver().describe_pointer(std::size(names), names, values, address) != CUDA_SUCCESS) return {};
  // An allocation may be mapped only in part, but a page is mapped whole.
  const uintptr_t page = address - address % kPageBytes;
  return {std::max(start, page), std::min(start + size, page + kPageBytes)};
}

CUctx_st* bound_context() {
  CUcontext context = nullptr;
  return driver().get_current(&context) == CUDA_SUCCESS ? context : nullptr;
}

void bind_context(CUctx_st* context) noexcept { driver().set_current(context); }

}  // namespace dyad::detail::gpu
