// What a plan's elements go through on the CPU: one op, or a fused program.
#pragma once

#include <dyad/detail/plan.h>
#include <dyad/dyad.h>

#include <span>

#include "cpu/target.h"

namespace dyad::detail::cpu {

inline constexpr int kMaxOperands = kMaxInputs + 1;

// Operands of more bytes than this, in all, do not fit in L2.
inline constexpr double kWorthPrefetching = 1 << 20;
// Past this many bytes in all, z is unlikely to be in a cache when it is next read.
inline constexpr double kStreamingBytes = 32 << 20;

// One operand's way between memory and the kernel.
struct Stage {
  int64_t size;         // of an element in memory
  int64_t kernel_size;  // of one that the kernel takes or gives
  RowKernel convert;    // null if the two agree
  BlockCopy copy;
};

class Work {
 public:
  // Computes `count` positions from `first`. There is a walk for each stage.
  virtual void run_rows(const Walk* walks, int64_t first, int64_t count, bool stream_z) const = 0;
  // The inputs', then z's.
  [[nodiscard]] virtual std::span<const Stage> stages() const = 0;

  double nanoseconds = 0;   // for an element, roughly
  bool prefetches = false;  // the operands are larger than L2, in which prefetching only costs
  bool streams = false;     // the operands are larger than the caches, so z bypasses them

 protected:
  void set_total_bytes(double bytes) {
    prefetches = bytes > kWorthPrefetching;
    streams = bytes > kStreamingBytes;
  }

  ~Work() = default;
};

// A plan of any number of operands.
struct Route {
  const Walk* walks;
  int64_t first, length;
  bool tiled;

  template <int kRoom>
  explicit Route(const PlanOf<kRoom>& plan)
      : walks(plan.walk), first(plan.first), length(plan.length), tiled(plan.tiled) {}
};

enum class Threads { Caller, Pool };

// Waking a worker costs the caller some microseconds, and the worker tens of them.
inline constexpr double kLeastParallelNanoseconds = 40'000;

void run_route(const Work& work, Route route, Threads threads);

// How many of `total` equal pieces a thread should take at a time; all of them if threads would not pay.
int64_t pieces_per_part(int64_t total, int64_t unit, double nanoseconds);

}  // namespace dyad::detail::cpu
