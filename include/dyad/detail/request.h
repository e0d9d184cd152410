// A call as an interface hands it to the core, before any check.
#pragma once

#include <dyad/detail/typing.h>
#include <dyad/dyad.h>
#include <ops/params.h>

namespace dyad::detail {

// The extra_count of the legacy interface, whose extras are a bare pointer.
inline constexpr int kAsManyAsNeeded = 1 << 30;

// Of a fused call.
inline constexpr int kMaxInputs = DYAD_MAX_INPUTS, kMaxSteps = DYAD_MAX_STEPS;

struct Request {
  int family, op_num;
  const void* data[3];  // x, y, z
  const int64_t* shape_info[3];
  const void* extra;
  int extra_count;
  DType extra_type;
  DType stated[3];  // the types that the caller's template names, or None
};

// As the C interface takes it: the shape infos name the types, and the extras are doubles.
inline Request untyped_request(int family, int op_num, const dyad_operands& operands,
                               const double* extra = nullptr, int extra_count = 0) {
  return {family,
          op_num,
          {operands.x, operands.y, operands.z},
          {operands.x_shape_info, operands.y_shape_info, operands.z_shape_info},
          extra,
          extra_count,
          DType::Float64,
          {DType::None, DType::None, DType::None}};
}

// How a RowKernel reads and writes. It fits one register.
struct alignas(8) RowMode {
  bool constant_x = false, constant_y = false;  // one element, used throughout
  bool stream_z = false;                        // z is 64-byte aligned and should bypass the caches
  int16_t x_ahead = 0, y_ahead = 0;             // how many cache lines ahead to prefetch
};

// Computes `count` adjacent elements of z on the CPU.
using RowKernel = void (*)(const void* x, const void* y, void* z, size_t count, RowMode mode,
                           const Params& params);

}  // namespace dyad::detail
