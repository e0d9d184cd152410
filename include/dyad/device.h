// Where arrays live, and the streams that order the work on a GPU.
#pragma once

#include <dyad/error.h>
#include <loops/cuda/stream_type.h>

#include <memory>
#include <string>
#include <vector>

namespace dyad::inline DYAD_ABI {

namespace detail {
class OwnedStream;
}

// Where an array's elements are. For a GPU, it also holds the stream that work on the array goes to.
class Device {
 public:
  // This ordinal stands for the GPU that is current when a call is made.
  static constexpr int kCurrent = -1;

  static constexpr Device cpu() { return {false, nullptr, kCurrent, nullptr}; }
  // The stream stays the caller's. Once it is destroyed, the arrays on it can only be dropped.
  static constexpr Device gpu(cudaStream_t stream = nullptr, int ordinal = kCurrent) {
    return {true, stream, ordinal, nullptr};
  }

  [[nodiscard]] constexpr bool is_gpu() const { return is_gpu_; }
  [[nodiscard]] constexpr cudaStream_t stream() const { return stream_; }
  [[nodiscard]] constexpr int ordinal() const { return ordinal_; }
  constexpr bool operator==(const Device& other) const {
    return is_gpu_ == other.is_gpu_ && ordinal_ == other.ordinal_ && stream_ == other.stream_ &&
           owned_ == other.owned_;
  }

  // Waits for the stream's work.
  DYAD_EXPORT void synchronize() const;
  // Makes the stream's later work wait for what another stream of this GPU has queued so far. A graph cannot
  // wait for work outside it, so if only this stream is being captured, it does nothing and returns false.
  [[nodiscard]] DYAD_EXPORT bool wait_for(cudaStream_t earlier) const;
  // Gives the ordinal that kCurrent now stands for.
  DYAD_EXPORT static int current_gpu();

 private:
  friend detail::OwnedStream;

  constexpr Device(bool is_gpu, cudaStream_t stream, int ordinal, const detail::OwnedStream* owned)
      : is_gpu_(is_gpu), ordinal_(ordinal), stream_(stream), owned_(owned) {}

  bool is_gpu_;
  signed char anchor_ =
      -1;  // An array on cudaStreamPerThread has one, which orders its uses on several threads.
  int ordinal_;
  cudaStream_t stream_;
  const detail::OwnedStream* owned_;
};

// A stream that Dyad owns. It lasts as long as any copy of this object or any array on it. A call on arrays
// of several such streams orders them with events.
class Stream {
 public:
  DYAD_EXPORT explicit Stream(int ordinal = 0);

  // There is no move, which would leave an object with no stream.
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;

  [[nodiscard]] Device device() const { return device_; }

 private:
  std::shared_ptr<const detail::OwnedStream> owned_;
  Device device_;
};

// Gives a line for each GPU, or throws an Error that says why there is none.
DYAD_EXPORT std::vector<std::string> describe_gpus();

}  // namespace dyad::inline DYAD_ABI
