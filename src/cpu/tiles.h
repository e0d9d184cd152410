// Runs a plan whose operands disagree on the fastest axis. The odd ones out pass through a transposed
// copy of each tile, so that every operand moves in whole cache lines.
#pragma once

#include <dyad/detail/plan.h>

#include "cpu/pipeline.h"

namespace dyad::detail::cpu {

class Tiling {
 public:
  Tiling(const Pipeline& pipeline, const Plan& plan);

  [[nodiscard]] int64_t count() const { return count_; }
  void run(int64_t first, int64_t count) const;

 private:
  void run_tile(int64_t index, char* scratch) const;

  const Pipeline& pipeline_;
  const Plan& plan_;
  int columns_ = 0, rows_ = 1;  // which of the plan's first two steps each is
  bool crossed_[kOperandCount] = {};
  int64_t width_, height_, across_, down_, count_;
};

}  // namespace dyad::detail::cpu
