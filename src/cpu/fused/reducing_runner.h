// Runs a pass with reductions. It takes a band of groups at a time through all the phases, and each phase
// takes the band's elements in chunks that stay in L1. If there are too few bands for the threads, the groups
// are cut into segments, whose partial results are combined afterwards.
#pragma once

#include "cpu/fused/reducing_program.h"
#include "cpu/row_runner.h"

namespace dyad::detail::cpu {

// It depends on no address, so one serves every run of its task, on any number of threads.
class ReducingRunner {
 public:
  // The task is not empty.
  explicit ReducingRunner(const FusedTask& task);

  // The pointers have been checked, and no input needs a copy.
  void run(char* const* data, Threads threads) const;

  // This is roughly what a run takes on one thread.
  [[nodiscard]] double nanoseconds() const { return nanoseconds_; }

 private:
  class Worker;

  void choose_band_and_chunk();
  void choose_segments();
  void lay_out_scratch();

  [[nodiscard]] bool is_one_visit() const { return program_->phases.size() == 2; }

  DomainPlan plan_;
  std::shared_ptr<const ReducingProgram> program_;
  double nanoseconds_ = 0;
  bool prefetches_ = false, streams_ = false;
  int64_t band_ = 0;            // This counts groups.
  int64_t chunk_ = 0;           // These two count the elements of a group.
  int64_t segment_length_ = 0;  // It is a power of two, unless it is the whole group.
  int64_t segment_count_ = 1;
  int64_t group_run_ = 0;  // A band ends at a multiple of this, after which some operand jumps.
  int64_t tally_capacity_ = kLinesCombined;
  // Each value has a buffer in a worker's scratch memory, and each reduction a tally.
  std::vector<size_t> buffer_offsets_, tally_offsets_;
  size_t scratch_bytes_ = 0;
};

}  // namespace dyad::detail::cpu
