// A fused call as the GPU's interpreter runs it. The script travels in the launch's arguments.
//
// A thread keeps the latest value a of its elements in registers, and values that are needed later in slots
// of shared memory that no other thread touches. A warp takes 32 threads' elements, and a block takes one
// tile of one item.
#pragma once

#include <loops/cuda/direct/plan.h>

#include "fusion/arithmetic.h"

namespace dyad::detail::gpu {

// A thread's elements fill this many chunks of words, which repays choosing a command. A word has 32 bits, or
// 64 in a script that meets a 64-bit type.
inline constexpr unsigned kChunksPerThread = 4;
inline constexpr unsigned kWarpChunkBytes = 32 * kChunkBytes;

// A command fetches a value b, and then changes a.
struct alignas(8) Command {
  // The interpreter relies on this order: the commands from Apply on end a run that stays in registers.
  enum class Code : uint8_t {
    ComputeFloat,       // a = arithmetic(a, b), in the float type that fills a word
    ComputeWithNumber,  // The same, where b is an input of one element.
    Compute,            // The same, in any other type.
    Take,               // a = b
    Convert,            // a = b as the result's type
    Test,               // It notes the lanes in which the bool b is set.
    ChooseB,            // a = b in the lanes that were noted
    ChooseA,            // a = b in the others
    Write,              // The operand b = a.
    Apply,              // The slot `keep` = op(slot b, slot y), and a is lost.
    ConvertInSlot,      // The slot `keep` = slot b as the result's type, and a is lost.
    Finish,
  };
  // Lower values of b number the operands.
  static constexpr uint8_t kA = 63, kFirstSlot = 64, kNone = 255;

  Code code;
  uint8_t b, y;
  uint8_t keep;  // The new a also goes to this slot.
  DType type, result;
  uint8_t op;  // This is an Arithmetic or an OpId.
  uint8_t params;
};

// How a thread reaches its elements of an operand that is in memory.
enum class Reach : uint8_t {
  Dense,     // The operand is contiguous.
  Packs,     // The elements of each chunk of words are adjacent, and aligned if the operand is.
  Repeats,   // They are one element.
  Elements,  // Each has its own offset.
  Far,       // The same, in 64-bit arithmetic.
};

// An axis after the first. direct/plan.h explains periods and weights.
struct NearAxis {
  Period period;
  uint32_t weight;
};

struct ScriptOperand {
  uint32_t stride;  // This is the first axis's weight.
  Reach reach;
  uint8_t log2_size;
  uint16_t axes;  // Its NearAxis records, or Axis records if it is Far, start at this offset in the script.
  uint32_t axis_count;
};

// One call of a batch, or the only one. It is followed by a word for each operand: its address, or its value.
struct Item {
  int64_t length;
  uint32_t first_tile;
  uint32_t plain_tiles;  // This many, from its first, are whole and move in aligned packs.
  uint32_t by_value;     // This has a bit for each input that comes by value,
  uint32_t prefetched;   // and this for each that is dense.

  DYAD_INLINE bool is_by_value(unsigned input) const { return (by_value >> input & 1) != 0; }
  DYAD_INLINE uint64_t word(unsigned operand) const {
    return reinterpret_cast<const uint64_t*>(this + 1)[operand];
  }
};

// The head of a script. Its sections follow, at these offsets in bytes.
struct alignas(8) Script {
  uint64_t dense_words;  // This has a bit for each operand that is Dense, and whose elements fill a word.
  uint16_t commands, params, operands, items;
  uint16_t item_count, item_bytes;
  uint8_t operand_count;
  uint8_t chunks;  // A script with very many slots has only one for each thread, and no plain tiles.
  uint8_t slot_count;
  uint8_t far_slot;  // A Far operand passes through this one.
  // Where the operands disagree on the fastest axis, a tile is a rectangle of a plane of this size. Otherwise
  // these are 0.
  uint32_t columns, rows, tiles_across, tiles_down;

  template <class T>
  DYAD_INLINE const T& at(unsigned section, unsigned index = 0) const {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(this) + section)[index];
  }
};

// In a rectangle, each access of a warp covers this many columns and rows. Both directions then use whole
// sectors.
inline constexpr unsigned kWarpColumns = 8, kWarpRows = 4;

// A launch costs more for larger arguments, so a short script has a kernel of its own. The second is CUDA's
// limit.
inline constexpr size_t kShortScriptBytes = 1024, kLongScriptBytes = 32760;

template <size_t kBytes>
struct ScriptOfSize {
  Script head;
  char rest[kBytes - sizeof(Script)];
};

}  // namespace dyad::detail::gpu
