// A program as the GPU's interpreter runs it. Each thread keeps the latest value of its elements in
// registers, and values that are needed later in slots of shared memory.
#pragma once

#include <loops/cuda/job.h>

#include "fusion/instruction.h"

namespace dyad::detail::gpu {

// A thread's elements are this many packs, each a chunk of words.
inline constexpr unsigned kPacks = 4;

// How a thread reaches its packs of an input or z.
enum class AccessMode : uint8_t {
  ByValue,
  Packs,     // each is contiguous, and aligned if the data is
  Repeats,   // each is one element
  Elements,  // one by one
  Staged,    // through shared memory
};

// A position's offset in 32-bit arithmetic: position * stride, and for each further step its quotient by the
// extents so far times a weight.
struct ShortWalk {
  static constexpr int kMaxDivisions = 3;

  int32_t stride;
  struct {
    ShortDivisor extent;
    uint32_t weight;
  } division[kMaxDivisions];
};

struct ScriptOperand {
  OperandLayout port;
  ShortWalk walk;
  AccessMode reach;
  uint8_t given_as;  // in a batch, which of an item's pointers it takes
};

// One call of a batch. Its operands are contiguous, or have one element.
struct BatchItem {
  uint64_t data[kOperandCount];  // an address, or the bits of an input that travels by value
  uint32_t length, first_tile;
};

// Where an array starts in a script's storage.
template <class T>
struct Section {
  uint16_t offset, count;
};

struct Script {
  Tiling tiling;
  int64_t columns, rows;             // of a tiled plan's planes
  const AxisWithDivisor* far_steps;  // in device memory, if they did not fit here
  uint32_t slots_offset;             // in shared memory; the staged operands come first
  uint32_t plain_tiles;              // how many, from the first, suit a PlainShare
  bool stages_inputs;
  Section<Instruction> instructions;
  Section<Operation> operations;
  Section<ScriptOperand> terminals;  // z is the last
  Section<AxisWithDivisor> steps;
  Section<BatchItem> items;
  alignas(8) char storage[11 << 10];

  template <class T>
  DYAD_INLINE const T* operator[](Section<T> section) const {
    return reinterpret_cast<const T*>(storage + section.offset);
  }
};

// Word is uint32_t, or uint64_t for a script that meets a 64-bit type. It returns a cudaError_t.
template <class Word>
int launch_script(const Script& script, const Launch& launch, int most_shared_bytes);

// Loads that kernel ahead of its first launch. It returns a cudaError_t.
template <class Word>
int load_interpreter();

// Copies the script's steps to device memory. Unlike a copy from the host, a graph can capture it.
int launch_step_upload(const Script& script, AxisWithDivisor* to, cudaStream_t stream);

}  // namespace dyad::detail::gpu
