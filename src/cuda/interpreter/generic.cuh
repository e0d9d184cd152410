// Any step at all, on slots. Each op and conversion is one short loop, which keeps all of them in one kernel
// small.
#pragma once

#include "cuda/interpreter/words.cuh"

namespace dyad::detail::gpu {

// Calls visit(index in a slot) for the thread's lanes that are inside the array.
template <class Word, class Visit>
DYAD_DEVICE void for_each_index(unsigned inside, Visit visit) {
  constexpr unsigned kPack = Lanes<Word>::kPack;
  const unsigned turn = threadIdx.x / 8 % kPack;  // keeps a warp's threads in different banks
#pragma unroll 1
  for (unsigned i = 0; i < Lanes<Word>::kCount; ++i) {
    if ((inside >> (i ^ turn) & 1) != 0) visit(Lanes<Word>::cell(i / kPack) + (i ^ turn) % kPack);
  }
}

template <class Word>
DYAD_DEVICE void convert_slot(DType to, DType from, Word* words, unsigned inside) {
  if (share_bits(to, from)) return;
  visit(to, [&](auto to_tag) {
    visit(from, [&](auto from_tag) {
      constexpr DType kTo = decltype(to_tag)::kValue;
      constexpr DType kFrom = decltype(from_tag)::kValue;
      if constexpr (kFits<kTo, Word> && kFits<kFrom, Word> && is_conversion(kTo, kFrom))
        for_each_index<Word>(inside, [&](unsigned i) { words[i] = convert_word<kTo, kFrom>(words[i]); });
    });
  });
}

template <OpId kId, class Word>
DYAD_DEVICE void apply_to_slots(const Operation& operation, Word* xs, const Word* ys, unsigned inside) {
  visit(operation.compute, [&](auto tag) {
    constexpr DType kCompute = decltype(tag)::kValue;
    if constexpr (kFits<kCompute, Word> && kHasKernel<kId, kCompute>) {
      constexpr bool kHasCoarse = kCompute == DType::Float32 && kHasForm<kId, kCoarse>;
      for_each_index<Word>(inside, [&](unsigned i) {
        const auto x = from_word<kCompute>(xs[i]);
        const auto y = from_word<kCompute>(ys[i]);
        xs[i] = to_word<Word>(kHasCoarse && wants_coarse(kCompute, operation.types.z)
                                  ? apply_op<kId, kHasCoarse>(x, y, operation.params)
                                  : apply_op<kId>(x, y, operation.params));
      });
    }
  });
}

template <class Word>
__device__ __attribute__((noinline)) void convert_in_slot(const Script& script, DType to, DType from,
                                                          unsigned slot, unsigned inside) {
  convert_slot(to, from, slot_buffer<Word>(script, slot), inside);
}

template <class Word>
__device__ __attribute__((noinline)) void run_generic_step(const Script& script, unsigned index,
                                                           unsigned inside) {
  const Operation operation = script[script.operations][index];
  convert_in_slot<Word>(script, operation.compute, operation.types.x, kX, inside);
  convert_in_slot<Word>(script, operation.compute, operation.types.y, kY, inside);
  switch (operation.kernel) {
#define DYAD_ROW(id, name, ...)                                                                         \
  case OpId::name:                                                                                      \
    apply_to_slots<OpId::name>(operation, slot_buffer<Word>(script, kX), slot_buffer<Word>(script, kY), \
                               inside);                                                                 \
    break;
    DYAD_CATALOGUE(DYAD_ROW)
#undef DYAD_ROW
    default: DYAD_UNREACHABLE();
  }
  convert_in_slot<Word>(script, operation.types.z, operation.compute, kX, inside);
}

}  // namespace dyad::detail::gpu
