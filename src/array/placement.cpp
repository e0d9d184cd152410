#include "array/placement.h"

#include <fmt/format.h>

#include <algorithm>

#include "array/owned_stream.h"
#include "engine/errors.h"

namespace dyad::detail {

void Placement::note_gpu(Device device, std::vector<Device>& gpus) {
  const auto is_same = [&](Device other) {
    return other == device && OwnedStream::anchor_of(other) == OwnedStream::anchor_of(device);
  };
  if (device.is_gpu() && std::ranges::none_of(gpus, is_same)) gpus.push_back(device);
}

Device Placement::device(std::optional<cudaStream_t> chosen) const {
  if (gpus_.empty()) return Device::cpu();
  const Device first = gpus_.front();
  int ordinal = Device::kCurrent;
  for (const Device device : gpus_) {
    if (ordinal == Device::kCurrent) ordinal = device.ordinal();
    if (device.ordinal() != Device::kCurrent && device.ordinal() != ordinal)
      refuse(fmt::format("the arrays are on GPUs {} and {}; copy them to one with to()", ordinal,
                         device.ordinal()));
    // Dyad does not add events to a caller's streams, which may be capturing a graph or already be destroyed.
    if (!chosen && device.stream() != first.stream() && !OwnedStream::owns(device))
      refuse("the arrays belong to different streams; order those streams, and pass the one to use");
  }
  auto* const stream = chosen.value_or(first.stream());
  for (const Device device : gpus_) {
    if (device.stream() == stream && OwnedStream::owns(device)) return device;
  }
  return Device::gpu(stream, ordinal);
}

std::vector<cudaStream_t> Placement::other_owned_streams(Device target) const {
  std::vector<cudaStream_t> streams;
  for (const Device device : gpus_) {
    if (OwnedStream::owns(device) && device.stream() != target.stream()) streams.push_back(device.stream());
    // A graph cannot wait for work outside it.
    if (const auto anchor = OwnedStream::anchor_of(device); anchor && !gpu::is_capturing(target.stream()))
      streams.push_back(gpu::anchor_stream(*anchor));
  }
  return streams;
}

}  // namespace dyad::detail
