#pragma once

#include <vector>

#include "view.h"

namespace dyad::python {

// Chooses the stream of a call on a GPU, and orders it with the streams of the arrays' producers. Those go
// before the call and then wait for it, so a producer may read, free or reuse its memory as after a call of
// its own.
class StreamOrder {
 public:
  explicit StreamOrder(std::optional<cudaStream_t> given) : given_(given) {}

  // Takes each array of the call that is on a GPU.
  void add(const View& view);

  [[nodiscard]] bool is_gpu() const { return is_gpu_; }
  [[nodiscard]] int ordinal() const { return ordinal_; }
  // Without a given stream, this is the first of the producers' that is not the legacy one, which no graph
  // can capture.
  [[nodiscard]] cudaStream_t stream() const;

  // These two go around the launch, and need no GIL. The second does nothing unless the first has run.
  void fork();
  void join();

 private:
  std::optional<cudaStream_t> given_;
  bool is_gpu_ = false;
  bool needs_waiting_ = false;
  bool has_forked_ = false;
  int ordinal_ = Device::kCurrent;
  const Library* latest_asked_ = nullptr;
  std::vector<cudaStream_t> producers_;  // This has each once.
};

}  // namespace dyad::python
