// The plan of the direct kernel, in which a thread takes a pack from global memory to its registers and back.
//
// It covers four axes, in 32-bit arithmetic and with no branch. An axis's period is the product of the faster
// extents, and an operand's offset at a position is the sum of (position / period) * weight over the axes. A
// weight is the axis's stride, less what the next faster axis would have moved by going on. So it is 0 where
// an operand merely continues, and a contiguous operand has only its first.
#pragma once

#include <loops/cuda/kernel_call.h>
#include <loops/plan/plan.h>

namespace dyad::detail::gpu {

inline constexpr int kDirectAxes = 4;
inline constexpr int64_t kMaxDirectLength = 1 << 29;
inline constexpr int64_t kMaxDirectReach = INT32_MAX;  // in bytes, from an operand's first position

// Divides a position by a period in a multiplication and a shift (Granlund and Montgomery, 1994), since a GPU
// has no instruction for that.
struct Period {
  uint32_t multiplier, shift;

  // The multiplier must pass 2^(32 + shift) / period, by at most 2. The 2^-10 covers the rounding errors.
  DYAD_INLINE static Period of(uint32_t period) {
    DYAD_ASSERT(period >= 2 && period <= kMaxDirectLength);
    const auto below = ieee::bit_cast<uint64_t>(static_cast<double>(period - 1));
    constexpr int kFraction = Format<Scalar<double>>::kFraction;
    const uint64_t exponent = below >> kFraction;
    const auto scale = ieee::bit_cast<double>((exponent + 32) << kFraction);
    return {static_cast<uint32_t>(1.0 / period * scale + (1 + 0x1p-10)),
            static_cast<uint32_t>(exponent - Format<Scalar<double>>::kBias)};
  }

  DYAD_INLINE friend uint32_t operator/(uint32_t position, Period period) {
    return static_cast<uint32_t>(uint64_t{position} * period.multiplier >> 32) >> period.shift;
  }
};

// How a thread reaches its pack of an operand. Those from Strided on go one element at a time.
enum class Access : uint32_t {
  Packed,     // It is contiguous and aligned, and has the op's own type.
  Narrow,     // The same, but it has another type, which is no wider.
  ByValue,    // It is in the plan.
  Repeated,   // It is one element.
  Strided,    // It lies within one row.
  Scattered,  // It may run on into other rows.
};

// `splits_packs` says that a row can end within a pack, and `is_aligned` that every row starts as a pack
// must.
DYAD_INLINE Access access_for(const KernelOperand& operand, uint32_t stride, bool splits_packs,
                              bool is_aligned) {
  if (operand.is_by_value) return Access::ByValue;
  if (splits_packs) return Access::Scattered;
  if (stride == 0 && operand.given_as != kZ) return Access::Repeated;
  if (stride != static_cast<uint32_t>(size_of(operand.type)) || !is_aligned) return Access::Strided;
  return operand.is_plain ? Access::Packed : Access::Narrow;
}

struct alignas(16) DirectOperand {
  uint32_t weight[kDirectAxes];  // These count bytes, and wrap.
  uint64_t data;
  Access access;
  uint8_t log2_size;
  DType converted;  // This is its type if the op takes or gives another, and otherwise None.

  DYAD_INLINE bool needs_preparing() const { return access == Access::Repeated || converted != DType::None; }

  // It still needs its weights and its access.
  DYAD_INLINE static DirectOperand of(const KernelOperand& given) {
    return {{},
            given.data,
            {},
            static_cast<uint8_t>(log2_size_of(given.type)),
            given.converts ? given.type : DType::None};
  }
};

// A kernel compares whole words of its arguments sooner than bytes, so the flags here are words.
struct DirectPlan {
  DirectOperand operand[kOperandCount];  // in the op's order
  Period period[kDirectAxes - 1];        // The first axis's is 1.
  uint32_t length;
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
  for (const KernelOperand& operand : call.operand)
    fit = fit && log2_size_of(operand.type) <= operand.log2_size_in_op;
  return fit;
}

}  // namespace dyad::detail::gpu
