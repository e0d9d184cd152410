// The functions that take a call's elements from memory, through its op, and back.
#pragma once

#include <dyad/detail/check.h>

#include "cpu/target.h"

namespace dyad::detail::cpu {

// One operand's way between memory and the kernel.
struct Stage {
  int64_t size;         // of an element in memory
  int64_t kernel_size;  // of one that the kernel takes or gives
  RowKernel convert;    // null if the two agree
  BlockCopy copy;
};

struct Pipeline {
  RowKernel kernel;
  const Params* params;
  Stage stage[kOperandCount];  // in the kernel's order
  double nanoseconds;          // for an element, roughly
  bool streams;                // the operands are larger than the caches, so z bypasses them
};

// `custom` is the kernel of a caller's own OpType, or null.
Pipeline make_pipeline(const Call& call, RowKernel custom);

}  // namespace dyad::detail::cpu
