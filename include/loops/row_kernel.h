// The form of every loop on the CPU: Dyad's vector kernels, and the loop around a caller's own OpType.
#pragma once

#include <ops/scalar_op.h>

namespace dyad::detail {

// How a RowKernel reads and writes. It has eight bytes, so that it is passed in a register.
struct alignas(8) RowMode {
  bool constant_x = false, constant_y = false;  // The input is one element, used throughout.
  bool stream_z = false;                        // z is 64-byte aligned and should bypass the caches.
  int16_t x_ahead = 0, y_ahead = 0;             // The loop prefetches this many cache lines ahead.
};

// Computes `count` adjacent elements of z.
using RowKernel = void (*)(const void* x, const void* y, void* z, size_t count, RowMode mode,
                           const Params& params);

template <class OpType, class X, class Y, class Z, class Extra>
void custom_row(const void* x, const void* y, void* z, size_t count, RowMode mode, const Params& params) {
  const auto* xs = static_cast<const Stored<X>*>(x);
  const auto* ys = static_cast<const Stored<Y>*>(y);
  const size_t x_stride = mode.constant_x ? 0 : 1;
  const size_t y_stride = mode.constant_y ? 0 : 1;
  auto* extra = static_cast<Extra*>(const_cast<void*>(params.user));
  const auto run = [&](size_t i, size_t x_index, size_t y_index) {
    static_cast<Z*>(z)[i] =
        static_cast<Z>(OpType::op(static_cast<X>(xs[x_index]), static_cast<Y>(ys[y_index]), extra));
  };
  // The dense case has a loop of its own, so that the caller's compiler can vectorise it.
  if (x_stride == 1 && y_stride == 1) {
    for (size_t i = 0; i < count; ++i) run(i, i, i);
  } else {
    for (size_t i = 0; i < count; ++i) run(i, i * x_stride, i * y_stride);
  }
}

}  // namespace dyad::detail
