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

// A thread's part of the slots. Its chunks are a warp apart, so a warp's access has no bank conflict.
template <class Word>
class Slots {
 public:
  DYAD_DEVICE Slots(const Script& script, unsigned chunks)
      : first_(threadIdx.x / kWarp * script.slot_count * chunks * kWarp + threadIdx.x % kWarp) {}

  // This counts chunks from the start of slot_memory.
  DYAD_DEVICE unsigned start_of(unsigned slot, unsigned chunks) const {
    return first_ + slot * chunks * kWarp;
  }

  DYAD_DEVICE WordChunk<Word>* words_of(unsigned slot, unsigned chunks) const {
    return reinterpret_cast<WordChunk<Word>*>(slot_memory) + start_of(slot, chunks);
  }

  DYAD_DEVICE void load(unsigned slot, unsigned chunks, Lanes<Word>& lanes) const {
    lanes.fill(0);
    DYAD_UNROLL
    for (unsigned chunk = 0; chunk < kChunksPerThread; ++chunk) {
      if (chunk < chunks) lanes.set(chunk, words_of(slot, chunks)[chunk * kWarp]);
    }
  }

  DYAD_DEVICE void store(unsigned slot, unsigned chunks, const Lanes<Word>& lanes) const {
    DYAD_UNROLL
    for (unsigned chunk = 0; chunk < kChunksPerThread; ++chunk) {
      if (chunk < chunks) lanes.store(chunk, words_of(slot, chunks)[chunk * kWarp]);
    }
  }

 private:
  unsigned first_;
};

}  // namespace dyad::detail::gpu
