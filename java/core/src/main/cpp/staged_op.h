// Runs an op of NativeOps on Java's primitive arrays, by way of copies off the heap. The engine checks and
// plans each call. A long call goes in sections, so that the copies stay in a core's cache.
#pragma once

#include <dyad/any_calls.h>

#include "java_array.h"

namespace dyad::jvm {

// An operand of NativeOps, which is known to lie within its array.
struct HeapOperand {
  JavaArray array;
  int64_t origin;  // the index of the element (0, ..., 0)
  const int64_t* shape_info;
};
using HeapOperands = std::array<HeapOperand, 3>;  // x, y and z

// Gives z what dyad_exec would give it, and writes no other element of z's array.
void exec_staged(const OpInfo& op, std::span<const double> extras, const HeapOperands& operands);

}  // namespace dyad::jvm
