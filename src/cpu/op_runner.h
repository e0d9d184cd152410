// Takes one op's elements from memory, through its kernel, and back.
#pragma once

#include "cpu/row_runner.h"

namespace dyad::detail::cpu {

// A step's kernel, with the conversions on either side of it.
struct StepKernel {
  // `custom` is the kernel of a caller's own OpType, or null.
  explicit StepKernel(const Step& step, RowKernel custom = nullptr);

  RowKernel run;
  RowsKernel run_short_rows;  // This may be null.
  bool is_cheap;              // It costs no more than an addition.
  const Params& params;
  Stage stage[kOperandCount];  // These are in the kernel's order.
  double nanoseconds;          // This is a rough time for one element.
};

class OpRunner final : public RowRunner {
 public:
  OpRunner(const PairwiseTask& task, RowKernel custom);

  // Contiguous rows go straight to the kernel. Other layouts and types pass through blocks that stay in L1.
  void run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                bool stream_z) const override;
  [[nodiscard]] std::span<const Stage> stages() const override { return stages_; }

 private:
  StepKernel kernel_;
  int x_, y_;  // The kernel takes these operands first and second.
  Stage stages_[kOperandCount];
};

}  // namespace dyad::detail::cpu
