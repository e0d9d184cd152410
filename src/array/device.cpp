#include <dyad/device.h>

#include "array/owned_stream.h"
#include "array/placement.h"
#include "cuda/execute.h"
#include "cuda/runtime.h"
#include "engine/errors.h"

namespace dyad::inline DYAD_ABI {

void Device::synchronize() const {
  if (!is_gpu()) return;
  // The null handle would also wait for other streams, and collect their faults.
  detail::Placement::run_on(*this, [](cudaStream_t stream) {
    detail::gpu::synchronize(stream == nullptr ? detail::gpu::legacy_stream() : stream);
  });
}

bool Device::wait_for(cudaStream_t earlier) const {
  if (!is_gpu()) detail::refuse("only a GPU has a stream that can wait for another");
  const detail::gpu::DeviceScope scope(ordinal());
  // No graph can capture the legacy stream, and during a capture it is an error to ask.
  const auto is_captured = [](cudaStream_t each) {
    return each != nullptr && each != detail::gpu::legacy_stream() && detail::gpu::is_capturing(each);
  };
  if (is_captured(stream()) && !is_captured(earlier)) return false;
  detail::gpu::order_streams(earlier, stream());
  return true;
}

int Device::current_gpu() {
  const detail::gpu::DeviceScope scope;
  return detail::gpu::current_device();
}

Stream::Stream(int ordinal)
    : owned_(std::make_shared<const detail::OwnedStream>(ordinal)), device_(owned_->device()) {}

}  // namespace dyad::inline DYAD_ABI
