// What a Java Handle owns, and the count of native memory by which Java decides to collect garbage.
#pragma once

#include <dyad/error.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

namespace dyad::jvm {

inline std::atomic<int64_t> live_bytes = 0;
inline std::atomic<int64_t> max_bytes = INT64_MAX;

// Counts some bytes for as long as it lives.
class Charge {
 public:
  explicit Charge(size_t bytes) : bytes_(static_cast<int64_t>(bytes)) {
    int64_t live = live_bytes;
    do {
      if (bytes_ > max_bytes - live) {
        throw Error(DYAD_OUT_OF_MEMORY, std::to_string(bytes) +
                                            " more bytes would pass dyad.maxMemory: " + std::to_string(live) +
                                            " of " + std::to_string(max_bytes) + " are in use");
      }
    } while (!live_bytes.compare_exchange_weak(live, live + bytes_));
  }
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { live_bytes -= bytes_; }

 private:
  int64_t bytes_;
};

class Resource {
 public:
  explicit Resource(size_t bytes = 0) : bookkeeping_(kLeastBytes + bytes) {}
  virtual ~Resource() = default;

 private:
  static constexpr size_t kLeastBytes = 1024;  // so that tiny arrays add up too

  Charge bookkeeping_;
};

template <class T>
struct Boxed final : Resource {
  explicit Boxed(T boxed, size_t bytes = 0) : Resource(bytes), value(std::move(boxed)) {}
  T value;
};

template <class T>
T* pointer_at(int64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): Java has no pointers
}

inline int64_t to_handle(std::unique_ptr<Resource> resource) {
  return reinterpret_cast<int64_t>(resource.release());
}

template <class T>
T* from_handle(int64_t handle) {
  return static_cast<T*>(pointer_at<Resource>(handle));
}

}  // namespace dyad::jvm
