#pragma once

#include <dyad/detail/typed_calls.h>

namespace dyad::inline DYAD_ABI {

// One op over many arrays of any sizes. It keeps an Array's elements alive, but not the caller's memory.
class Batch {
 public:
  explicit Batch(detail::OpNumber auto op, const Extra& extra = {}) : any_(detail::id_of(op), extra.values) {}

  // Adds z = op(x, y). Either operand may be a number.
  template <class X, class Y, detail::ArrayLike Z>
    requires detail::ArrayOperands<X, Y>
  Batch& add(const X& x, const Y& y, const Z& z) {
    any_.add(detail::argument_of(x), detail::argument_of(y), detail::output_of(z));
    return *this;
  }

  // Checks every item, then gives the results of one call for each, in order. GPU arrays must have one
  // stream, unless one is given.
  void run() const { any_.run(std::nullopt); }
  void run(cudaStream_t stream) const { any_.run(stream); }

 private:
  AnyBatch any_;
};

}  // namespace dyad::inline DYAD_ABI
