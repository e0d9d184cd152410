#include "cli/devices.h"

#include <dyad/dyad.h>
#include <fmt/core.h>

#include <stdexcept>

#if DYAD_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace dyad::cli {
namespace {

void require_ok(int status) {
  if (status != DYAD_OK) throw std::runtime_error(dyad_last_error());
}

// Calls dyad_exec or dyad_cuda_exec, which differ by a last argument.
template <class Function, class... Stream>
void call(Function function, const detail::NamedOp& op, const std::array<const HostArray*, 3>& arrays,
          const std::array<void*, 3>& data, std::span<const double> extras, Stream... stream) {
  require_ok(function(static_cast<int>(op.op.family), op.number, data[0], arrays[0]->shape_info().data(),
                      data[1], arrays[1]->shape_info().data(), data[2], arrays[2]->shape_info().data(),
                      extras.data(), static_cast<int>(extras.size()), stream...));
}

#if DYAD_HAS_CUDA
void require_cuda(cudaError_t error, std::string_view action) {
  if (error != cudaSuccess)
    throw std::runtime_error(fmt::format("CUDA failed to {}: {}", action, cudaGetErrorString(error)));
}

std::shared_ptr<void> allocate_like(const HostArray& array) {
  void* data = nullptr;
  require_cuda(cudaMalloc(&data, array.bytes()), fmt::format("allocate {} bytes", array.bytes()));
  return {data, cudaFree};
}

std::shared_ptr<void> upload(const HostArray& array) {
  auto data = allocate_like(array);
  require_cuda(cudaMemcpy(data.get(), array.data(), array.bytes(), cudaMemcpyHostToDevice), "copy an input");
  return data;
}
#endif

}  // namespace

void execute(Device device, const detail::NamedOp& op, const HostArray& x, const HostArray& y, HostArray& z,
             std::span<const double> extras) {
  if (device == Device::Cpu) return call(dyad_exec, op, {&x, &y, &z}, {x.data(), y.data(), z.data()}, extras);
  require_ok(dyad_cuda_synchronize(nullptr));  // says so if the build or the machine has no GPU
#if DYAD_HAS_CUDA
  const auto xs = upload(x);
  const auto ys = upload(y);
  const auto zs = allocate_like(z);
  call(dyad_cuda_exec, op, {&x, &y, &z}, {xs.get(), ys.get(), zs.get()}, extras, nullptr);
  require_cuda(cudaMemcpy(z.data(), zs.get(), z.bytes(), cudaMemcpyDeviceToHost), "fetch the result");
#endif
}

std::vector<std::string> describe_gpus() {
  if (dyad_cuda_synchronize(nullptr) != DYAD_OK) return {fmt::format("none ({})", dyad_last_error())};
  std::vector<std::string> lines;
#if DYAD_HAS_CUDA
  int count = 0;
  require_cuda(cudaGetDeviceCount(&count), "count the GPUs");
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp gpu{};
    require_cuda(cudaGetDeviceProperties(&gpu, i), "describe a GPU");
    lines.push_back(fmt::format("{}, sm_{}{}, {} MiB", static_cast<const char*>(gpu.name), gpu.major,
                                gpu.minor, gpu.totalGlobalMem >> 20));
  }
#endif
  return lines;
}

}  // namespace dyad::cli
