#include "devices.h"

#include "api/dispatch.h"
#include "cuda/memory.h"
#include "progress.h"

namespace dyad::cli {
namespace {

std::shared_ptr<void> allocate_like(const HostArray& array) {
  return {detail::gpu_allocate(array.bytes(), nullptr),
          [](void* data) { detail::gpu_release(data, nullptr); }};
}

std::shared_ptr<void> upload(const HostArray& array) {
  auto data = allocate_like(array);
  detail::gpu_copy(data.get(), array.data(), array.bytes(), nullptr);
  return data;
}

}  // namespace

void execute(Device device, const detail::NamedOp& op, const HostArray& x, const HostArray& y, HostArray& z,
             std::span<const double> extras) {
  const Progress progress(std::string("computing ") + op.name);
  const auto run = [&](const void* xs, const void* ys, const void* zs) {
    dispatch_op(device, op.op.id, {xs, x.shape_info().data()}, {ys, y.shape_info().data()},
                {zs, z.shape_info().data()}, extras);
  };
  if (!device.is_gpu()) return run(x.data(), y.data(), z.data());
  const auto xs = upload(x);
  const auto ys = upload(y);
  const auto zs = allocate_like(z);
  run(xs.get(), ys.get(), zs.get());
  detail::gpu_copy(z.data(), zs.get(), z.bytes(), nullptr);
}

}  // namespace dyad::cli
