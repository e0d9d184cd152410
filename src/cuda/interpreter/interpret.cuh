// What each thread of the interpreter's kernel does. The tests also run it on the host.
#pragma once

#include "cuda/interpreter/any_op.cuh"
#include "cuda/interpreter/shares.cuh"

namespace dyad::detail::gpu {

template <DType kTo, DType kFrom, class Word>
DYAD_DEVICE void convert_lanes(const Lanes<Word>& from, Lanes<Word>& to) {
  if constexpr (kFits<kTo, Word> && kFits<kFrom, Word> && kTo != kFrom) {
    DYAD_UNROLL
    for (unsigned i = 0; i < Lanes<Word>::kCount; ++i) to.word[i] = convert_word<kTo, kFrom>(from.word[i]);
  } else {
    DYAD_UNREACHABLE();
  }
}

// Converts to float32 or float64 from any type, or from float32 to a short float.
template <class Word>
DYAD_DEVICE void convert_lanes(Command command, const Lanes<Word>& from, Lanes<Word>& to) {
  if (command.result == DType::Float32) {
    visit(command.type, [&](auto tag) { convert_lanes<DType::Float32, decltype(tag)::kValue>(from, to); });
  } else if (command.result == DType::Float16) {
    convert_lanes<DType::Float16, DType::Float32>(from, to);
  } else if (command.result == DType::BFloat16) {
    convert_lanes<DType::BFloat16, DType::Float32>(from, to);
  } else {
    visit(command.type, [&](auto tag) { convert_lanes<DType::Float64, decltype(tag)::kValue>(from, to); });
  }
}

// b(i) gives the operand's word in lane i.
template <DType kType, class Word, class Operand>
DYAD_DEVICE void compute_in(const Script& script, Command command, Lanes<Word>& a, Operand b) {
  visit_arithmetic<kType>(
      static_cast<Arithmetic>(command.op), script.at<Params>(script.params, command.params),
      [&](auto function) {
        DYAD_UNROLL
        for (unsigned i = 0; i < Lanes<Word>::kCount; ++i)
          a.word[i] = to_word<Word>(function(from_word<kType>(a.word[i]), from_word<kType>(b(i))));
      });
}

template <class Word>
DYAD_DEVICE void compute(const Script& script, Command command, Lanes<Word>& a, const Lanes<Word>& lanes) {
  const auto b = [&](unsigned i) { return lanes.word[i]; };
  if (command.type == DType::Float32) return compute_in<DType::Float32>(script, command, a, b);
  if constexpr (kFits<DType::Float64, Word>) {
    if (command.type == DType::Float64) return compute_in<DType::Float64>(script, command, a, b);
  }
  compute_in<kDType<Word>>(script, command, a, b);
}

// `noted` has a bit for each lane that the last Test found set.
template <class Word, class Share>
DYAD_DEVICE void run_in_registers(const Script& script, const Item& item, const Share& share, Command command,
                                  Lanes<Word>& a, unsigned& noted) {
  using Code = Command::Code;
  if (command.code == Code::Write) {
    share.write(command.b, a);
    return a.touch();
  }
  const bool is_by_value = command.b < DYAD_MAX_INPUTS && (item.by_value >> command.b & 1) != 0;
  // A number is half of a usual formula's operands, so it is not spread over the lanes first.
  if (is_by_value && command.code == Code::Compute && command.type == DType::Float32) {
    const auto number = static_cast<Word>(item.word(command.b));
    return compute_in<DType::Float32>(script, command, a, [&](unsigned /*lane*/) { return number; });
  }

  Lanes<Word> b;
  if (is_by_value) {
    b.fill(item.word(command.b));
  } else if (command.b < Command::kA) {
    share.fetch(command.b, b);
  } else if (command.b == Command::kA) {
    b = a;
    b.touch();
  } else {
    b.fill(0);
    for_each_chunk_of<Word>(script, share.chunks(), command.b - Command::kFirstSlot,
                            [&](unsigned chunk, auto& words) { b.set(chunk, words); });
  }

  if (command.code == Code::Compute) {
    compute(script, command, a, b);
  } else if (command.code == Code::Take) {
    a = b;
    a.touch();
  } else if (command.code == Code::Convert) {
    convert_lanes(command, b, a);
  } else if (command.code == Code::Test) {
    noted = 0;
    DYAD_UNROLL
    for (unsigned i = 0; i < Lanes<Word>::kCount; ++i) noted |= (b.word[i] & 0xff) != 0 ? 1U << i : 0;
    a.touch();
  } else {
    const unsigned chosen = command.code == Code::ChooseB ? noted : ~noted;
    DYAD_UNROLL
    for (unsigned i = 0; i < Lanes<Word>::kCount; ++i)
      a.word[i] = (chosen >> i & 1) != 0 ? b.word[i] : a.word[i];
  }
}

template <class Word, class Share>
DYAD_DEVICE void interpret(const Script& script, const Item& item, const Share& share) {
  const auto start_of = [&](unsigned slot) {
    return static_cast<unsigned>(slot_of<Word>(script, share.chunks(), slot) -
                                 reinterpret_cast<WordChunk<Word>*>(slot_memory));
  };
  // No lanes are live across the call of run_in_slots, so none need spill.
  for (unsigned next = 0;; ++next) {
    Lanes<Word> a{};
    unsigned noted = 0;
    Command command = script.at<Command>(script.commands, next);
#pragma unroll 1
    for (; command.code < Command::Code::Apply; command = script.at<Command>(script.commands, ++next)) {
      run_in_registers(script, item, share, command, a, noted);
      if (command.keep != Command::kNone)
        for_each_chunk_of<Word>(script, share.chunks(), command.keep,
                                [&](unsigned chunk, auto& words) { a.store(chunk, words); });
    }
    if (command.code == Command::Code::Finish) return;
    run_in_slots<Word>(command, script.at<Params>(script.params, command.params), start_of(command.b),
                       start_of(command.y), start_of(command.keep), share.chunks());
  }
}

// This is a function of its own, so that a plain tile pays for none of its spills.
template <class Word>
__device__ __attribute__((noinline)) void interpret_any_tile(const Script& script, const Item& item,
                                                             unsigned tile) {
  const AnyShare<Word> share(script, item, tile);
  if (!share.is_empty()) interpret<Word>(script, item, share);
}

DYAD_DEVICE const Item& item_of_block(const Script& script) {
  const auto item = [&](unsigned index) -> const Item& {
    return script.at<Item>(script.items + index * script.item_bytes);
  };
  unsigned found = 0;
#pragma unroll 1
  for (unsigned count = script.item_count; count > 1; count -= count / 2) {
    if (item(found + count / 2).first_tile <= blockIdx.x) found += count / 2;
  }
  return item(found);
}

template <class Word>
DYAD_DEVICE void run_tile(const Script& script, const Item& item) {
  const unsigned tile = blockIdx.x - item.first_tile;
  if (tile < item.plain_tiles) return interpret<Word>(script, item, PlainShare<Word>(script, item, tile));
  interpret_any_tile<Word>(script, item, tile);
}

}  // namespace dyad::detail::gpu
