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

// Keeps a value in memory during a call that needs every register. The compiler would otherwise keep it there
// all the time, and each command would wait for it.
template <class T, class Function>
DYAD_DEVICE void call_with_parked(T& value, Function function) {
  constexpr unsigned kCount = sizeof(T) / sizeof(unsigned);
  unsigned words[kCount];
  volatile unsigned parked[kCount];
  __builtin_memcpy(words, &value, sizeof value);
  DYAD_UNROLL
  for (unsigned i = 0; i < kCount; ++i) parked[i] = words[i];
  function();
  DYAD_UNROLL
  for (unsigned i = 0; i < kCount; ++i) words[i] = parked[i];
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
}

// b(i) gives the operand's word in lane i.
template <DType kType, class Word, class Operand>
DYAD_DEVICE void compute_in(const Script& script, Command command, Lanes<Word>& a, Operand b) {
  const auto run = [&](auto function) {
    DYAD_UNROLL
    for (unsigned i = 0; i < Lanes<Word>::kCount; ++i)
      a.word[i] = to_word<Word>(function(from_word<kType>(a.word[i]), from_word<kType>(b(i))));
  };
  const auto arithmetic = static_cast<Arithmetic>(command.op);
  // nvcc turns a switch into a tree of branches, so the two commonest ops are tried first.
  if (opaque(command.op) == static_cast<unsigned>(Arithmetic::Multiply))
    return run([](auto x, auto y) { return x * y; });
  if (opaque(command.op) == static_cast<unsigned>(Arithmetic::Add))
    return run([](auto x, auto y) { return x + y; });
  if (arithmetic <= Arithmetic::Add) DYAD_UNREACHABLE();
  visit_arithmetic<kType>(arithmetic, script.at<Params>(script.params, command.params), run);
}

// What a thread needs to run its item's commands. It has offsets into the script, since a GPU reads its
// arguments fastest when it knows that they are that.
template <class Word, class Share>
class Interpreter {
  using Code = Command::Code;
  static constexpr DType kFloatType = sizeof(Word) == 4 ? DType::Float32 : DType::Float64;

 public:
  DYAD_DEVICE Interpreter(const Script& script, unsigned item, Share share)
      : share_(share), slots_(script, Share::chunks(script)), item_(item), next_(script.commands) {}

  DYAD_DEVICE void run(const Script& script) {
    const unsigned chunks = Share::chunks(script);
    while (true) {
      // No lanes are live across the call of run_in_slots, so none need spill.
      Lanes<Word> a{};
      unsigned noted = 0;
      Command command = read_next(script);
#pragma unroll 1
      for (; command.code < Code::Apply; command = read_next(script)) {
        run_in_registers(script, command, a, noted);
        if (command.keep != Command::kNone) slots_.store(command.keep, chunks, a);
      }
      if (command.code == Code::Finish) return;
      call_with_parked(*this, [&] {
        run_in_slots<Word>(command, script.at<Params>(script.params, command.params),
                           slots_.start_of(command.b, chunks), slots_.start_of(command.y, chunks),
                           slots_.start_of(command.keep, chunks), chunks);
      });
      item_ = Share::same_in_warp(item_);
      next_ = Share::same_in_warp(next_);
    }
  }

 private:
  DYAD_DEVICE Command read_next(const Script& script) {
    const auto command = ieee::bit_cast<Command>(script.at<uint64_t>(next_));
    next_ += sizeof command;
    return command;
  }

  // b is not a.
  DYAD_DEVICE void fetch(const Script& script, unsigned b, Lanes<Word>& lanes) const {
    if (b >= Command::kFirstSlot)
      return slots_.load(opaque(b) - Command::kFirstSlot, Share::chunks(script), lanes);
    share_.fetch(script, script.at<Item>(item_), b, lanes);
  }

  // `noted` has a bit for each lane that the last Test found set.
  DYAD_DEVICE void run_in_registers(const Script& script, Command command, Lanes<Word>& a,
                                    unsigned& noted) const {
    // Choosing a command's code costs as much as running it, so the commonest are tried first.
    const auto is = [&](Code code) {
      return opaque(static_cast<unsigned>(command.code)) == static_cast<unsigned>(code);
    };
    const unsigned place = opaque(command.b);
    const Item& item = script.at<Item>(item_);
    if (is(Code::ComputeWithNumber)) {
      auto number = static_cast<Word>(item.word(place));
      if (!item.is_by_value(place)) [[unlikely]]
        number = in_global<Word>(ieee::bit_cast<const char*>(item.word(place)));
      return compute_in<kFloatType>(script, command, a, [&](unsigned /*lane*/) { return number; });
    }
    if (is(Code::Take) && place != Command::kA) return fetch(script, place, a);
    if (is(Code::Write)) {
      share_.write(script, item, place, a);
      return a.touch();
    }

    Lanes<Word> b;
    if (place == Command::kA) {
      b = a;
      b.touch();
    } else {
      fetch(script, place, b);
    }
    const auto lane_of_b = [&](unsigned i) { return b.word[i]; };
    if (is(Code::ComputeFloat)) return compute_in<kFloatType>(script, command, a, lane_of_b);
    if (command.code == Code::Compute) {
      if (kFloatType != DType::Float32 && command.type == DType::Float32)
        return compute_in<DType::Float32>(script, command, a, lane_of_b);
      compute_in<kDType<Word>>(script, command, a, lane_of_b);
    } else if (command.code == Code::Take) {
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

  Share share_;
  Slots<Word> slots_;
  unsigned item_, next_;
};

// This is a function of its own, so that a plain tile pays for none of its spills.
template <class Word>
__device__ __attribute__((noinline)) void interpret_any_tile(const Script& script, unsigned item,
                                                             unsigned tile) {
  const AnyShare<Word> share(script, script.at<Item>(item), tile);
  if (!share.is_empty()) Interpreter<Word, AnyShare<Word>>(script, item, share).run(script);
}

// Gives the item's offset in the script.
DYAD_DEVICE unsigned item_of_block(const Script& script) {
  unsigned found = script.items;
#pragma unroll 1
  for (unsigned count = script.item_count; count > 1; count -= count / 2) {
    const unsigned middle = found + count / 2 * script.item_bytes;
    if (script.at<Item>(middle).first_tile <= blockIdx.x) found = middle;
  }
  return found;
}

template <class Word>
DYAD_DEVICE void run_tile(const Script& script, unsigned item) {
  const unsigned tile = blockIdx.x - script.at<Item>(item).first_tile;
  if (tile >= script.at<Item>(item).plain_tiles) return interpret_any_tile<Word>(script, item, tile);
  Interpreter<Word, PlainShare<Word>>(script, item, PlainShare<Word>(tile)).run(script);
}

}  // namespace dyad::detail::gpu
