// A block's work on one tile: stage x and y in shared memory, whatever their layouts, adapt them to z's order
// and the op's type, run the op, and store the results in z or by way of z's buffer.
#pragma once

#include <loops/cuda/adapt.cuh>
#include <loops/cuda/compute.cuh>
#include <loops/cuda/staging.cuh>
#include <loops/cuda/writing.cuh>

namespace dyad::detail::gpu {

template <class Compute>
DYAD_DEVICE void adapt_input(const Schedule& schedule, const Port& port, const TileShape& shape) {
  if (port.access == Access::Transposed) {
    visit_size<Compute::kInputSizes>(
        port, [&]<class T>(T) { transpose_tile<T>(buffer_of(port), shape, schedule.log2_cells); });
    if (port.converts()) __syncthreads();
  }
  if constexpr (Compute::kIsCatalogue) {
    if (port.converts())
      Compute::template convert_tile<true>(port, port.is_constant() ? Compute::kPack : shape.end());
  }
}

// Where a tile's results go, in rows of the op's type.
struct Destination {
  char* origin;  // It is null for z's buffer.
  int64_t row_stride;
};

// That is z itself if whole, aligned packs can go straight there.
template <unsigned kPack>
DYAD_DEVICE Destination destination_of(const Schedule& schedule, const AxisWithDivisor* steps,
                                       const Tile& tile) {
  const Port& port = schedule.port[kZ];
  Destination destination{nullptr, 0};
  if (port.converts() || tile.shape.columns % kPack != 0) return destination;
  if (port.is_dense()) return {port.address() + (tile.left() << port.log2_size), 0};
  visit_region(schedule, steps, port, tile, [&]<class Region>(const Region& region) {
    if constexpr (std::is_same_v<Region, Box>) {
      if (region.stride == 1U << port.log2_size && region.rows_start_on(kPack << port.log2_size))
        destination = {region.origin, region.row_stride};
    }
  });
  return destination;
}

// The inputs are in shared memory, in z's order and in the op's types. If kHasLoopForEachOp, the op is chosen
// once, outside its loop. That saves a heavy op a fifth of its time, and doubles the time to compile the
// kernel.
template <class Compute, bool kHasLoopForEachOp>
DYAD_DEVICE void run_op_on_tile(const Schedule& schedule, const TileShape& shape, Destination destination) {
  constexpr unsigned kPack = Compute::kPack;
  const unsigned first = threadIdx.x * kPack;
  if (shape.run(first) <= 0) return;
  const auto load = [&]<class T>(int input, unsigned cell, T /*type*/) {
    const unsigned offset = (cell & schedule.cell_mask[input]) * sizeof(T);
    return load_chunk<kPack * sizeof(T)>(buffer_of(schedule.port[input]) + offset);
  };
  const auto xs = [&](unsigned cell) { return load(kX, cell, typename Compute::X{}); };
  const auto ys = [&](unsigned cell) { return load(kY, cell, typename Compute::Y{}); };

  const unsigned log2_size = schedule.port[kZ].log2_size_in_op;
  if (destination.origin == nullptr)
    destination = {buffer_of(schedule.port[kZ]), int64_t{1} << (log2_size + shape.log2_width)};
  const Box out{shape, destination.origin, 1 << log2_size, destination.row_stride};
  char* z = out.locate(first).address;
  const int64_t step = out.distance_of(kThreads * kPack);
  const auto loop = [&]<class Z>(Z /*type*/, auto function) {
#pragma unroll 1
    for (unsigned cell = first; cell < shape.end(); cell += kThreads * kPack, z += step) {
      const Chunk zs = function(xs(cell), ys(cell), shape.run(cell));
      visit_size<sizeof(Z) | (kHasLoopForEachOp ? 0 : sizeof(bool))>(
          log2_size, [&]<class T>(T) { store_chunk<kPack * sizeof(T)>(z, zs); });
    }
  };
  const KernelOp& op = schedule.op;
  if constexpr (kHasLoopForEachOp) {
    Compute::template visit_op<OpSet::All>(op.choice, op.params, xs(first), ys(first), loop);
  } else {
    loop(UnsignedOfSize<sizeof(typename Compute::Z)>{},
         [&](Chunk x, Chunk y, int count) { return apply<Compute, OpSet::All>(op, x, y, count); });
  }
}

template <class Compute, bool kHasLoopForEachOp>
DYAD_DEVICE void run_tile(const Schedule& schedule, const AxisWithDivisor* steps, unsigned index) {
  const Port* port = schedule.port;
  const auto this_tile = [&] { return Tile(schedule, steps, opaque(index)); };
  if (const Tile first = this_tile(); schedule.has_aligned_tiles && first.is_whole(schedule)) {
    stage_aligned_tile<Compute::kInputSizes>(schedule, steps, port[kX], first);
    stage_aligned_tile<Compute::kInputSizes>(schedule, steps, port[kY], first);
  } else {
    stage_input<Compute::kInputSizes>(schedule, steps, port[kX], first);
    stage_input<Compute::kInputSizes>(schedule, steps, port[kY], this_tile());
  }
  const Tile tile = this_tile();
  const Destination destination = destination_of<Compute::kPack>(schedule, steps, tile);
  await_copies();
  if (schedule.adapts) {
#pragma unroll 1
    for (int input = kX; input <= kY; ++input) adapt_input<Compute>(schedule, port[input], tile.shape);
    __syncthreads();
  }
  run_op_on_tile<Compute, kHasLoopForEachOp>(schedule, tile.shape, destination);
  if (destination.origin != nullptr) return;

  __syncthreads();
  if constexpr (Compute::kIsCatalogue) {
    if (port[kZ].converts()) {
      Compute::template convert_tile<false>(port[kZ], tile.shape.end());
      __syncthreads();
    }
  }
  write_results<Compute::kResultSizes>(schedule, steps, port[kZ], this_tile());
}

}  // namespace dyad::detail::gpu
