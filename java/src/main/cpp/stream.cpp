#include "stream.h"

#include "cuda/memory.h"

#if DYAD_HAS_CUDA

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "cuda/runtime.h"

namespace dyad::jvm {
namespace {

using detail::gpu::require_success;

std::atomic<int> open_scopes = 0;
std::atomic<bool> is_exiting = false;

// The JVM has stopped by now, so no thread starts another call. The deadline is for one that waits on a GPU.
void await_calls() {
  using namespace std::chrono_literals;
  is_exiting = true;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (open_scopes > 0 && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(1ms);
}

// Returns the device that was current.
int enter(int device) {
  if (is_exiting) throw Error(DYAD_DEVICE_ERROR, "the process is exiting");
  int current = 0;
  require_success(cudaGetDevice(&current), "find the current device");
  if (device != DeviceScope::kCurrent) require_success(cudaSetDevice(device), "select the device");
  // Exit handlers run last to first, and CUDA has registered its own by now.
  [[maybe_unused]] static const int registered = std::atexit(await_calls);
  return current;
}

}  // namespace

DeviceScope::DeviceScope(int device) {
  ++open_scopes;
  try {
    const int current = enter(device);
    if (device != kCurrent && device != current) previous_ = current;
  } catch (...) {
    --open_scopes;
    throw;
  }
}

DeviceScope::~DeviceScope() {
  if (previous_ != kCurrent) cudaSetDevice(previous_);
  --open_scopes;
}

Stream::Stream(int device) : device_(device) {
  const DeviceScope any_device(DeviceScope::kCurrent);
  int count = 0;
  require_success(cudaGetDeviceCount(&count), "count the GPUs");
  if (device < 0 || device >= count) {
    throw Error(DYAD_BAD_ARGUMENT, "there is no GPU " + std::to_string(device) + "; the GPUs are 0 to " +
                                       std::to_string(count - 1));
  }
  const DeviceScope scope(device);
  require_success(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "create a stream");
}

// CUDA finishes the queued work first, without making this thread wait.
Stream::~Stream() {
  release_on(device_, [this] { cudaStreamDestroy(stream_); });
}

void Stream::follow(const Stream& other) const {
  cudaEvent_t event = nullptr;
  require_success(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "order two streams");
  const std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> owner(event, cudaEventDestroy);
  require_success(cudaEventRecord(event, other.stream_), "order two streams");
  require_success(cudaStreamWaitEvent(stream_, event, 0), "order two streams");
}

}  // namespace dyad::jvm

#else

namespace dyad::jvm {

// The engine's refusal says how to get CUDA, and no stream ever exists.
Stream::Stream(int device) : device_(device) { detail::describe_gpus(); }
Stream::~Stream() = default;
void Stream::follow(const Stream& /*other*/) const {}

DeviceScope::DeviceScope(int /*device*/) { static_cast<void>(previous_); }
DeviceScope::~DeviceScope() = default;

}  // namespace dyad::jvm

#endif
