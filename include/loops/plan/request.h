// A pairwise call as an interface hands it over, before any check.
#pragma once

#include <dyad/dyad.h>
#include <ops/dtype.h>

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

}  // namespace dyad::detail
