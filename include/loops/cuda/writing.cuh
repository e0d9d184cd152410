// Takes a tile of results from shared memory to a z that is strided, unaligned or of another type.
#pragma once

#include <loops/cuda/tile.cuh>

namespace dyad::detail::gpu {

// Writes rows of whole words that start anywhere, in the aligned words within them and then their ends. A
// thread's words must all be as far from alignment.
DYAD_DEVICE void write_skewed_rows(const char* buffer, const Box& bytes) {
  constexpr unsigned kWord = sizeof(uint32_t);
  const auto head_of = [](const char* row) { return -skew_of(row, kWord) % kWord; };
  const TileShape& shape = bytes.shape;
  Place place = bytes.locate(threadIdx.x * kWord);
  const unsigned head = head_of(place.address);
  const unsigned to_last_word = head == 0 ? 0 : kWord;
  const unsigned end = place.run > static_cast<int>(to_last_word) ? shape.end() - to_last_word : 0;
  const int64_t step = bytes.distance_of(kThreads * kWord);
  const auto word_at = [&](unsigned at) { return *reinterpret_cast<const uint32_t*>(buffer + at); };
#pragma unroll 4
  for (unsigned at = threadIdx.x * kWord; at < end; at += kThreads * kWord, place.address += step)
    in_global<uint32_t>(place.address + head) =
        __funnelshift_r(word_at(at), word_at(at + to_last_word), 8 * head);

#pragma unroll 1
  for (unsigned row = threadIdx.x / kWord; row < shape.rows; row += kThreads / kWord) {
    char* const start = bytes.origin + row * bytes.row_stride;
    const unsigned column =
        threadIdx.x % kWord + (threadIdx.x % kWord < head_of(start) ? 0 : shape.columns - kWord);
    if (head_of(start) != 0) in_global<char>(start + column) = buffer[(row << shape.log2_width) + column];
  }
}

// Writes contiguous rows in chunks, or those of short elements in words. False if the box allows neither.
DYAD_DEVICE bool write_rows(const Port& port, const Box& box) {
  const char* const buffer = buffer_of(port);
  const Box bytes = box.in_bytes(port.log2_size);
  if (box.has_rows_of(kChunkBytes, port.log2_size) && box.rows_start_on(kChunkBytes)) {
    for_each_chunk(bytes.shape.end(), [&](unsigned at) {
      const Place place = bytes.locate(at);
      if (place.run > 0) in_global<uint4>(place.address) = *reinterpret_cast<const uint4*>(buffer + at);
    });
    return true;
  }
  constexpr unsigned kWord = sizeof(uint32_t);
  const bool keeps_skew = box.shape.rows == 1 || bytes.shape.row(kThreads * kWord) >= kWord;
  if (port.log2_size >= kLog2<kWord> || !box.has_rows_of(kWord, port.log2_size) || !keeps_skew) return false;
  write_skewed_rows(buffer, bytes);
  return true;
}

// Neighbouring lanes write neighbouring elements, which coalesces at any alignment.
template <class T>
DYAD_DEVICE void write_region(const T* buffer, const Box& box) {
  const TileShape& shape = box.shape;
  // A thread keeps to one column of a narrow tile, and to one row of a wide one.
  const bool is_narrow = shape.row(kThreads) > 0;
  const int64_t stride = is_narrow ? shape.row(kThreads) * box.row_stride : kThreads * box.stride;
#pragma unroll 1
  for (unsigned row = 0; row < (is_narrow ? 1 : shape.rows); ++row) {
    unsigned cell = (row << shape.log2_width) + threadIdx.x;
    const unsigned end = is_narrow ? shape.end() : (row << shape.log2_width) + shape.columns;
    Place place = box.locate(cell);
    if (place.run <= 0) return;
#pragma unroll 4
    for (; cell < end; cell += kThreads, place.address += stride) in_global<T>(place.address) = buffer[cell];
  }
}

// A thread takes at least a word at a time, since locating it costs more than writing it.
template <class T>
DYAD_DEVICE void write_region(const T* buffer, const Stretch& stretch) {
  constexpr int kCount = larger(4 / sizeof(T), 1);
  using Word = UnsignedOfSize<kCount * sizeof(T)>;
#pragma unroll 1
  for (unsigned cell = threadIdx.x * kCount; cell < stretch.shape.columns; cell += kThreads * kCount) {
    Place place = stretch.locate(cell);
    if (kCount == 1 ||
        (place.run >= kCount && stretch.stride == sizeof(T) && skew_of(place.address, sizeof(Word)) == 0)) {
      in_global<Word>(place.address) = *reinterpret_cast<const Word*>(buffer + cell);
    } else if (place.run >= kCount) {
#pragma unroll
      for (int i = 0; i < kCount; ++i, place.address += stretch.stride)
        in_global<T>(place.address) = buffer[cell + i];
    } else {
#pragma unroll 1
      for (unsigned i = cell; i < min(cell + kCount, stretch.shape.columns); ++i)
        in_global<T>(stretch.locate(i).address) = buffer[i];
    }
  }
}

// Copies z's buffer to z.
template <unsigned kSizes>
DYAD_DEVICE void write_results(const Tiling& tiling, const AxisWithDivisor* steps, const Port& port,
                               const Tile& tile) {
  visit_region(tiling, steps, port, tile, [&]<class Region>(const Region& region) {
    if constexpr (std::is_same_v<Region, Box>) {
      if (write_rows(port, region)) return;
    }
    visit_size<kSizes>(
        port, [&]<class T>(T) { write_region(reinterpret_cast<const T*>(buffer_of(port)), region); });
  });
}

}  // namespace dyad::detail::gpu
