// The loop over many short rows, for ops so cheap that a call and a padded tail for each row would cost more
// than its elements do.
#pragma once

#include "cpu/kernels/prefetch.h"
#include "cpu/kernels/vector.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// A row's last register steps back over elements that are already done. It is computed first, since z may be
// an input.
template <class Function, bool kConstantX, bool kConstantY>
DYAD_INLINE void run_rows_of_form(Rows rows, RowMode mode) {
  using T = Raw<Function::kZ>;
  using V = Vector<T, kRegisterBytes / sizeof(T)>;
  constexpr int64_t kStep = kRegisterBytes;
  constexpr int64_t kLine = kCacheLine;
  const int64_t last = rows.length * int64_t{sizeof(T)} - kStep;
  const int64_t x_ahead = mode.x_ahead * kLine;
  const int64_t y_ahead = mode.y_ahead * kLine;

  for (int64_t row = 0; row < rows.count; ++row) {
    const char* const x = rows.start_of(row, kX);
    const char* const y = rows.start_of(row, kY);
    char* const z = rows.start_of(row, kZ);
    const V constant = kConstantX || kConstantY ? Scalar<T>::load(kConstantX ? x : y).value : T{};
    const auto prefetch = [&](int64_t at) __attribute__((always_inline)) {
      if (!kConstantX && x_ahead != 0) __builtin_prefetch(x + at + x_ahead);
      if (!kConstantY && y_ahead != 0) __builtin_prefetch(y + at + y_ahead);
    };
    const auto compute = [&](int64_t at) __attribute__((always_inline)) {
      return Function::apply(kConstantX ? constant : V::load(x + at), kConstantY ? constant : V::load(y + at),
                             kNoParams);
    };
    prefetch(last);
    const V last_result = compute(last);
    // Going by lines halves the branches and prefetches where a register is narrower than one.
    int64_t at = 0;
    for (; at + kLine - kStep < last; at += kLine) {
      prefetch(at);
      DYAD_UNROLL
      for (int64_t i = 0; i < kLine; i += kStep) compute(at + i).store(z + at + i);
    }
    for (; at < last; at += kStep) compute(at).store(z + at);
    last_result.store(z + last);
  }
}

// A RowsKernel. Function is as for run_row, with one stored type and no extras.
template <class Function>
void run_short_rows(const Rows& rows, RowMode mode) {
  DYAD_ASSERT(rows.length * size_of(Function::kZ) >= kShortestDirectRowBytes);
  DYAD_ASSERT(!mode.constant_x || !mode.constant_y);
  static_assert(kShortestDirectRowBytes >= kRegisterBytes);
  if (mode.constant_x) return run_rows_of_form<Function, true, false>(rows, mode);
  if (mode.constant_y) return run_rows_of_form<Function, false, true>(rows, mode);
  run_rows_of_form<Function, false, false>(rows, mode);
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
