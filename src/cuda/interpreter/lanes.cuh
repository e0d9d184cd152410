// A thread's elements, in registers and in slots.
#pragma once

#include <loops/cuda/tile.cuh>

#include "cuda/interpreter/script.h"

namespace dyad::detail::gpu {

// An element's bits are in the low end of its word. The rest of the word may hold anything.
template <class Word>
struct Lanes {
  static constexpr unsigned kPack = kChunkBytes / sizeof(Word);
  static constexpr unsigned kCount = kPacks * kPack;
  Word word[kCount];

  DYAD_DEVICE void fill(uint64_t bits) {
#pragma unroll
    for (Word& each : word) each = static_cast<Word>(bits);
  }

  // Sets kSet lanes from the first. A pack of one element fills them all.
  template <unsigned kSet = kPack, class T, unsigned kElements>
  DYAD_DEVICE void set(unsigned first, Pack<T, kElements> pack) {
#pragma unroll
    for (unsigned i = 0; i < kSet; ++i) word[first + i] = pack.element[i % kElements];
  }

  template <class T, unsigned kElements>
  DYAD_DEVICE void store(unsigned first, Pack<T, kElements>& to) const {
    Pack<T, kElements> pack;
#pragma unroll
    for (unsigned i = 0; i < kElements; ++i) pack.element[i] = static_cast<T>(word[first + i]);
    to = pack;
  }

  // Counts as a change to the lanes. Otherwise the compiler copies them before every branch, for the sake of
  // the one that passes them on as they are.
  DYAD_DEVICE void touch() {
#pragma unroll
    for (Word& each : word) {
      if constexpr (sizeof(Word) == 4) {
        asm volatile("" : "+r"(each));
      } else {
        asm volatile("" : "+l"(each));
      }
    }
  }

  // Where a pack of this thread's starts in the tile.
  DYAD_DEVICE static unsigned cell(unsigned pack) { return (pack * kThreads + threadIdx.x) * kPack; }
};

template <class Word>
DYAD_DEVICE Word* slot_buffer(const Script& script, unsigned index) {
  return reinterpret_cast<Word*>(shared_memory() + script.slots_offset) + (index << script.tiling.log2_cells);
}

// Calls visit(pack in the slot, its first lane). No other thread touches this thread's part of a slot.
template <class Word, class Visit>
DYAD_DEVICE void for_each_pack_of(const Script& script, unsigned slot, unsigned inside, Visit visit) {
  constexpr unsigned kPack = Lanes<Word>::kPack;
  auto* const packs = reinterpret_cast<Pack<Word, kPack>*>(slot_buffer<Word>(script, slot)) + threadIdx.x;
#pragma unroll
  for (unsigned pack = 0; pack < kPacks; ++pack) {
    if ((inside >> pack * kPack & 1) != 0) visit(packs[pack * kThreads], pack * kPack);
  }
}

// The element sizes that a Word can hold.
template <class Word>
inline constexpr unsigned kSizesIn = 2 * sizeof(Word) - 1;

// The byte offsets of some positions.
template <unsigned kCount>
DYAD_DEVICE void locate(const ScriptOperand& terminal, unsigned (&position)[kCount], int (&offsets)[kCount]) {
#pragma unroll
  for (unsigned i = 0; i < kCount; ++i) offsets[i] = static_cast<int>(position[i] * terminal.walk.stride);
#pragma unroll 1
  for (int step = 0; step + 1 < terminal.port.rank; ++step) {
    const auto division = terminal.walk.division[step];
#pragma unroll
    for (unsigned i = 0; i < kCount; ++i) {
      position[i] = position[i] / division.extent;
      offsets[i] = static_cast<int>(offsets[i] + position[i] * division.weight);
    }
  }
}

}  // namespace dyad::detail::gpu
