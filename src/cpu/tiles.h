// Runs a plan whose operands disagree on the fastest axis. The odd ones out pass through a transposed
// copy of each tile, so that every operand moves in whole cache lines.
#pragma once

#include "cpu/row_runner.h"
#include "engine/fused_task.h"

namespace dyad::detail::cpu {

class TiledPlan {
 public:
  // If `streams`, z bypasses the caches.
  TiledPlan(const RowRunner& runner, const PlanView& plan, bool streams);

  [[nodiscard]] int64_t count() const { return count_; }
  void run(int64_t first, int64_t count) const;

 private:
  // `axes` has room for each operand.
  void run_tile(int64_t index, OperandAxes* axes, char* scratch) const;

  const RowRunner& runner_;
  bool streams_;
  const OperandAxes* axes_;
  char* const* data_;
  int z_, operand_count_;
  int columns_ = 0, rows_ = 1;  // Each is one of the plan's first two axes.
  bool transposed_[FusedTask::kMaxOperands] = {};
  int64_t room_per_tile_, width_, height_, across_, down_, count_;
};

}  // namespace dyad::detail::cpu
