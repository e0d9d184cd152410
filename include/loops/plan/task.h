// A checked call: steps over operands of known types and shapes. It holds no address, so it can be prepared
// once and then bound to any data. A single op is a task of one step, and a batch is a list of such tasks.
#pragma once

#include <loops/plan/shape_info.h>
#include <ops/catalogue.h>
#include <ops/params.h>

namespace dyad::detail {

// The operands are numbered with the inputs first, and then the outputs.
template <int kMaxOperands>
struct OperandCount {
  int inputs, outputs;

  // A pairwise call's counts are constants, which lets its loops unroll.
  DYAD_INLINE int count() const { return kMaxOperands == kOperandCount ? kOperandCount : inputs + outputs; }
  // z is the first output. Its shape is the task's, and its memory decides the order of the work.
  DYAD_INLINE int z() const { return kMaxOperands == kOperandCount ? kZ : inputs; }
};

// One op of a task. Values are numbered with the task's inputs first, and then the results of its steps.
struct Step {
  Params params;
  OpId kernel;
  uint8_t input[kMaxArity];  // These are values, in the order that the kernel takes them.
  Types types;  // x and y are in that order too. The step may read a value as another type of its size.
  DType compute;
};

template <int kOperands, int kMaxSteps>
struct TaskOf : OperandCount<kOperands> {
  static constexpr int kMaxOperands = kOperands;

  ShapeRef operand[kMaxOperands];
  uint32_t inputs_read;  // This has a bit for each input that some step reads.
  int step_count;
  Step step[kMaxSteps];

  DYAD_INLINE bool reads(int input) const { return (inputs_read >> input & 1) != 0; }
  DYAD_INLINE int64_t length() const { return operand[this->z()].length; }
};

struct PairwiseTask : TaskOf<kOperandCount, 1> {
  Op op;

  DYAD_INLINE Types types() const { return {operand[kX].type, operand[kY].type, operand[kZ].type}; }
  // Gives the operand that the kernel takes in this position.
  DYAD_INLINE int operand_at(int position) const {
    return op.kernel.reversed && position != kZ ? 1 - position : position;
  }
};

// Where a task's operands are, for one run.
template <int kMaxOperands>
struct BindingOf {
  // An input with a null address is a constant, whose bits are its value. Those are the inputs that no step
  // reads, and single elements in host memory that go to a GPU.
  char* data[kMaxOperands];
  uint64_t value[kMaxOperands];
};
using Binding = BindingOf<kOperandCount>;

}  // namespace dyad::detail
