// The instructions that run unrolled over a thread's registers.
#pragma once

#include "cuda/interpreter/words.cuh"

namespace dyad::detail::gpu {

template <DType kTo, DType kFrom, class Word>
DYAD_DEVICE void convert_lanes(Lanes<Word>& lanes) {
  if constexpr (kFits<kTo, Word> && kFits<kFrom, Word> && kTo != kFrom) {
#pragma unroll
    for (Word& word : lanes.word) word = convert_word<kTo, kFrom>(word);
  }
}

// To float32 or float64 from any type, or from float32 to a short float.
template <class Word>
DYAD_DEVICE void convert_lanes(DType to, DType from, Lanes<Word>& lanes) {
  if (to == DType::Float32) {
    visit(from, [&](auto tag) { convert_lanes<DType::Float32, decltype(tag)::kValue>(lanes); });
  } else if (to == DType::Float64) {
    visit(from, [&](auto tag) { convert_lanes<DType::Float64, decltype(tag)::kValue>(lanes); });
  } else if (to == DType::Float16) {
    convert_lanes<DType::Float16, DType::Float32>(lanes);
  } else {
    convert_lanes<DType::BFloat16, DType::Float32>(lanes);
  }
}

template <DType kType, class Word>
DYAD_DEVICE void compute_lanes(Opcode code, const Params& params, Lanes<Word>& a, const Lanes<Word>& b) {
  visit_arithmetic<kType>(code, params, [&](auto function) {
#pragma unroll
    for (unsigned i = 0; i < Lanes<Word>::kCount; ++i)
      a.word[i] = to_word<Word>(function(from_word<kType>(a.word[i]), from_word<kType>(b.word[i])));
  });
}

template <class Word>
DYAD_DEVICE void run_common(const Script& script, const auto& share, Instruction instruction,
                            Lanes<Word>& a) {
  if (instruction.code == Opcode::Keep) {
    for_each_pack_of<Word>(script, instruction.index, share.inside(),
                           [&](auto& pack, unsigned lane) { a.store(lane, pack); });
    return a.touch();
  }
  Lanes<Word> b;
  if (instruction.origin == Origin::Input) {
    share.fetch(script[script.terminals][instruction.index], b);
  } else if (instruction.origin == Origin::Slot) {
    b = {};
    for_each_pack_of<Word>(script, instruction.index, share.inside(),
                           [&](auto& pack, unsigned lane) { b.set(lane, pack); });
  } else {
    b = a;
    b.touch();
  }
  if (instruction.from != instruction.type) convert_lanes(instruction.type, instruction.from, b);

  const Params& params = script[script.operations][instruction.operation].params;
  if (instruction.code == Opcode::Take) {
    a = b;
    a.touch();
  } else if (instruction.type == DType::Float32) {
    compute_lanes<DType::Float32>(instruction.code, params, a, b);
  } else if (is_integer(instruction.type)) {
    compute_lanes<kDType<Word>>(instruction.code, params, a, b);
  } else if constexpr (kFits<DType::Float64, Word>) {
    compute_lanes<DType::Float64>(instruction.code, params, a, b);
  } else {
    DYAD_UNREACHABLE();
  }
}

}  // namespace dyad::detail::gpu
