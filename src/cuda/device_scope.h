#pragma once

#include <dyad/device.h>

#include <optional>

struct CUctx_st;

namespace dyad::detail::gpu {

// Surrounds every use of CUDA. It makes a GPU current on this thread, and holds up the process's exit, which
// would otherwise take the CUDA runtime apart under another thread's call.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal = Device::kCurrent);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  [[maybe_unused]] std::optional<CUctx_st*> previous_;  // the context to go back to, which may be null
};

// This is for destructors. If the GPU has failed or the process is exiting, there is nothing left to release.
template <class Release>
void release_on(int ordinal, Release release) noexcept {
  try {
    const DeviceScope scope(ordinal);
    release();
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace dyad::detail::gpu
