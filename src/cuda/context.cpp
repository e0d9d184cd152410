#include "cuda/context.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "cuda/runtime.h"

namespace dyad::detail::gpu {
namespace {

// Linking to the driver would keep the library from loading without one, so the runtime looks these up.
struct Driver {
  decltype(&cuCtxGetId) get_id = nullptr;
  decltype(&cuCtxGetCurrent) get_current = nullptr;
  decltype(&cuCtxSetCurrent) set_current = nullptr;
  decltype(&cuPointerGetAttributes) describe_pointer = nullptr;
};

template <class Function>
void look_up(const char* name, Function& function) {
  auto** const address = reinterpret_cast<void**>(&function);
#if CUDART_VERSION >= 12050
  constexpr unsigned kVersion = 12000;
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, address, kVersion, cudaEnableDefault, nullptr);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, address, cudaEnableDefault, nullptr);
#endif
  require_success(status == cudaSuccess && function == nullptr ? cudaErrorInsufficientDriver : status,
                  "reach the driver");
}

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

// Unlike a context's handle, this is never reused.
unsigned long long current_context_id() {
  unsigned long long id = 0;
  if (driver().get_id(nullptr, &id) == CUDA_SUCCESS) [[likely]]
    return id;
  require_success(cudaSetDevice(current_device()), "set up the current device");
  require_success(driver().get_id(nullptr, &id), "identify the context");  // The two APIs share their codes.
  return id;
}

Context& context_with_id(unsigned long long id) {
  constexpr int kPlanBytes = 5 << 10;  // This is that kernel's static shared memory, with what CUDA reserves.
  const int blocks =
      smaller(kDevicePlannedBlocks,
              device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / (kMaxSharedBytes + kPlanBytes));
  const int multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);
  const int bus_width = device_attribute(cudaDevAttrGlobalMemoryBusWidth);

  // They are never destroyed, since an array may be freed while the process exits.
  static auto* const contexts = new std::map<unsigned long long, Context>;
  static std::mutex finding;
  const std::lock_guard lock(finding);
  const auto [place, is_new] = contexts->try_emplace(id);
  Context& context = place->second;
  if (is_new) {
    context.device_planned_blocks = static_cast<unsigned>(blocks * multiprocessors);
    context.looks_ahead = bus_width <= kWidestBusToLookAhead;
  }
  return context;
}

}  // namespace

Context& current_context() {
  thread_local std::pair<unsigned long long, Context*> latest{};
  const unsigned long long id = current_context_id();
  if (latest.second == nullptr || latest.first != id) latest = {id, &context_with_id(id)};
  return *latest.second;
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

CUctx_st* bound_context() {
  CUcontext context = nullptr;
  return driver().get_current(&context) == CUDA_SUCCESS ? context : nullptr;
}

void bind_context(CUctx_st* context) noexcept { driver().set_current(context); }

}  // namespace dyad::detail::gpu
