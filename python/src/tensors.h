// Reads and makes PyTorch's tensors with no Python frame, through DLPack's C interface. What these functions
// decline, _torch.py does or refuses.
#pragma once

#include <utility>

#include "view.h"

namespace dyad::python {

// While one lives, this thread runs no code that could start one of PyTorch's tracers. So those are looked
// for once, and not for each tensor.
class SteadyModes {
 public:
  SteadyModes() : outer_(std::exchange(state_, State::Unchecked)) {}
  SteadyModes(const SteadyModes&) = delete;
  SteadyModes& operator=(const SteadyModes&) = delete;
  ~SteadyModes() { state_ = outer_; }

  static bool are_usual();

 private:
  enum class State { Changing, Unchecked, Usual };

  static inline thread_local State state_ = State::Changing;

  State outer_;
};

// Whether the tensor is no more than its elements: it needs no gradient, is not negated lazily, and is not
// being traced.
bool is_plain_tensor(nb::handle tensor);
// Gives false, and leaves the view empty, if PyTorch has no such interface or the tensor has no memory.
bool read_plain_tensor(nb::handle tensor, nb::handle name, std::optional<View>& view);

// Gives the origin and the keeper of a dyad.Array that views the tensor.
std::pair<nb::object, nb::object> hold_tensor(nb::handle tensor);
// Takes such a keeper, and throws a ValueError if PyTorch has since moved or shrunk the memory.
void require_unmoved(nb::handle keeper, nb::handle name);

// Gives a tensor on the device of `like`, or nothing. One of the same shape has its order of axes, such as
// channels last, and any other has `order`.
nb::object new_tensor(nb::handle like, const AnyArray& elements_of_like, DType type, Extents shape,
                      Order order);

// Call this before the others. _core.pyi describes the fields.
void connect_torch(const nb::kwargs& fields);

void bind_tensors(nb::module_& module);

}  // namespace dyad::python
