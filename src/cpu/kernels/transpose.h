// Transposes blocks in registers, a square of whole registers at a time.
#pragma once

#include "cpu/kernels/prefetch.h"
#include "cpu/kernels/vector_avx512.h"
#include "cpu/target.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// Treats each 128-bit part of kCount registers as a square matrix, and transposes it. Interleaving
// register i with register i + kCount/2 rotates the bits of (register, lane), so log2(kCount) rounds do it.
template <class Tag, size_t kCount>
DYAD_INLINE void transpose_within_parts(Tag tag, hn::Vec<Tag> (&rows)[kCount]) {
  DYAD_UNROLL
  for (size_t round = 1; round < kCount; round *= 2) {
    hn::Vec<Tag> mixed[kCount];
    DYAD_UNROLL
    for (size_t i = 0; i < kCount / 2; ++i) {
      mixed[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + kCount / 2]);
      mixed[2 * i + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + kCount / 2]);
    }
    DYAD_UNROLL
    for (size_t i = 0; i < kCount; ++i) rows[i] = mixed[i];
  }
}

// These transpose the 128-bit parts themselves. The form for four is in vector_avx512.h.
template <class Tag>
DYAD_INLINE void transpose_parts(Tag /*tag*/, hn::Vec<Tag> (& /*rows*/)[1]) {}
template <class Tag>
DYAD_INLINE void transpose_parts(Tag tag, hn::Vec<Tag> (&rows)[2]) {
  const auto lower = hn::ConcatLowerLower(tag, rows[1], rows[0]);
  rows[1] = hn::ConcatUpperUpper(tag, rows[1], rows[0]);
  rows[0] = lower;
}

// Each line is read whole and once, since rows at a power-of-two pitch evict each other from L1.
template <class T, size_t kBytes>
DYAD_INLINE void transpose_square(char* to, int64_t to_pitch, const char* from, int64_t from_pitch,
                                  int64_t prefetch_offset, bool stream) {
  constexpr size_t kParts = kBytes / 16;
  constexpr size_t kPerPart = 16 / sizeof(T);
  using Tag = hn::FixedTag<T, kBytes / sizeof(T)>;
  constexpr Tag kTag;

  hn::Vec<Tag> groups[kParts][kPerPart];
  DYAD_UNROLL
  for (auto& group : groups) {
    DYAD_UNROLL
    for (auto& row : group) {
      row = hn::LoadU(kTag, reinterpret_cast<const T*>(from));
      __builtin_prefetch(from + prefetch_offset, 0, kIntoL2);
      from += from_pitch;
    }
    transpose_within_parts(kTag, group);
  }
  DYAD_UNROLL
  for (size_t i = 0; i < kPerPart; ++i) {
    hn::Vec<Tag> rows[kParts];
    DYAD_UNROLL
    for (size_t part = 0; part < kParts; ++part) rows[part] = groups[part][i];
    transpose_parts(kTag, rows);
    DYAD_UNROLL
    for (size_t part = 0; part < kParts; ++part) {
      T* row = reinterpret_cast<T*>(to + static_cast<int64_t>(part * kPerPart + i) * to_pitch);
      stream ? hn::Stream(rows[part], kTag, row) : hn::StoreU(rows[part], kTag, row);
    }
  }
}

// `to` has adjacent columns and `from` adjacent rows. Returns false if the block is too thin.
template <class T, size_t kBytes = kRegisterBytes>
bool transpose(Block to, Block from, int64_t columns, int64_t rows, bool stream) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kSide = kBytes / kSize;
  if (columns < kSide || rows < kSide) {
    if constexpr (kBytes > 16) return transpose<T, kBytes / 2>(to, from, columns, rows, false);
    return false;
  }
  const auto misalignment =
      (reinterpret_cast<intptr_t>(to.data) | to.row_stride | columns * kSize) % kCacheLine;
  stream = stream && kBytes == kCacheLine && misalignment == 0;

  // The last square of each row and column steps back, over elements already copied.
  const auto copy_square = [&](int64_t i, int64_t j) __attribute__((always_inline)) {
    const int64_t column = i + kSide > columns ? columns - kSide : i;
    const int64_t row = j + kSide > rows ? rows - kSide : j;
    transpose_square<T, kBytes>(to.data + row * to.row_stride + column * kSize, to.row_stride,
                                from.data + column * from.column_stride + row * kSize, from.column_stride,
                                kSide * from.column_stride, stream);
  };
  // The side that is spread wider in memory is taken along its lines.
  const bool along_to = to.row_stride > from.column_stride;
  for (int64_t outer = 0; outer < (along_to ? rows : columns); outer += kSide) {
    for (int64_t inner = 0; inner < (along_to ? columns : rows); inner += kSide) {
      copy_square(along_to ? inner : outer, along_to ? outer : inner);
    }
  }
  return true;
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
