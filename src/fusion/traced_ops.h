// Runs the ops' and the conversions' own definitions on traced lanes. Each function takes nodes and gives
// one.
#pragma once

#include "fusion/bytecode.h"
#include "fusion/trace.h"

namespace dyad::detail {

int trace_op(TraceBuilder& builder, const Instruction& instruction, int x, int y);
int trace_conversion(TraceBuilder& builder, DType to, DType from, int x);

}  // namespace dyad::detail
