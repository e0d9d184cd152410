// The rules for the shapes of arrays that an interface owns. Each function throws dyad::Error.
#pragma once

#include <dyad/detail/shape_info_builder.h>

namespace dyad::detail {

// Its data is left null. `name` is for the message.
DYAD_EXPORT ArrayRef read_array(const int64_t* shape_info, DType stated, const char* name);

void require_rank(int64_t rank);

// The size of a contiguous array.
DYAD_EXPORT size_t bytes_for(DType type, std::span<const int64_t> extents);

// Refuses a rank or a size that no array can have. Null strides mean C order.
ShapeInfo checked_shape_info(DType type, std::span<const int64_t> extents, const int64_t* strides = nullptr);

// A contiguous array of the shape that the inputs broadcast to. It has Fortran order if some input does and
// none has C order.
DYAD_EXPORT ShapeInfo result_shape_info(DType type, std::span<const int64_t* const> inputs);

}  // namespace dyad::detail
