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

// How a thread reaches its pack of an operand, or a block its tile.
enum class Access : uint32_t {
  Packed,      // It is contiguous and aligned, and has the op's own type.
  Retyped,     // The same, but it has another type.
  ByValue,     // It is in the job: one element from the host, or an input that the op ignores.
  Repeated,    // It is one element.
  Strided,     // A pack lies within one row. A tile is best moved in z's order.
  Scattered,   // A pack may run on into other rows.
  Transposed,  // A tile is best moved with its axes exchanged.
};

// A direct plan and a schedule each add the operand's axes to this.
struct KernelOperand {
  uint64_t
      data;  // This is an address, or the bits of an input that comes by value, repeated to fill the word.
  Access access;  // It is one of the first three, until a plan knows the layout.
  uint8_t log2_size, log2_size_in_op;
  DType converted;   // This is its type if the op takes or gives another, and otherwise None.
  uint8_t given_as;  // An op may take its inputs in reverse, so this says which operand of the task it is.

  DYAD_INLINE char* address() const { return ieee::bit_cast<char*>(data); }
  DYAD_INLINE bool converts() const { return converted != DType::None; }
  DYAD_INLINE bool is_dense() const { return access <= Access::Retyped; }
  DYAD_INLINE bool is_constant() const { return access == Access::ByValue || access == Access::Repeated; }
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
