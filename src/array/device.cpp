#include <dyad/device.h>

#include "array/owned_stream.h"
#include "array/placement.h"
#include "cuda/execute.h"

namespace dyad::inline DYAD_ABI {

void Device::synchronize() const {
  if (!is_gpu()) return;
  // The null handle would also wait for other streams, and collect their faults.
  detail::Placement::run_on(*this, [](cudaStream_t stream) {
    detail::gpu::synchronize(stream == nullptr ? detail::gpu::legacy_stream() : stream);
  });
}

Stream::Stream(int ordinal)
    : owned_(std::make_shared<const detail::OwnedStream>(ordinal)), device_(owned_->device()) {}

}  // namespace dyad::inline DYAD_ABI
