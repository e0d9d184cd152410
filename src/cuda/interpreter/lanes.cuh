// A thread's elements, in registers and in slots. An element's bits are in the low end of its word, and the
// rest of the word may hold anything.
#pragma once

#include <loops/cuda/packs.cuh>

#include "cuda/interpreter/script.h"

namespace dyad::detail::gpu {

template <class Word>
inline constexpr unsigned kWordsPerChunk = kChunkBytes / sizeof(Word);
template <class Word>
using WordChunk = Pack<Word, kWordsPerChunk<Word>>;

// A Word can hold elements of these sizes.
template <class Word>
inline constexpr unsigned kSizesIn = 2 * sizeof(Word) - 1;
template <DType kType, class Word>
inline constexpr bool kFits = size_of(kType) <= sizeof(Word);

template <DType kType, class Word>
DYAD_DEVICE Scalar<Raw<kType>> from_word(Word word) {
  return ieee::bit_cast<Raw<kType>>(static_cast<UnsignedOfSize<size_of(kType)>>(word));
}

template <class Word, class T>
DYAD_DEVICE Word to_word(Scalar<T> value) {
  return unsigned_bits_of(value).value;
}

template <DType kTo, DType kFrom, class Word>
DYAD_DEVICE Word convert_word(Word word) {
  return to_word<Word>(convert<kTo, kFrom>(from_word<kFrom>(word)));
}

template <class Word>
struct Lanes {
  static constexpr unsigned kPack = kWordsPerChunk<Word>;
  static constexpr unsigned kCount = kChunksPerThread * kPack;
  Word word[kCount];

  DYAD_DEVICE void fill(uint64_t bits) {
    DYAD_UNROLL
    for (Word& each : word) each = static_cast<Word>(bits);
  }

  // Sets one chunk's words. A pack of one element fills them all.
  template <class T, unsigned kElements>
  DYAD_DEVICE void set(unsigned chunk, Pack<T, kElements> pack) {
    DYAD_UNROLL
    for (unsigned i = 0; i < kPack; ++i) word[chunk * kPack + i] = pack.element[i % kElements];
  }

  template <class T, unsigned kElements>
  DYAD_DEVICE void store(unsigned chunk, Pack<T, kElements>& to) const {
    Pack<T, kElements> pack;
    DYAD_UNROLL
    for (unsigned i = 0; i < kElements; ++i) pack.element[i] = static_cast<T>(word[chunk * kPack + i]);
    to = pack;
  }

  // This counts as a change to the lanes. Otherwise the compiler copies them before every branch, for the
  // sake of the one that passes them on as they are.
  DYAD_DEVICE void touch() {
#ifdef __CUDA_ARCH__
    DYAD_UNROLL
    for (Word& each : word) {
      if constexpr (sizeof(Word) == 4) {
        asm volatile("" : "+r"(each));
      } else {
        asm volatile("" : "+l"(each));
      }
    }
#endif
  }
};

extern __shared__ Chunk slot_memory[];

// This thread's chunks of a slot are a warp apart, so a warp's access has no bank conflict.
template <class Word>
DYAD_DEVICE WordChunk<Word>* slot_of(const Script& script, unsigned chunks, unsigned slot) {
  const unsigned first =
      (threadIdx.x / kWarp * script.slot_count + slot) * chunks * kWarp + threadIdx.x % kWarp;
  return reinterpret_cast<WordChunk<Word>*>(slot_memory) + first;
}

// Calls visit(chunk, its words in the slot).
template <class Word, class Visit>
DYAD_DEVICE void for_each_chunk_of(const Script& script, unsigned chunks, unsigned slot, Visit visit) {
  WordChunk<Word>* const words = slot_of<Word>(script, chunks, slot);
  DYAD_UNROLL
  for (unsigned chunk = 0; chunk < kChunksPerThread; ++chunk) {
    if (chunk < chunks) visit(chunk, words[chunk * kWarp]);
  }
}

}  // namespace dyad::detail::gpu
