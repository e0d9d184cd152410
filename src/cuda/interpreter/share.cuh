// One thread's share of any tile, and how it moves between memory and registers.
#pragma once

#include <loops/cuda/adapt.cuh>
#include <loops/cuda/writing.cuh>

#include "cuda/interpreter/lanes.cuh"

namespace dyad::detail::gpu {

DYAD_DEVICE const AxisWithDivisor* steps_of(const Script& script) {
  return script.far_steps != nullptr ? script.far_steps : script[script.steps];
}

template <class Word>
__device__ __attribute__((noinline)) void stage_inputs(const Script& script) {
  const Tile tile(script.tiling, steps_of(script), blockIdx.x);
  const ScriptOperand* const first = script[script.terminals];
  const ScriptOperand* const z = first + script.terminals.count - 1;
  for (const ScriptOperand* input = first; input != z; ++input) {
    if (input->reach == AccessMode::Staged)
      stage_input<kSizesIn<Word>>(script.tiling, steps_of(script), input->port, tile);
  }
  await_copies();
  for (const ScriptOperand* input = first; input != z; ++input) {
    if (input->port.layout != LayoutClass::Transposed) continue;
    visit_size<kSizesIn<Word>>(input->port, [&]<class T>(T) {
      transpose_tile<T>(buffer_of(input->port), tile.shape, script.tiling.log2_cells);
    });
  }
  __syncthreads();
}

template <class Word>
__device__ __attribute__((noinline)) void unstage_z(const Script& script) {
  __syncthreads();
  write_results<kSizesIn<Word>>(script.tiling, steps_of(script),
                                script[script.terminals][script.terminals.count - 1].port,
                                Tile(script.tiling, steps_of(script), blockIdx.x));
}

// A lane outside the array reads one inside it, so loads need no guard and ops meet no odd values.
template <class Word>
class Share {
  using Words = Lanes<Word>;
  static constexpr unsigned kPack = Words::kPack;
  using Offsets = int[kPacks];

 public:
  DYAD_DEVICE explicit Share(const Script& script) : script_(script) {
    Tile tile(script.tiling, steps_of(script), blockIdx.x);
    if (script.items.count > 0) enter_batch_item(tile);
    const TileShape& shape = tile.shape;
    first_ = tile.left();
    if (script.tiling.tiled)
      first_ += (tile.plane * script.rows + (tile.down << (script.tiling.log2_cells - shape.log2_width))) *
                script.columns;
    is_ragged_ = shape.columns % kPack != 0;
#pragma unroll
    for (unsigned pack = 0; pack < kPacks; ++pack) {
      const unsigned cell = Words::cell(pack);
      const int run = cell < shape.end() ? min(shape.run(cell), int{kPack}) : 0;
      inside_ |= run > 0 ? ((1U << run) - 1) << (pack * kPack) : 0;
      distance_[pack] =
          run > 0 ? shape.row(cell) * static_cast<unsigned>(script.columns) + shape.column(cell) : 0;
    }
  }

  // Bit i is set if lane i is inside the array.
  DYAD_DEVICE unsigned inside() const { return opaque(inside_); }

  DYAD_DEVICE void fetch(const ScriptOperand& input, Words& lanes) const {
    if (input.reach == AccessMode::ByValue)
      return lanes.fill(script_.items.count > 0 ? item().data[input.given_as] : input.port.value);
    transfer(input, [&]<unsigned kLanes>(auto& pack, unsigned lane, Count<kLanes>) {
      lanes.template set<kLanes>(lane, pack);
    });
  }

  DYAD_DEVICE void write(const ScriptOperand& z, const Words& lanes) const {
    transfer(z, [&](auto& pack, unsigned lane, auto /*count*/) {
      if (has(lane)) lanes.store(lane, pack);
    });
    if (z.reach == AccessMode::Staged) unstage_z<Word>(script_);
  }

 private:
  template <unsigned kCount>
  using Count = std::integral_constant<unsigned, kCount>;

  DYAD_DEVICE bool has(unsigned lane) const { return (inside() >> lane & 1) != 0; }

  DYAD_DEVICE const BatchItem& item() const { return script_[script_.items][item_]; }

  DYAD_DEVICE void enter_batch_item(Tile& tile) {
    for (unsigned count = script_.items.count; count > 1; count -= count / 2) {
      if (script_[script_.items][item_ + count / 2].first_tile <= blockIdx.x) item_ += count / 2;
    }
    tile.across = blockIdx.x - item().first_tile;
    tile.shape.columns = min(item().length - static_cast<unsigned>(tile.left()), 1U << tile.shape.log2_width);
  }

  // Of one element of each pack. A single step starts from the tile, so that any length will do.
  DYAD_DEVICE void locate_element(const ScriptOperand& terminal, unsigned element, Offsets& offsets) const {
    const unsigned start = terminal.port.rank == 1 ? 0 : static_cast<unsigned>(first_);
    unsigned position[kPacks];
#pragma unroll
    for (unsigned pack = 0; pack < kPacks; ++pack)
      position[pack] = start + distance_[pack] + (element != 0 && has(pack * kPack + element) ? element : 0);
    locate(terminal, position, offsets);
  }

  // Calls move(pack in memory, first lane, count of lanes) for all of the lanes.
  template <class Move>
  DYAD_DEVICE void transfer(const ScriptOperand& terminal, Move move) const {
    const OperandLayout& port = terminal.port;
    char* start = script_.items.count > 0 ? ieee::bit_cast<char*>(item().data[terminal.given_as]) : port.data;
    if (port.rank == 1) start += first_ * terminal.walk.stride;
    Offsets offsets;
    const auto move_each = [&]<unsigned kElements>(Count<kElements>, unsigned element, auto lanes) {
      visit_size<kSizesIn<Word>>(port, [&]<class T>(T) {
#pragma unroll
        for (unsigned pack = 0; pack < kPacks; ++pack)
          move(*reinterpret_cast<Pack<T, kElements>*>(start + offsets[pack]), pack * kPack + element, lanes);
      });
    };

    const bool is_skewed =
        (static_cast<unsigned>(reinterpret_cast<uintptr_t>(start)) & ((kPack << port.log2_size) - 1)) != 0;
    if (terminal.reach == AccessMode::Elements ||
        (terminal.reach == AccessMode::Packs && (is_ragged_ || is_skewed))) {
#pragma unroll
      for (unsigned element = 0; element < kPack; ++element) {
        locate_element(terminal, element, offsets);
        move_each(Count<1>{}, element, Count<1>{});
      }
      return;
    }
    if (terminal.reach == AccessMode::Staged) {
      start = buffer_of(port);
#pragma unroll
      for (unsigned pack = 0; pack < kPacks; ++pack)
        offsets[pack] = has(pack * kPack) ? static_cast<int>(Words::cell(pack) << port.log2_size) : 0;
    } else {
      locate_element(terminal, 0, offsets);
    }
    terminal.reach == AccessMode::Repeats ? move_each(Count<1>{}, 0, Count<kPack>{})
                                          : move_each(Count<kPack>{}, 0, Count<kPack>{});
  }

  const Script& script_;
  int64_t first_;              // the tile's first position
  unsigned distance_[kPacks];  // each pack's from it
  unsigned inside_ = 0, item_ = 0;
  bool is_ragged_;
};

}  // namespace dyad::detail::gpu
