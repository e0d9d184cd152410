// A pairwise call as an interface hands it over, before any check.
#pragma once

#include <dyad/dyad.h>
#include <ops/catalogue.h>

namespace dyad::detail {

struct GivenExtras {
  // The legacy interface gives a bare pointer, and promises that it leads to as many as the op takes.
  static constexpr int kAsManyAsNeeded = 1 << 30;

  const void* values = nullptr;
  int count = 0;
  DType type = DType::Float64;
};

// Each array has x, y and z in that order.
struct Request {
  const void* data[3];
  const int64_t* shape_info[3];
  GivenExtras extras;
  DType stated[3];  // These are the types that the caller's template names, or None.
};

// A call on `length` elements at fixed strides, which count elements.
struct StridedRequest {
  const void* data[3];
  int64_t stride[3];
  int64_t length;
  GivenExtras extras;
  DType type[3];
};

// This is how libnd4j describes an array's sub-arrays, or TADs: the shape info of one, and where each starts,
// in elements.
struct TadBuffers {
  const int64_t* shape_info;
  const int64_t* offsets;
};

enum class TadForm : uint8_t {
  Scalars,    // z's TAD i = op(x's TAD i, y[i]). A null shape info for y means that it is contiguous.
  Broadcast,  // z's TAD i = op(x's TAD i, y)
  Inverse,    // z's TAD i = op(x, y's TAD i)
};

struct TadRequest {
  Request arrays;
  TadForm form;
  const int* dimension;
  int dimension_length;
  TadBuffers input, z;  // Where the first are null, `dimension` serves. Where the second are, the first do.
};

// The elements [start, stop) of z, counted in C order.
struct Range {
  uint64_t start, stop;
};

// In the C interface, the shape infos name the types.
inline Request request_of(const dyad_operands& operands, GivenExtras extras = {}) {
  return {.data = {operands.x, operands.y, operands.z},
          .shape_info = {operands.x_shape_info, operands.y_shape_info, operands.z_shape_info},
          .extras = extras,
          .stated = {DType::None, DType::None, DType::None}};
}

// The engine takes an op's only operand as both x and y.
inline Request request_of(const Op& op, dyad_operands operands, GivenExtras extras) {
  if (op.arity == 1) {
    operands.y = operands.x;
    operands.y_shape_info = operands.x_shape_info;
  }
  return request_of(operands, extras);
}

}  // namespace dyad::detail
