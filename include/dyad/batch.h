#pragma once

#include <dyad/detail/typed_calls.h>

namespace dyad {

// One op over many arrays of any sizes. It keeps an Array's elements alive, but not the caller's memory.
class Batch {
 public:
  explicit Batch(detail::OpNumber auto op, Extra extra = {})
      : any_(detail::id_of(op), std::move(extra.values)) {}

  // Adds z = op(x, y). Either operand may be a number.
  template <class X, class Y, detail::ArrayLike Z>
  requires detail::ArrayOperands<X, Y> Batch& add(const X& x, const Y& y, const Z& z) {
    any_.add(detail::argument_of(x), detail::argument_of(y), *detail::options_of(z).z);
    keep_alive(x);
    keep_alive(y);
    keep_alive(z);
    return *this;
  }

  // Checks every item, then gives the results of one call for each, in order. GPU arrays must have one
  // stream, unless one is given.
  void run() const { any_.run(std::nullopt); }
  void run(cudaStream_t stream) const { any_.run(stream); }

 private:
  template <class T>
  void keep_alive(const T& operand) {
    if constexpr (detail::ArrayLike<T>) storage_.push_back(detail::Access::storage(operand));
  }

  detail::AnyBatch any_;
  std::vector<std::shared_ptr<void>> storage_;
};

}  // namespace dyad
