// The compiled part of Array and Device: allocating, copying and waiting.
#include <dyad/detail/calls.h>

#include "api/dispatch.h"
#include "core/host_memory.h"
#include "core/shapes.h"
#include "cuda/memory.h"

namespace dyad {

void Device::synchronize() const {
  if (is_gpu()) detail::throw_unless_ok(dyad_cuda_synchronize(stream()));
}

namespace detail {
namespace {

void copy_elements(const AnyView& from, const AnyView& to) {
  run_op(OpId::CopyPws, {&from}, {&from}, {.z = &to, .stream = to.device.stream()});
}

}  // namespace

AnyArray allocate_array(const ShapeInfo& info, Device device) {
  const DType type = type_of(info);
  const size_t bytes = bytes_for(type, extents_of(info));
  std::shared_ptr<void> storage;
  if (device.is_gpu()) {
    storage.reset(gpu_allocate(bytes, device.stream()),
                  [device](void* data) { gpu_release(data, device.stream()); });
  } else {
    storage = allocate_on_host(bytes);
  }
  return {{storage.get(), type, info.data(), device}, storage};
}

AnyArray allocate_array(DType type, Extents shape, Device device) {
  return allocate_array(checked_shape_info(type, shape), device);
}

void fill(const AnyView& view, const void* element) {
  copy_elements({element, view.type(), Extents(), Device::cpu()}, view);
}

AnyArray copy_array(const AnyView& from, DType type, Device device) {
  AnyArray copy = allocate_array(type, from.shape(), device);
  if (from.device.is_gpu() == device.is_gpu()) {
    if (from.device.stream() != device.stream()) from.device.synchronize();
    copy_elements(from, copy.view);
    if (from.device.stream() != device.stream()) device.synchronize();  // before the source may be freed
    return copy;
  }
  const bool is_ready = from.info == copy.view.info;
  const AnyArray ready = is_ready ? AnyArray{from, nullptr} : copy_array(from, type, from.device);
  gpu_copy(copy.view.data, ready.view.data, bytes_for(type, from.shape()),
           (device.is_gpu() ? device : from.device).stream());
  return copy;
}

}  // namespace detail
}  // namespace dyad
