#include "stream_order.h"

#include <algorithm>
#include <utility>

namespace dyad::python {

void StreamOrder::add(const View& view) {
  is_gpu_ = true;
  needs_waiting_ = needs_waiting_ || (view.needs_waiting && !given_);
  if (ordinal_ == Device::kCurrent) ordinal_ = view.array.device().ordinal();
  if (view.library != nullptr && !view.library->current_stream.is_none()) {
    // A library has one current stream for all of its arrays on a GPU, and a call has one GPU.
    if (std::exchange(latest_asked_, view.library) == view.library) return;
  }
  auto* const own = view.current_stream();
  if (std::ranges::find(producers_, own) == producers_.end()) producers_.push_back(own);
}

cudaStream_t StreamOrder::stream() const {
  if (given_) return *given_;
  const auto found = std::ranges::find_if(producers_, [](cudaStream_t own) { return own != nullptr; });
  return found == producers_.end() ? nullptr : *found;
}

void StreamOrder::fork() {
  given_ = stream();
  const Device device = Device::gpu(*given_, ordinal_);
  // Waiting for a stream that is capturing joins its graph, which must not wait for the default stream. So
  // that one comes last.
  std::partition(producers_.begin(), producers_.end(), [](cudaStream_t own) { return own != nullptr; });
  // What is left are the streams that must be joined again.
  std::erase_if(producers_,
                [&](cudaStream_t own) { return own == device.stream() || !device.wait_for(own); });
  has_forked_ = true;
}

void StreamOrder::join() {
  if (!std::exchange(has_forked_, false)) return;
  for (cudaStream_t own : producers_) static_cast<void>(Device::gpu(own, ordinal_).wait_for(stream()));
  if (needs_waiting_) Device::gpu(stream(), ordinal_).synchronize();
}

}  // namespace dyad::python
