// Brings an input's tile into shared memory as stored, a chunk for each thread at a time.
#pragma once

#include <loops/cuda/chunks.cuh>

namespace dyad::detail::gpu {

// A chunk in which a row ends.
template <class T, class Region>
DYAD_DEVICE void stage_ragged_chunk(char* to, const Region& region, unsigned cell, Place place) {
  constexpr unsigned kCount = kChunkBytes / sizeof(T);
  if constexpr (std::is_same_v<Region, Stretch>) {
    if (region.is_planar() && cell + kCount <= region.shape.columns) {
      return gather_chunk<T>(to, [&] {
        const char* address = place.address;
        region.advance(place);
        return address;
      });
    }
  }
#pragma unroll 1
  for (unsigned i = 0; i < kCount; ++i, --place.run, place.address += region.stride) {
    if (std::is_same_v<Region, Stretch> && place.run == 0) place = region.locate(cell + i);
    if (place.run <= 0) return;
    if constexpr (sizeof(T) >= 4) {
      copy_async<sizeof(T)>(to + i * sizeof(T), place.address);
    } else {
      reinterpret_cast<T*>(to)[i] = in_global<T>(place.address);
    }
  }
}

// The padding before a row of a transposed tile. Each lane later reads a chunk's worth of rows, and this puts
// neighbouring lanes in different banks.
DYAD_DEVICE unsigned crossed_padding(unsigned row, const Port& port) {
  return row << port.log2_size & (port.access == Access::Transposed ? -kChunkBytes : 0);
}

// The usual box, whose rows are whole chunks: a thread keeps to one column of it, or to its only row. False
// for any other.
DYAD_DEVICE bool stage_rows(const Port& port, const Box& elements) {
  if (!elements.has_rows_of(kChunkBytes, port.log2_size)) return false;
  const bool is_aligned = elements.rows_start_on(kChunkBytes);
  if (!is_aligned && port.log2_size >= 2) return false;  // these can be copied asynchronously one by one
  const Box box = elements.in_bytes(port.log2_size);
  const TileShape& shape = box.shape;

  const int64_t step = box.distance_of(kThreads * kChunkBytes);
  const Place first = box.locate(threadIdx.x * kChunkBytes);
  const auto for_each_copy = [&](auto copy) {
    const char* from = first.address;
    for_each_chunk(first.run > 0 ? shape.end() : 0, [&](unsigned at) {
      copy(buffer_of(port) + at + crossed_padding(shape.row(at), port), from);
      from += step;
    });
  };
  if (is_aligned) {
    for_each_copy([](char* to, const char* from) { copy_async<kChunkBytes>(to, from); });
    return true;
  }
  const char* highest_row = box.origin + (box.row_stride > 0 ? (shape.rows - 1) * box.row_stride : 0);
  if (!is_clear_of_end(highest_row + shape.columns, port)) return false;
  // These loads wait in registers, one at a time, so L2 asks for them all first.
  for_each_copy([](char* /*to*/, const char* from) { prefetch_to_l2(from); });
  for_each_copy([](char* to, const char* from) { *reinterpret_cast<uint4*>(to) = load_shifted(from); });
  return true;
}

// A row of one value.
template <class T>
DYAD_DEVICE bool stage_pattern(char* buffer, const Box& box) {
  if (box.shape.rows != 1 || box.stride != 0) return false;
  const uint4 chunk = repeat(in_global<T>(box.origin));
  for_each_chunk(box.shape.columns * sizeof(T),
                 [&](unsigned at) { *reinterpret_cast<uint4*>(buffer + at) = chunk; });
  return true;
}

// A short row that repeats, as in (n, 3) + (3). Chunks a period apart are equal, so a thread gathers only
// one.
template <class T>
DYAD_DEVICE bool stage_pattern(char* buffer, const Stretch& stretch) {
  constexpr unsigned kCount = kChunkBytes / sizeof(T);
  const unsigned period = stretch.period();
  if (period == 0 || period > kThreads / 2 || stretch.shape.columns < kThreads * kCount) return false;
  const unsigned threads = kThreads - kThreads % period;
  if (threadIdx.x >= threads) return true;
  Place place = stretch.locate(threadIdx.x * kCount);
  auto* const chunks = reinterpret_cast<uint4*>(buffer);
#pragma unroll 2
  for (unsigned i = 0; i < kCount; ++i, stretch.advance(place))
    reinterpret_cast<T*>(chunks + threadIdx.x)[i] = in_global<T>(place.address);
  asm volatile("" ::: "memory");  // the chunk is read as another type
  const uint4 chunk = chunks[threadIdx.x];
#pragma unroll 1
  for (unsigned index = threadIdx.x + threads; index * kCount < stretch.shape.columns; index += threads)
    chunks[index] = chunk;
  return true;
}

template <class T, class Region>
DYAD_DEVICE void stage_region(const Port& port, const Region& region) {
  if (stage_pattern<T>(buffer_of(port), region)) return;
  constexpr unsigned kCount = kChunkBytes / sizeof(T);
  if (sizeof(T) < 4 && region.stride == sizeof(T)) {  // as in stage_rows
    const unsigned cell = threadIdx.x * (kPrefetchBytes / sizeof(T));
    const Place place = region.locate(cell < region.shape.end() ? cell : 0);
    if (place.run > 0) prefetch_to_l2(place.address);
  }
#pragma unroll 1
  for (unsigned cell = threadIdx.x * kCount; cell < region.shape.end(); cell += kThreads * kCount) {
    char* to = buffer_of(port) + cell * sizeof(T);
    if (std::is_same_v<Region, Box>) to += crossed_padding(region.shape.row(cell), port);
    const Place place = region.locate(cell);
    if (place.run >= static_cast<int>(kCount)) {
      stage_chunk<T>(to, place.address, region.stride, port);
    } else {
      stage_ragged_chunk<T>(to, region, cell, place);
    }
  }
}

template <unsigned kSizes>
DYAD_DEVICE void stage_constant(const Port& port) {
  if (threadIdx.x >= kConstantBytes / kChunkBytes) return;
  visit_size<kSizes>(port, [&]<class T>(T) {
    const T value = port.access == Access::ByValue ? static_cast<T>(port.data) : in_global<T>(port.address());
    reinterpret_cast<uint4*>(buffer_of(port))[threadIdx.x] = repeat(value);
  });
}

template <unsigned kSizes>
DYAD_DEVICE void stage_input(const Tiling& tiling, const AxisWithDivisor* steps, const Port& port,
                             const Tile& tile) {
  const unsigned bytes = tile.shape.columns << port.log2_size;
  if (port.is_dense() && bytes % kChunkBytes == 0) {
    char* const buffer = buffer_of(port);
    const char* from = port.address() + (tile.left() << port.log2_size);
    for_each_chunk(bytes, [&](unsigned at) { copy_async<kChunkBytes, true>(buffer + at, from + at); });
  } else if (!port.is_constant()) {
    visit_region(tiling, steps, port, tile, [&]<class Region>(const Region& region) {
      if constexpr (std::is_same_v<Region, Box>) {
        if (stage_rows(port, region)) return;
      }
      visit_size<kSizes>(port, [&]<class T>(T) { stage_region<T>(port, region); });
    });
  } else {
    stage_constant<kSizes>(port);
  }
}

// What stage_input does for a whole rectangle, in a third of the instructions, which gains up to 10%. It
// needs has_aligned_tiles.
template <unsigned kSizes>
DYAD_DEVICE void stage_aligned_tile(const Tiling& tiling, const AxisWithDivisor* steps, const Port& port,
                                    const Tile& tile) {
  if (port.is_constant()) return stage_constant<kSizes>(port);
  const Box box = box_of(tiling, steps + port.first_step, port, tile).in_bytes(port.log2_size);
  const char* from = box.locate(threadIdx.x * kChunkBytes).address;
  const int64_t step = box.shape.row(kThreads * kChunkBytes) * box.row_stride;
  for_each_chunk(1U << (tiling.log2_cells + port.log2_size), [&](unsigned at) {
    copy_async<kChunkBytes>(buffer_of(port) + at + crossed_padding(box.shape.row(at), port), from);
    from += step;
  });
}

}  // namespace dyad::detail::gpu
