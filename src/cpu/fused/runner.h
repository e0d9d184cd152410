// Takes a fused task's operands from memory, through its program, and back.
#pragma once

#include "cpu/fused/program.h"
#include "cpu/fused/reducing_runner.h"
#include "cpu/row_runner.h"
#include "engine/run.h"

namespace dyad::detail::cpu {

// It depends on no address, so one serves every run of its task, on any number of threads.
class FusedRunner final : public RowRunner {
 public:
  // The task must outlive it.
  explicit FusedRunner(const Prepared<FusedTask>& prepared);

  [[nodiscard]] const Prepared<FusedTask>& prepared() const { return prepared_; }

  // Checks a pointer for each operand, and runs the whole task. Throws dyad::Error.
  void run(const void* const* data, Threads threads = Threads::Pool) const;
  // The pointers have been checked, and no input needs a copy.
  void launch(const BindingFor<FusedTask>& binding, Threads threads) const;

  void run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                bool stream_z) const override;
  [[nodiscard]] std::span<const Stage> stages() const override { return stages_; }

 private:
  void run_as_one_row(char* const* data) const;
  [[nodiscard]] bool can_run_in_place(const OperandAxes* axes) const;
  void run_in_place(const OperandAxes* axes, char* const* data, int64_t first, int64_t count, bool streams_z,
                    char* scratch) const;
  void run_through_blocks(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                          bool streams_z, char* scratch) const;

  [[nodiscard]] bool is_constant(int operand) const { return cpu::is_constant(uses_[operand]); }
  [[nodiscard]] bool is_prefetched(int input) const { return prefetches && uses_[input] == PlaceUse::Far; }

  const Prepared<FusedTask>& prepared_;
  std::optional<ReducingRunner> reducing_;  // A task with reductions needs only this.
  std::vector<PlaceUse> uses_;
  std::shared_ptr<const Program> program_;
  std::vector<Stage> stages_;
  bool is_short_and_flat_ = false;
};

// One run of a batch.
struct FusedItem {
  const FusedRunner* runner;
  const void* const* data;
};

// Checks every item, then gives the results of running each in order. Throws an ItemError.
void execute_batch(std::span<const FusedItem> items);

}  // namespace dyad::detail::cpu
