#include <dyad/device.h>

#include "array/owned_stream.h"
#include "cuda/device_scope.h"
#include "cuda/execute.h"

namespace dyad::inline DYAD_ABI {

void Device::synchronize() const {
  if (!is_gpu()) return;
  const detail::gpu::DeviceScope scope(ordinal());
  detail::gpu::synchronize(stream());
}

Stream::Stream(int ordinal)
    : owned_(std::make_shared<const detail::OwnedStream>(ordinal)), device_(owned_->device()) {}

}  // namespace dyad::inline DYAD_ABI
