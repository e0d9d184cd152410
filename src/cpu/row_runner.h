// What a plan's elements go through on the CPU: one op, or the steps of a fused call.
#pragma once

#include <span>

#include "cpu/caches.h"
#include "cpu/target.h"
#include "engine/task.h"

namespace dyad::detail::cpu {

// One operand's way between memory and the kernel.
struct Stage {
  int64_t size;         // of an element in memory
  int64_t kernel_size;  // of one that the kernel takes or gives
  RowKernel convert;    // null if the two agree
  BlockCopy copy;
};

Stage make_stage(DType in_memory, DType in_kernel, bool is_input);

inline double bytes_of(const ShapeRef& array) {
  return static_cast<double>(array.length) * size_of(array.type);
}

class RowRunner {
 public:
  // Computes `count` positions from `first`. There are axes and data for each stage.
  virtual void run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                        bool stream_z) const = 0;
  // There is a stage for each operand.
  [[nodiscard]] virtual std::span<const Stage> stages() const = 0;

  double nanoseconds = 0;   // for an element, roughly
  bool prefetches = false;  // the operands are larger than L2, in which prefetching only costs
  bool streams = false;     // the operands are larger than the caches, so z bypasses them

 protected:
  void set_total_bytes(double bytes) {
    prefetches = is_worth_prefetching(bytes);
    streams = is_worth_streaming(bytes);
  }

  ~RowRunner() = default;
};

enum class Threads { Caller, Pool };

void run_plan(const RowRunner& runner, const PlanView& plan, Threads threads);

}  // namespace dyad::detail::cpu
