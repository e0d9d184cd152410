// Runs a fused task block by block: in the interpreter if it can, and otherwise as an ordinary kernel for
// each step, with the values between them in L1.
#pragma once

#include <vector>

#include "cpu/op_runner.h"
#include "fusion/bytecode.h"

namespace dyad::detail::cpu {

class FusedRunner final : public RowRunner {
 public:
  // It reads the inputs that are one element, since a constant exponent may have an opcode of its own.
  FusedRunner(TaskView task, char* const* data);

  void run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                bool stream_z) const override;
  [[nodiscard]] std::span<const Stage> stages() const override { return stages_; }

  [[nodiscard]] bool uses_interpreter() const { return interpreter_ != nullptr; }

  struct Buffer;

 private:
  void run_steps(Elements* values, Buffer* buffers, void* z, size_t count, bool stream) const;

  TaskView task_;
  Bytecode bytecode_;
  Interpreter interpreter_;
  std::vector<Stage> stages_;
  std::vector<StepKernel> kernels_;
  int buffer_of_step_[kMaxSteps];
  int buffer_count_;
};

}  // namespace dyad::detail::cpu
