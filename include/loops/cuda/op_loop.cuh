// The loop that runs an op over a staged tile, and stores its results in z or in z's buffer.
#pragma once

#include <loops/cuda/tile.cuh>

namespace dyad::detail::gpu {

// A tile whose inputs are in shared memory, in z's order and in the kernel's types.
struct Operands {
  TileShape shape;
  const char* x;
  const char* y;
  unsigned x_mask, y_mask;  // 0 for a constant
  char* z;                  // in global memory, or null for z's buffer
  int64_t z_row_stride;
};

// Calls op(xs, ys, zs, run) for each pack of a tile. Its elements from `run` on are leftovers.
template <class X, class Y, class Z, class Function>
DYAD_DEVICE void for_each_pack(const Operands& tile, const OperandLayout& z_port, Function op) {
  constexpr unsigned kWidest = larger(larger(sizeof(X), sizeof(Y)), sizeof(Z));
  constexpr unsigned kCount = smaller(kChunkBytes / kWidest, kMaxPack);
  const TileShape& shape = tile.shape;
  const unsigned first = threadIdx.x * kCount;
  if (shape.run(first) <= 0) return;
  const Box out = tile.z != nullptr
                      ? Box{shape, tile.z, sizeof(Z), tile.z_row_stride}
                      : Box{shape, buffer_of(z_port), sizeof(Z), int64_t{sizeof(Z)} << shape.log2_width};
  char* z = out.locate(first).address;
  const int64_t step = out.distance_of(kThreads * kCount);
#pragma unroll 1
  for (unsigned cell = first; cell < shape.end(); cell += kThreads * kCount, z += step) {
    const auto xs = *reinterpret_cast<const Pack<X, kCount>*>(tile.x + (cell & tile.x_mask) * sizeof(X));
    const auto ys = *reinterpret_cast<const Pack<Y, kCount>*>(tile.y + (cell & tile.y_mask) * sizeof(Y));
    Pack<Z, kCount> zs{};
    op(xs.element, ys.element, zs.element, shape.run(cell));
    *reinterpret_cast<decltype(zs)*>(z) = zs;
  }
}

// Sets tile.z if whole, aligned packs can go straight to z.
DYAD_DEVICE void try_direct_store(const Schedule& schedule, const AxisWithDivisor* steps, const Tile& tile,
                                  Operands& operands) {
  const OperandLayout& port = schedule.port[kZ];
  if (port.converts || tile.shape.columns % kMaxPack != 0) return;
  if (port.layout == LayoutClass::Dense) {
    operands.z = port.data + (tile.left() << port.log2_size);
    return;
  }
  visit_region(schedule, steps, port, tile, [&]<class Region>(const Region& region) {
    if constexpr (std::is_same_v<Region, Box>) {
      if (region.stride != 1U << port.log2_size ||
          !region.rows_start_on(min(kMaxPack << port.log2_size, kChunkBytes)))
        return;
      operands.z = region.origin;
      operands.z_row_stride = region.row_stride;
    }
  });
}

}  // namespace dyad::detail::gpu
