// Gathers, scatters and transposes, written per element size and not per op.
#include "cpu/kernels/gather.h"

#if DYAD_HAS_VECTORS
#include "cpu/kernels/transpose.h"
#endif

namespace dyad::detail::cpu::DYAD_TARGET {
namespace {

#if DYAD_HAS_VECTORS
constexpr int64_t kWidestPiece = kRegisterBytes;
#else
constexpr int64_t kWidestPiece = 16;
#endif

template <class T>
DYAD_INLINE void copy_line(char* to, int64_t to_stride, const char* from, int64_t from_stride,
                           int64_t count) {
  constexpr int64_t kSize = sizeof(T);
  if (to_stride == kSize) {
    switch (from_stride) {
      case -kSize: return gather_fixed<T, -1>(to, from, count);
      case 0: return copy_fixed<T, 0>(to, from, count);
      case kSize: return copy_fixed<T, 1>(to, from, count);
      case 2 * kSize: return gather_fixed<T, 2>(to, from, count);
      case 3 * kSize: return gather_fixed<T, 3>(to, from, count);
      case 4 * kSize: return gather_fixed<T, 4>(to, from, count);
      default: break;
    }
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) __builtin_memcpy(to + i * to_stride, from + i * from_stride, kSize);
}

// Fills packed rows of a few columns, each from its own contiguous line; they may all be the same line.
template <class T, int64_t kColumns>
DYAD_INLINE void interleave(char* __restrict to, const char* __restrict from, int64_t column_stride,
                            int64_t rows) {
  using Aliasing __attribute__((may_alias)) = T;
  auto* out = reinterpret_cast<Aliasing*>(to);
  for (int64_t row = 0; row < rows; ++row) {
    DYAD_UNROLL
    for (int64_t column = 0; column < kColumns; ++column) {
      out[row * kColumns + column] = reinterpret_cast<const Aliasing*>(from + column * column_stride)[row];
    }
  }
}

// Copies short rows in pieces of kWidth bytes, the last of which steps back. With kSpreads, each row of the
// source is one element.
template <class T, bool kSpreads, int64_t kWidth = kWidestPiece>
DYAD_INLINE void copy_short_rows(Block to, Block from, int64_t bytes, int64_t rows) {
  if constexpr (kWidth > int64_t{sizeof(T)}) {
    if (bytes < kWidth) return copy_short_rows<T, kSpreads, kWidth / 2>(to, from, bytes, rows);
  }
  using Piece __attribute__((vector_size(kWidth))) = T;
  for (; rows > 0; --rows, to.data += to.row_stride, from.data += from.row_stride) {
    Piece piece = {};
    if constexpr (kSpreads) piece += Scalar<T>::load(from.data).value;
    const auto copy_piece = [&](int64_t at) __attribute__((always_inline)) {
      if constexpr (!kSpreads) __builtin_memcpy(&piece, from.data + at, kWidth);
      __builtin_memcpy(to.data + at, &piece, kWidth);
    };
    // Only the widest pieces can be more than two to a row.
    copy_piece(0);
    for (int64_t at = kWidth; kWidth == kWidestPiece && at < bytes - kWidth; at += kWidth) copy_piece(at);
    if (bytes > kWidth) copy_piece(bytes - kWidth);
  }
}

template <class T>
void copy_block(Block to, Block from, int64_t columns, int64_t rows, [[maybe_unused]] bool stream) {
  constexpr int64_t kSize = sizeof(T);
  if (rows > 1 && to.column_stride == kSize && from.row_stride == kSize) {
    if (to.row_stride == columns * kSize) {
      if (columns == 2) return interleave<T, 2>(to.data, from.data, from.column_stride, rows);
      if (columns == 3) return interleave<T, 3>(to.data, from.data, from.column_stride, rows);
      if (columns == 4) return interleave<T, 4>(to.data, from.data, from.column_stride, rows);
    }
#if DYAD_HAS_VECTORS
    if (from.column_stride != 0 && transpose<T>(to, from, columns, rows, stream)) return;
#endif
  }
  if (to.column_stride == kSize) {
    if (from.column_stride == 0) return copy_short_rows<T, true>(to, from, columns * kSize, rows);
    if (from.column_stride == kSize) return copy_short_rows<T, false>(to, from, columns * kSize, rows);
  }
  constexpr int64_t kShortLine = 8;
  if (columns < kShortLine && rows > columns) {
    to = flipped(to);
    from = flipped(from);
    const int64_t lines = columns;
    columns = rows;
    rows = lines;
  }
  for (int64_t row = 0; row < rows; ++row) {
    copy_line<T>(to.data + row * to.row_stride, to.column_stride, from.data + row * from.row_stride,
                 from.column_stride, columns);
  }
}

}  // namespace

BlockCopy find_copy(int element_size) {
  switch (element_size) {
    case 1: return copy_block<uint8_t>;
    case 2: return copy_block<uint16_t>;
    case 4: return copy_block<uint32_t>;
    default: return copy_block<uint64_t>;
  }
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
