// Any op and any conversion, on chunks of words that lie a warp apart. Each is one short loop.
#pragma once

#include "cuda/interpreter/lanes.cuh"

namespace dyad::detail::gpu {

template <class Word>
struct ChunkLists {
  const WordChunk<Word>*x, *y;
  WordChunk<Word>* z;  // It may be x or y.
  unsigned count;

  // Sets each word of z to function(x, y). Unrolling interleaves the words' dependency chains, for more code.
  template <bool kUnrolls, class Function>
  DYAD_DEVICE void map(Function function) const {
#pragma unroll 1
    for (unsigned at = 0; at < count * kWarp; at += kWarp) {
      if constexpr (kUnrolls) {
        WordChunk<Word> words = x[at];
        const WordChunk<Word> others = y[at];
        DYAD_UNROLL
        for (unsigned i = 0; i < kWordsPerChunk<Word>; ++i)
          words.element[i] = function(words.element[i], others.element[i]);
        z[at] = words;
      } else {
#pragma unroll 1
        for (unsigned i = 0; i < kWordsPerChunk<Word>; ++i) {
          const unsigned turned =
              (i + threadIdx.x / 8) % kWordsPerChunk<Word>;  // This keeps a warp in different banks.
          z[at].element[turned] = function(x[at].element[turned], y[at].element[turned]);
        }
      }
    }
  }
};

template <class Word>
DYAD_DEVICE void convert_chunks(DType to, DType from, ChunkLists<Word> lists) {
  visit(to, [&](auto to_tag) {
    visit(from, [&](auto from_tag) {
      constexpr DType kTo = decltype(to_tag)::kValue;
      constexpr DType kFrom = decltype(from_tag)::kValue;
      if constexpr (kFits<kTo, Word> && kFits<kFrom, Word> && is_conversion(kTo, kFrom))
        lists.template map<false>([](Word x, Word /*y*/) { return convert_word<kTo, kFrom>(x); });
    });
  });
}

template <OpId kId, DType kCompute, class Word>
DYAD_DEVICE void apply_in_type(DType result, const Params& params, ChunkLists<Word> lists) {
  // The usual formula is in the word's own float type. An op that loops has no chain to interleave.
  constexpr bool kUnrolls =
      is_float(kCompute) && size_of(kCompute) == sizeof(Word) && !kOp<kId>.kernel.iterates();
  const auto run = [&](auto function) {
    lists.template map<kUnrolls>([&](Word x, Word y) {
      return to_word<Word>(function(from_word<kCompute>(x), from_word<kCompute>(y)));
    });
  };
  if constexpr (kCompute == DType::Float32 && kHasForm<kId, kCoarse>) {
    if (result != kCompute) {
      return run([&](auto x, auto y) {
        const auto z = apply_op<kId, true>(x, y, params);
        return result == DType::Float16 ? convert<DType::Float16, kCompute>(z)
                                        : convert<DType::BFloat16, kCompute>(z);
      });
    }
  }
  run([&](auto x, auto y) {
    if constexpr (kOp<kId>.family == Family::Bool) {
      return to_bytes<decltype(x)>(DefinitionOf<kId>::apply(x, y, params));
    } else {
      return apply_op<kId>(x, y, params);
    }
  });
}

template <OpId kId, class Word>
DYAD_DEVICE void apply_to_chunks(DType compute, DType result, const Params& params, ChunkLists<Word> lists) {
  visit(compute, [&](auto tag) {
    constexpr DType kCompute = decltype(tag)::kValue;
    if constexpr (kFits<kCompute, Word> && kHasKernel<kId, kCompute>)
      apply_in_type<kId, kCompute>(result, params, lists);
  });
}

// Runs an Apply or a ConvertInSlot. It is a function of its own, so that the kernels of a module share it.
template <class Word>
__device__ __attribute__((noinline)) void run_in_slots(Command command, const Params& params, unsigned x,
                                                       unsigned y, unsigned z, unsigned count) {
  auto* const memory = reinterpret_cast<WordChunk<Word>*>(slot_memory);
  const ChunkLists<Word> lists{memory + x, memory + y, memory + z, count};
  if (command.code == Command::Code::ConvertInSlot)
    return convert_chunks(command.result, command.type, lists);
  switch (static_cast<OpId>(command.op)) {
#define DYAD_ROW(id, name, ...) \
  case OpId::name: return apply_to_chunks<OpId::name>(command.type, command.result, params, lists);
    DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
    default: DYAD_UNREACHABLE();
  }
}

}  // namespace dyad::detail::gpu
