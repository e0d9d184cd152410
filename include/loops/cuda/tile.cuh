// Where a tile's cells are in each operand.
#pragma once

#include <loops/cuda/schedule.h>

#include <loops/cuda/packs.cuh>

namespace dyad::detail::gpu {

// An element's address, and how many elements from there on lie at the first step's stride.
struct Place {
  char* address;
  int run;
};

// Moves `address` along a step by position mod extent, which it returns, and leaves the quotient.
DYAD_DEVICE uint64_t take_step(const AxisWithDivisor& step, uint64_t& position, char*& address) {
  const uint64_t quotient = position / step.divisor;
  const uint64_t index = position - quotient * step.extent;
  address += index * step.stride;
  position = quotient;
  return index;
}

DYAD_DEVICE char* walk(char* address, const AxisWithDivisor* steps, int rank, uint64_t position) {
#pragma unroll 1
  for (int i = 0; i + 1 < rank; ++i) take_step(steps[i], position, address);
  return address + position * steps[rank - 1].stride;
}

// Cell s is column s mod 2^log2_width of row s / 2^log2_width. A flat tile is a single row.
struct TileShape {
  unsigned log2_width, columns, rows;

  DYAD_DEVICE unsigned column(unsigned cell) const { return cell & ((1U << log2_width) - 1); }
  DYAD_DEVICE unsigned row(unsigned cell) const { return cell >> log2_width; }
  DYAD_DEVICE unsigned end() const { return ((rows - 1) << log2_width) + columns; }
  // For a cell before end(). It is not positive outside the array.
  DYAD_DEVICE int run(unsigned cell) const { return static_cast<int>(columns - column(cell)); }
};

struct Tile {
  TileShape shape;
  unsigned across, down = 0, plane = 0;  // which tile this is

  DYAD_DEVICE Tile(const Tiling& tiling, const AxisWithDivisor* steps, unsigned index) : across(index) {
    if (!tiling.tiled) {
      shape = {tiling.log2_cells, clip(tiling.length, index, tiling.log2_cells), 1};
      return;
    }
    const unsigned band = index / tiling.tiles_across;
    across = index - band * tiling.tiles_across.value;
    plane = band / tiling.tiles_down;
    down = band - plane * tiling.tiles_down.value;
    shape = {tiling.log2_width, clip(steps[0].extent, across, tiling.log2_width),
             clip(steps[1].extent, down, tiling.log2_cells - tiling.log2_width)};
  }

  DYAD_DEVICE bool is_whole(const Tiling& tiling) const {
    return shape.columns * shape.rows == 1U << tiling.log2_cells;
  }

  // Its first column; in a flat tiling, its first position.
  DYAD_DEVICE int64_t left() const { return int64_t{across} << shape.log2_width; }

 private:
  DYAD_DEVICE static unsigned clip(int64_t extent, unsigned index, unsigned log2_size) {
    return static_cast<unsigned>(extent >> log2_size) > index
               ? 1U << log2_size
               : static_cast<unsigned>(extent) - (index << log2_size);
  }
};

// A tile whose addresses are linear in its columns and rows.
struct Box {
  TileShape shape;
  char* origin;
  int64_t stride, row_stride;

  DYAD_DEVICE Place locate(unsigned cell) const {
    return {origin + shape.column(cell) * stride + shape.row(cell) * row_stride, shape.run(cell)};
  }

  DYAD_DEVICE bool rows_start_on(unsigned alignment) const {
    return (static_cast<unsigned>(reinterpret_cast<intptr_t>(origin) | row_stride) & (alignment - 1)) == 0;
  }

  // Whether its rows are contiguous, and a whole number of units of this many bytes.
  DYAD_DEVICE bool has_rows_of(unsigned unit, unsigned log2_size) const {
    return stride == 1U << log2_size && (shape.columns << log2_size) % unit == 0;
  }

  // A box with contiguous rows, as one of bytes.
  DYAD_DEVICE Box in_bytes(unsigned log2_size) const {
    return {{shape.log2_width + log2_size, shape.columns << log2_size, shape.rows}, origin, 1, row_stride};
  }

  // How far an address moves when its cell moves on by a multiple of the width, or along a single row.
  DYAD_DEVICE int64_t distance_of(unsigned cells) const {
    return shape.rows == 1 ? cells * stride : shape.row(cells) * row_stride;
  }
};

// A flat tile that runs through several rows of an operand. Only its first cell needs 64-bit arithmetic.
class Stretch {
 public:
  TileShape shape;
  int64_t stride;

