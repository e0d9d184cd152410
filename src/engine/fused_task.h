// Prepares the task of a fused call. Each function throws a dyad::Error that names the operand or the step.
#pragma once

#include <memory>

#include "engine/task.h"

namespace dyad::detail {

inline constexpr int kMaxInputs = DYAD_MAX_INPUTS;
inline constexpr int kMaxOutputs = DYAD_MAX_OUTPUTS;
inline constexpr int kMaxSteps = DYAD_MAX_STEPS;

struct FusedRequest {
  std::span<const int64_t* const> inputs;  // These are shape infos.
  std::span<const dyad_formula_step> steps;
  std::span<const dyad_output> outputs;
};

// It has only the steps that its outputs need.
struct FusedTask : TaskOf<kMaxInputs + kMaxOutputs, kMaxSteps> {
  uint8_t result[kMaxOutputs];  // Each output takes this value.
};

std::string operand_name(const FusedTask& task, int operand);
[[noreturn]] inline void refuse(const FusedTask& /*task*/, const std::string& reason) { refuse(reason); }

void check_fused_counts(int64_t inputs, int64_t steps, int64_t outputs);

// The result points into the request's shape infos. It is on the heap, since it would take much of a small
// thread's stack.
std::unique_ptr<Prepared<FusedTask>> prepare(const FusedRequest& request);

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
