// Copies arrays between types, layouts and devices.
#include <dyad/any_calls.h>

#include "array/owned_stream.h"
#include "array/placement.h"
#include "cuda/memory.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

// Whether one call can reach the memory of both.
bool share_memory(Device a, Device b) {
  const bool is_one_gpu =
      a.ordinal() == b.ordinal() || a.ordinal() == Device::kCurrent || b.ordinal() == Device::kCurrent;
  return a.is_gpu() == b.is_gpu() && is_one_gpu;
}

void copy_within_memory(const AnyArray& from, const AnyArray& to) {
  // A call orders only Dyad's own streams, so a caller's other stream is waited for.
  const bool must_wait = from.device().stream() != to.device().stream() && !OwnedStream::owns(from.device());
  if (must_wait) from.device().synchronize();
  apply(OpId::CopyPws, from, from, to, {.stream = to.device().stream()});
  if (must_wait) to.device().synchronize();  // The source may be freed after this returns.
}

}  // namespace

void AnyArray::assign(const ArrayOrNumber& source) const {
  if (source.array == nullptr) return apply(OpId::CopyPws, *this, source, *this, {});
  const AnyArray& from = *source.array;
  if (share_memory(from.device(), device_)) return copy_within_memory(from, *this);
  // A kernel takes one element on the host by value.
  if (from.size() == 1 && !from.device().is_gpu()) return apply(OpId::CopyPws, from, from, *this, {});
  copy_within_memory(from.copy(from.type(), device_), *this);
}

AnyArray AnyArray::copy(DType type, Device device) const {
  // Going through the host needs no peer access.
  if (device_.is_gpu() && device.is_gpu() && !share_memory(device_, device))
    return copy(type, Device::cpu()).copy(type, device);
  const AnyArray result = empty(type, shape(), device);
  if (share_memory(device_, device)) {
    copy_within_memory(*this, result);
  } else {
    const AnyArray ready = contiguous(type, device_);
    Placement::run_on(device.is_gpu() ? result.device() : ready.device(), [&](cudaStream_t stream) {
      gpu::copy_bytes(result.data(), ready.data(), static_cast<size_t>(size_) * size_of(type), stream);
    });
  }
  return result;
}

AnyArray AnyArray::contiguous(DType type, Device device) const {
  return is_contiguous_ && type == type_ && device == device_ ? *this : copy(type, device);
}

}  // namespace dyad::inline DYAD_ABI