  DYAD_DEVICE Stretch(const Tile& tile, char* data, const AxisWithDivisor* steps, int rank)
      : shape(tile.shape),
        stride(steps[0].stride),
        steps_(steps),
        data_(data),
        rank_(rank),
        first_row_(tile.left()) {
    char* unused = data;
    const uint64_t column = take_step(steps[0], first_row_, unused);
    lead_ = static_cast<unsigned>(min(steps[0].extent - column, uint64_t{shape.columns}));
    row_ = walk(data, steps + 1, rank - 1, first_row_);
    start_ = row_ + column * stride;
    if (rank > 2) {
      uint64_t position = first_row_;
      const uint64_t rows_left = steps[1].extent - take_step(steps[1], position, unused) - 1;
      is_planar_ = min(rows_left, uint64_t{shape.columns}) * row_length() >= shape.columns - lead_;
    }
  }

  // Whether it turned out to lie within its first row, from start().
  DYAD_DEVICE bool is_one_row() const { return lead_ == shape.columns; }
  DYAD_DEVICE char* start() const { return start_; }
  // Whether its rows are evenly spaced.
  DYAD_DEVICE bool is_planar() const { return is_planar_; }

  // Its row's length if that one row repeats throughout, and otherwise 0.
  DYAD_DEVICE unsigned period() const { return is_planar_ && steps_[1].stride == 0 ? row_length() : 0; }

  DYAD_DEVICE Place locate(unsigned cell) const {
    const auto cells_left = static_cast<int>(shape.columns - cell);
    if (cell < lead_) return {start_ + cell * stride, static_cast<int>(lead_ - cell)};
    cell -= lead_;
    const unsigned rows = cell / steps_[0].divisor.in_32_bits();
    const unsigned column = cell - rows * row_length();
    char* row = is_planar_ ? row_ + (rows + 1) * steps_[1].stride
                           : walk(data_, steps_ + 1, rank_ - 1, first_row_ + rows + 1);
    return {row + column * stride, min(static_cast<int>(row_length() - column), cells_left)};
  }

  // Moves to the next cell of a planar stretch.
  DYAD_DEVICE void advance(Place& place) const {
    const bool wraps = place.run == 1;
    place.address += wraps ? steps_[1].stride - (steps_[0].extent - 1) * stride : stride;
    place.run = wraps ? static_cast<int>(row_length()) : place.run - 1;
  }

 private:
  // Capped far above a tile's length.
  DYAD_DEVICE unsigned row_length() const {
    return static_cast<unsigned>(min(steps_[0].extent, int64_t{1} << 30));
  }

  const AxisWithDivisor* steps_;
  char *data_, *row_, *start_;
  int rank_;
  uint64_t first_row_;
  unsigned lead_;  // cells in the first row
  bool is_planar_ = true;
};

// One operand's part of a rectangle, or of a flat tile if it has a single step. `steps` are the port's own.
DYAD_DEVICE Box box_of(const Tiling& tiling, const AxisWithDivisor* steps, const Port& port,
                       const Tile& tile) {
  Box box{tile.shape, port.address() + tile.left() * steps[0].stride, steps[0].stride, 0};
  if (!tiling.tiled) return box;
  box.row_stride = steps[1].stride;
  box.origin += tile.down * steps[1].stride << (tiling.log2_cells - tiling.log2_width);
  if (tile.plane != 0) box.origin = walk(box.origin, steps + 2, port.rank - 2, tile.plane);
  if (port.access != Access::Transposed) return box;
  const TileShape flipped{tiling.log2_cells - tile.shape.log2_width, tile.shape.rows, tile.shape.columns};
  return {flipped, box.origin, box.row_stride, box.stride};
}

// Calls visitor(region) with one operand's part of a tile: a Box, or else a Stretch.
template <class Visitor>
DYAD_DEVICE void visit_region(const Tiling& tiling, const AxisWithDivisor* steps, const Port& port,
                              const Tile& tile, Visitor visitor) {
  steps += port.first_step;
  Box box = box_of(tiling, steps, port, tile);
  if (!tiling.tiled && port.rank > 1) {
    const Stretch stretch(tile, port.address(), steps, port.rank);
    if (!stretch.is_one_row()) return visitor(stretch);
    box.origin = stretch.start();
  }
  visitor(box);
}

DYAD_DEVICE unsigned skew_of(const char* address, unsigned alignment) {
  return static_cast<unsigned>(reinterpret_cast<uintptr_t>(address)) % alignment;
}

// Calls visit(offset) for this thread's chunks of a contiguous tile.
template <class Visit>
DYAD_DEVICE void for_each_chunk(unsigned bytes, Visit visit) {
#pragma unroll 1
  for (unsigned at = threadIdx.x * kChunkBytes; at < bytes; at += kThreads * kChunkBytes) visit(at);
}

DYAD_DEVICE char* shared_memory() {
  // An asynchronous copy that straddles sectors of shared memory reads its source twice.
  extern __shared__ __align__(128) uint4 dyad_shared_chunks[];
  return reinterpret_cast<char*>(dyad_shared_chunks);
}

DYAD_DEVICE char* buffer_of(const Port& port) { return shared_memory() + port.shared_offset; }

}  // namespace dyad::detail::gpu
