// Chooses the device that a call on arrays runs on, and orders the call with their streams.
#pragma once

#include <dyad/any_array.h>

#include <optional>

#include "cuda/device_scope.h"
#include "cuda/streams.h"

namespace dyad::detail {

class Placement {
 public:
  Placement() = default;
  explicit Placement(std::vector<Device> gpus) : gpus_(std::move(gpus)) {}

  // The first array on a GPU decides, so z comes first. Null stands for a number.
  void add(const AnyArray* array) {
    if (array != nullptr && array->device().is_gpu()) note_gpu(array->device(), gpus_);
  }

  // Adds a device to a list that has each GPU device once.
  static void note_gpu(Device device, std::vector<Device>& gpus);

  // Throws a dyad::Error if the arrays cannot be in one call.
  [[nodiscard]] Device device(std::optional<cudaStream_t> chosen) const;

  // Calls work(stream) on one GPU device.
  template <class Work>
  static void run_on(Device gpu, Work work) {
    Placement({gpu}).run(std::nullopt, [] {}, work);
  }

  // Calls on_cpu() or on_gpu(stream).
  template <class OnCpu, class OnGpu>
  void run(std::optional<cudaStream_t> chosen, OnCpu on_cpu, OnGpu on_gpu) const {
    if (gpus_.empty()) return on_cpu();
    const Device target = device(chosen);
    const gpu::DeviceScope scope(target.ordinal());
    // An array is freed in the order of its own stream, so that stream goes before the call, and then waits
    // for it.
    const std::vector<cudaStream_t> others = other_owned_streams(target);
    for (cudaStream_t other : others) gpu::order_streams(other, target.stream());
    const auto rejoin = [&] {
      for (cudaStream_t other : others) gpu::order_streams(target.stream(), other);
    };
    try {
      on_gpu(target.stream());
    } catch (...) {
      rejoin();  // A batch may have launched some of its items.
      throw;
    }
    rejoin();
  }

 private:
  [[nodiscard]] std::vector<cudaStream_t> other_owned_streams(Device target) const;

  std::vector<Device> gpus_;
};

}  // namespace dyad::detail
