#pragma once

#include <dyad/device.h>

#include <atomic>
#include <optional>

#include "cuda/streams.h"

namespace dyad::detail {

// The stream behind a dyad::Stream. The arrays on it share it, so that it outlives them.
class OwnedStream : public std::enable_shared_from_this<OwnedStream> {
 public:
  explicit OwnedStream(int ordinal) : ordinal_(ordinal), stream_(gpu::create_stream(ordinal)) {}
  OwnedStream(const OwnedStream&) = delete;
  OwnedStream& operator=(const OwnedStream&) = delete;
  ~OwnedStream() { gpu::destroy_stream(stream_); }

  [[nodiscard]] Device device() const { return {true, stream_.handle, ordinal_, this}; }

  static bool owns(Device device) { return device.owned_ != nullptr; }
  // Returns null for the CPU, and for a caller's stream.
  static std::shared_ptr<const OwnedStream> of(Device device) {
    return owns(device) ? device.owned_->shared_from_this() : nullptr;
  }

  // Gives the device for a new array. On cudaStreamPerThread, that has this thread's anchor; see
  // cuda/streams.h.
  static Device anchored(Device device) {
    if (device.stream() != gpu::per_thread_stream()) return device;
    static std::atomic<unsigned> threads = 0;
    thread_local const auto anchor = static_cast<signed char>(threads++ % gpu::kAnchors);
    device.anchor_ = anchor;
    return device;
  }
  static std::optional<int> anchor_of(Device device) {
    return device.anchor_ < 0 ? std::nullopt : std::optional<int>(device.anchor_);
  }

 private:
  int ordinal_;
  gpu::CreatedStream stream_;
};

}  // namespace dyad::detail
