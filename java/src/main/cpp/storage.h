// The memory that an array and its views share.
#pragma once

#include <optional>

#include "core/host_memory.h"
#include "cuda/memory.h"
#include "resource.h"
#include "stream.h"

namespace dyad::jvm {

// Null stands for the host.
using Place = std::shared_ptr<const Stream>;

class Storage {
 public:
  Storage(size_t bytes, Place place) : Storage(std::move(place)) {
    if (place_ == nullptr) {
      on_host_ = detail::allocate_on_host(bytes);
    } else {
      const DeviceScope scope(place_->device());
      on_gpu_ = detail::gpu_allocate(bytes, place_->get());
    }
    charge_.emplace(bytes);
  }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  ~Storage() {
    if (on_gpu_ != nullptr)
      release_on(place_->device(), [this] { detail::gpu_release(on_gpu_, place_->get()); });
  }

  [[nodiscard]] char* data() const {
    return static_cast<char*>(place_ == nullptr ? on_host_.get() : on_gpu_);
  }
  [[nodiscard]] const Place& place() const { return place_; }

 private:
  // Once this has run, the destructor frees the memory if the charge is refused.
  explicit Storage(Place place) : place_(std::move(place)) {}

  Place place_;
  detail::HostMemory on_host_;
  void* on_gpu_ = nullptr;
  std::optional<Charge> charge_;  // not for a request that fails, which may be huge
};

}  // namespace dyad::jvm
