// The task of one pass of a formula.
#pragma once

#include "engine/task.h"

namespace dyad::detail {

// A larger formula is cut into several passes.
inline constexpr int kMaxPassInputs = 32;
inline constexpr int kMaxPassOutputs = 8;
inline constexpr int kMaxPassSteps = 64;

struct FusedTask : TaskOf<kMaxPassInputs + kMaxPassOutputs, kMaxPassSteps> {
  uint8_t result[kMaxPassOutputs];  // Each output takes this value.
};

// The formula puts its own names in place of this one.
inline std::string operand_name(const FusedTask& /*task*/, int operand) {
  return mention(operand, "an operand");
}
[[noreturn]] inline void refuse(const FusedTask& /*task*/, const std::string& reason,
                                Error::Cause cause = {}) {
  refuse(reason, cause);
}

// The operands and steps of any task.
struct TaskView {
  std::span<const ShapeRef> operands;
  int input_count;
  std::span<const Step> steps;
  std::span<const uint8_t> results;

  TaskView(const FusedTask& task)  // NOLINT: converts like a span
      : operands(task.operand, task.count()),
        input_count(task.inputs),
        steps(task.step, task.step_count),
        results(task.result, task.outputs) {}

  TaskView(const PairwiseTask& task)  // NOLINT: converts like a span
      : operands(task.operand), input_count(kZ), steps(task.step), results(kResultOfOneStep) {}

  [[nodiscard]] int output_count() const { return static_cast<int>(results.size()); }

 private:
  static constexpr uint8_t kResultOfOneStep[] = {2};
};

}  // namespace dyad::detail
