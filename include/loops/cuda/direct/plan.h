// The plan of the direct kernel, in which a thread takes a pack from global memory to its registers and back.
//
// It covers four axes, in 32-bit arithmetic and with no branch. An axis's period is the product of the faster
// extents, and an operand's offset at a position is the sum of (position / period) * weight over the axes. A
// weight is the axis's stride, less what the next faster axis would have moved by going on. So it is 0 where
// an operand merely continues, and a contiguous operand has only its first.
#pragma once

#include <loops/cuda/divisor.h>
#include <loops/cuda/kernel_call.h>
#include <loops/plan/plan.h>

namespace dyad::detail::gpu {

inline constexpr int kDirectAxes = 4;
inline constexpr int64_t kMaxDirectLength = 1 << 29;
inline constexpr int64_t kMaxDirectReach = INT32_MAX;  // in bytes, from an operand's first position

using Period = Divisor<uint32_t>;

// `splits_packs` says that a row can end within a pack, and `is_aligned` that every row starts as a pack
// must.
DYAD_INLINE Access access_for(const KernelOperand& operand, int64_t stride, bool splits_packs,
                              bool is_aligned) {
  if (operand.access == Access::ByValue) return Access::ByValue;
  if (splits_packs) return Access::Scattered;
  if (stride == 0 && operand.given_as != kZ) return Access::Repeated;
  return stride == 1U << operand.log2_size && is_aligned ? operand.access : Access::Strided;
}

struct alignas(16) DirectOperand : KernelOperand {
  uint32_t weight[kDirectAxes];  // These count bytes, and wrap.

  DYAD_INLINE bool needs_preparing() const { return access == Access::Repeated || converts(); }
};

// A kernel compares whole words of its arguments sooner than bytes, so the flags here are words.
struct DirectPlan {
  DirectOperand operand[kOperandCount];  // in the op's order
  Period period[kDirectAxes - 1];        // The first axis's is 1.
  uint32_t length;
  uint32_t lookahead;        // A thread that prefetches takes the pack this many positions after its own.
  uint32_t prepares_inputs;  // One of them converts, or is Repeated.
  KernelOp op;

  DYAD_INLINE int32_t offset_at(const DirectOperand& of, uint32_t position) const {
    uint32_t offset = position * of.weight[0];
    DYAD_UNROLL
    for (int i = 1; i < kDirectAxes; ++i) offset += position / period[i - 1] * of.weight[i];
    return static_cast<int32_t>(offset);
  }
};

// The pack of an operand that is wider than the op's type would not fit a chunk.
DYAD_INLINE bool packs_fit_chunks(const KernelCall& call) {
  bool fit = true;
  for (const KernelOperand& operand : call.operand) fit = fit && operand.log2_size <= operand.log2_size_in_op;
  return fit;
}

}  // namespace dyad::detail::gpu
