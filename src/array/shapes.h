// The rules for the shapes of new arrays. Each function throws dyad::Error.
#pragma once

#include <dyad/any_calls.h>

#include "engine/shape_info_builder.h"

namespace dyad::detail {

// Gives the size of a contiguous array, and refuses a shape that no array can have.
size_t bytes_for(DType type, Extents extents);

struct ResultShape {
  Dims padded;  // It ends in the extents, so that ranks line up.
  size_t rank;
  Order order;

  [[nodiscard]] Extents extents() const { return std::span(padded).last(rank); }
};

// Gives the shape that the inputs broadcast to. It has Fortran order if some input does and none has C order.
ResultShape result_shape(std::span<const ArrayOrNumber> inputs,
                         const std::function<OperandName(size_t)>& name_of_input);

// Allocates where the options say, or else where a call on these inputs runs.
AnyArray allocate_result(DType type, Extents shape, Order order, std::span<const ArrayOrNumber> inputs,
                         const CallOptions& options);

}  // namespace dyad::detail
