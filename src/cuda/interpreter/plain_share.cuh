// A thread's share of a whole, flat tile whose operands all move in aligned packs. It does what Share does,
// in about half the instructions.
#pragma once

#include <loops/cuda/chunks.cuh>

#include "cuda/interpreter/lanes.cuh"

namespace dyad::detail::gpu {

template <class Word>
class PlainShare {
  using Words = Lanes<Word>;
  static constexpr unsigned kPack = Words::kPack;

 public:
  // A repeated element is new to the caches, and its wait would follow the other inputs'. So each warp
  // asks for one input's now.
  DYAD_DEVICE explicit PlainShare(const Script& script) {
    constexpr unsigned kWarp = 32;
    if (threadIdx.x / kWarp + 1 >= script.terminals.count) return;
    const ScriptOperand& input = script[script.terminals][threadIdx.x / kWarp];
    if (input.reach != AccessMode::Repeats) return;
    unsigned position[] = {blockIdx.x * kThreads * Words::kCount};
    int offset[1];
    locate(input, position, offset);
    prefetch_to_l2(input.port.data + offset[0]);
  }

  DYAD_DEVICE unsigned inside() const { return ~0U; }

  DYAD_DEVICE void fetch(const ScriptOperand& input, Words& lanes) const {
    if (input.reach == AccessMode::ByValue) return lanes.fill(input.port.value);
    transfer(input, [&](auto& pack, unsigned lane) { lanes.set(lane, pack); });
  }

  DYAD_DEVICE void write(const ScriptOperand& z, const Words& lanes) const {
    transfer(z, [&](auto& pack, unsigned lane) { lanes.store(lane, pack); });
  }

 private:
  // Calls move(pack in memory, its first lane).
  template <class Move>
  DYAD_DEVICE static void transfer(const ScriptOperand& terminal, Move move) {
    char* const data = terminal.port.data;
    __builtin_assume(__isGlobal(data));
    const uint64_t first_pack = uint64_t{blockIdx.x} * (kPacks * kThreads) + threadIdx.x;
    if (terminal.port.layout == LayoutClass::Dense) {
      return visit_size<kSizesIn<Word>>(terminal.port, [&]<class T>(T) {
#pragma unroll
        for (unsigned pack = 0; pack < kPacks; ++pack)
          move(reinterpret_cast<Pack<T, kPack>*>(data)[first_pack + pack * kThreads], pack * kPack);
      });
    }
    unsigned position[kPacks];
    int offsets[kPacks];
#pragma unroll
    for (unsigned pack = 0; pack < kPacks; ++pack)
      position[pack] = (static_cast<unsigned>(first_pack) + pack * kThreads) * kPack;
    locate(terminal, position, offsets);
    const auto move_each = [&]<class Stored>(Stored* /*tag*/) {
#pragma unroll
      for (unsigned pack = 0; pack < kPacks; ++pack)
        move(*reinterpret_cast<Stored*>(data + offsets[pack]), pack * kPack);
    };
    visit_size<kSizesIn<Word>>(terminal.port, [&]<class T>(T) {
      terminal.reach == AccessMode::Repeats ? move_each(static_cast<Pack<T, 1>*>(nullptr))
                                            : move_each(static_cast<Pack<T, kPack>*>(nullptr));
    });
  }
};

}  // namespace dyad::detail::gpu
