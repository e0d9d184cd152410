// Runs a call on Java's primitive arrays. Each section of the inputs is copied off the heap, computed by
// dyad_exec, and copied back into z.
#pragma once

#include "java_array.h"
#include "sections.h"

namespace dyad::jvm {

// An operand that is known to lie within its array.
struct HeapOperand {
  JavaArray array;
  int64_t origin;  // It is the index of the element (0, ..., 0).
  DType type;
  int64_t length;
  std::span<const int64_t> shape, strides;
  int64_t lowest, end;  // The elements have indices in [lowest, end).
  const int64_t* shape_info;
};

// An op as dyad_exec takes it.
struct NumberedOp {
  int family, op_num;
  std::span<const double> extras;
};

// Gives z what dyad_exec would give it, and writes no other element of its array.
void run_on_heap(const NumberedOp& op, const PerOperand<HeapOperand>& operands);

}  // namespace dyad::jvm
