// The rules for the shapes of new arrays. Each function throws dyad::Error.
#pragma once

#include <dyad/any_calls.h>

#include "engine/shape_info_builder.h"

namespace dyad::detail {

// Gives the size of a contiguous array, and refuses a shape that no array can have.
size_t bytes_for(DType type, Extents extents);

// Whether an input of the first shape broadcasts to the second, by NumPy's rules.
bool broadcasts(Extents input, Extents z);

// The shape that some inputs broadcast to.
class ResultShape {
 public:
  ResultShape() { padded_.fill(1); }

  // Gives -1, or else the number of an earlier input that this one does not broadcast with.
  [[nodiscard]] int add(Extents extents, Extents strides, size_t number);

  [[nodiscard]] Extents extents() const { return std::span(padded_).last(rank_); }
  // It is Fortran's if some input has that order and none has C's.
  [[nodiscard]] Order order() const {
    return has_fortran_order_ && !has_c_order_ ? Order::Fortran : Order::C;
  }

 private:
  Dims padded_;  // It ends in the extents, so that ranks line up.
  std::array<uint16_t, kMaxRank> source_{};
  size_t rank_ = 0;
  bool has_c_order_ = false, has_fortran_order_ = false;
};

ResultShape result_shape(std::span<const ArrayOrNumber> inputs,
                         const std::function<OperandName(size_t)>& name_of_input);

// Allocates where the options say, or else where a call on these inputs runs.
AnyArray allocate_result(DType type, Extents shape, Order order, std::span<const ArrayOrNumber> inputs,
                         const CallOptions& options);

}  // namespace dyad::detail
