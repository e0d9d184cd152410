// What a call's op, types and addresses mean to a kernel. None of it depends on shapes, so the host always
// works it out.
#pragma once

#include <loops/cuda/tuning.h>
#include <loops/plan/task.h>

namespace dyad::detail::gpu {

// A thread computes a pack of neighbouring elements at once: as many of the op's widest type as fill a chunk,
// which is the widest access to memory.
inline constexpr unsigned kChunkBytes = 16;
inline constexpr unsigned kMaxPack = kChunkBytes;

// Light ops have a direct kernel of their own, since they need far fewer registers than the rest.
enum class OpSet : uint8_t { Light, Heavy, All };

DYAD_INLINE constexpr OpSet set_of(uint16_t cost) {
  return cost <= kMostLightCost ? OpSet::Light : OpSet::Heavy;
}

// Picks an op's code. It fits two registers.
struct alignas(8) OpChoice {
  uint32_t id;  // This is an OpId. A kernel compares a whole word of its arguments sooner than a byte.
  DType type;   // The op reads this type. It is None for a caller's own OpType, which reads them as stored.
  bool is_coarse;       // Its float32 results go to a 16-bit z.
  bool is_constant[2];  // These are hints, and may be false for an input that is.
};

struct KernelOp {
  OpChoice choice;
  OpSet set;
  Params params;
};

struct KernelOperand {
  uint64_t
      data;  // This is an address, or the bits of an input that comes by value, repeated to fill the word.
  DType type;
  uint8_t log2_size_in_op;
  uint8_t given_as;  // An op may take its inputs in reverse, so this says which operand of the task it is.
  bool converts;     // between its type and the op's
  bool is_plain;     // It does not convert, and has the size that the op usually takes or gives.
  bool is_by_value;  // One element from the host is, and so is an input that the op ignores.

  DYAD_INLINE char* address() const { return is_by_value ? nullptr : ieee::bit_cast<char*>(data); }
};

struct KernelCall {
  KernelOperand operand[kOperandCount];  // in the op's order
  KernelOp op;

  DYAD_INLINE unsigned pack() const {
    return kChunkBytes >> larger(larger(operand[kX].log2_size_in_op, operand[kY].log2_size_in_op),
                                 operand[kZ].log2_size_in_op);
  }
};

}  // namespace dyad::detail::gpu
