#include "cuda/device_scope.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "cuda/context.h"
#include "cuda/runtime.h"

namespace dyad::detail::gpu {
namespace {

std::atomic<int> open_scopes = 0;
std::atomic<bool> is_exiting = false;

// The deadline is for a call that waits on a GPU.
void await_calls() {
  using namespace std::chrono_literals;
  is_exiting = true;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (open_scopes > 0 && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(1ms);
}

// Exit handlers run last to first, so CUDA must register its own before this one.
int register_exit_handler() {
  int ignored = 0;
  cudaGetDevice(&ignored);
  return std::atexit(await_calls);
}

// The runtime remembers the last GPU that a scope chose, even once the thread is bound to no context again.
thread_local bool has_stale_device = false;

// Returns the context to go back to. Going back by a GPU's number would make a context on GPU 0 for a thread
// that had none.
std::optional<CUctx_st*> enter(int ordinal) {
  if (ordinal == Device::kCurrent) {
    if (std::exchange(has_stale_device, false) && bound_context() == nullptr)
      require_success(cudaSetDevice(0), "select the device");
    return {};
  }
  CUctx_st* const previous = bound_context();
  if (previous != nullptr && current_device() == ordinal) return {};
  require_success(cudaSetDevice(ordinal), "select the device");
  return previous;
}

std::optional<CUctx_st*> enter(ContextId context) {
  CUctx_st* const handle = is_current(context) ? nullptr : find_context(context);
  if (handle == nullptr) return {};
  CUctx_st* const previous = bound_context();
  bind_context(handle);
  return previous;
}

}  // namespace

DeviceScope::Open::Open() {
  ++open_scopes;
  if (is_exiting) {
    --open_scopes;
    throw Error(DYAD_DEVICE_ERROR, "the process is exiting");
  }
  [[maybe_unused]] static const int registered = register_exit_handler();
}

DeviceScope::Open::~Open() { --open_scopes; }

DeviceScope::DeviceScope(int ordinal) : previous_(enter(ordinal)) {}
DeviceScope::DeviceScope(ContextId context) : previous_(enter(context)) {}

DeviceScope::~DeviceScope() {
  if (!previous_) return;
  bind_context(*previous_);
  has_stale_device = *previous_ == nullptr;
}

}  // namespace dyad::detail::gpu

std::vector<std::string> dyad::describe_gpus() {
  using namespace detail::gpu;
  const DeviceScope scope;
  int count = 0;
  require_success(cudaGetDeviceCount(&count), "count the GPUs");
  std::vector<std::string> lines;
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp properties{};
    require_success(cudaGetDeviceProperties(&properties, i), "describe a GPU");
    lines.push_back(fmt::format("{}, sm_{}{}, {} MiB", static_cast<const char*>(properties.name),
                                properties.major, properties.minor, properties.totalGlobalMem >> 20));
  }
  return lines;
}
