#pragma once

#include <dyad/device.h>

#include <optional>

namespace dyad::detail::gpu {

// Names a CUDA context. Unlike a context's handle, an id is never reused.
enum class ContextId : unsigned long long {};

bool is_current(ContextId context);

// Surrounds every use of CUDA. It makes a GPU current on this thread, and holds up the process's exit, which
// would otherwise take the CUDA runtime apart under another thread's call.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal = Device::kCurrent);
  // Makes the context current, unless it has been destroyed.
  explicit DeviceScope(ContextId context);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  // Counts the open scopes. As a member, it also closes a scope whose constructor throws.
  struct Open {
    Open();
    ~Open();
  } open_;
  [[maybe_unused]] std::optional<CUctx_st*> previous_;  // the context to go back to, which may be null
};

// Calls release() in the context that made a resource, or if_destroyed() if that context is gone. This is for
// destructors: if the GPU has failed or the process is exiting, there is nothing left to release.
template <class Release, class IfDestroyed>
void release_in(ContextId context, Release release, IfDestroyed if_destroyed) noexcept {
  try {
    const DeviceScope scope(context);
    is_current(context) ? release() : if_destroyed();
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace dyad::detail::gpu
