// A position in one operand.
#pragma once

#include <loops/plan/axes.h>

#include <algorithm>

#include "cpu/target.h"

namespace dyad::detail::cpu {

class Cursor {
 public:
  // `data` is null for an input that is never read.
  Cursor(const OperandAxes& axes, char* data, int64_t position) : axes_(axes), row_(data + axes.offset) {
    for (int i = 0; i < axes.rank; ++i) {
      const Axis& axis = axes.axis[i];
      const bool inside = position < axis.extent;  // spares most calls a division
      index_[i] = inside ? position : position % axis.extent;
      position = inside ? 0 : position / axis.extent;
      if (i > 0) row_ += index_[i] * axis.stride;
    }
  }

  [[nodiscard]] char* address() const { return row_ + index_[0] * axes_.axis[0].stride; }
  [[nodiscard]] int64_t left_in_row() const { return axes_.axis[0].extent - index_[0]; }

  void advance(int64_t count) {
    DYAD_ASSERT(count <= left_in_row());
    index_[0] += count;
    if (index_[0] == axes_.axis[0].extent) advance_rows(1);
  }

  // Evenly spaced stretches of the same length.
  struct Lines {
    int64_t count, pitch;
  };

  // The lines of `length` elements that come next, given that one fits in this row.
  [[nodiscard]] Lines lines_of(int64_t length) const {
    if (is_whole_row(length)) return {axes_.axis[1].extent - index_[1], axes_.axis[1].stride};
    return {left_in_row() / length, length * axes_.axis[0].stride};
  }

  void advance_lines(int64_t length, int64_t count) {
    if (is_whole_row(length)) return advance_rows(count);
    advance(length * count);
  }

  // Passes over the next `count` elements, calling visit(block, columns, rows, elements before it).
  template <class Visit>
  void advance_by_blocks(int64_t count, Visit visit) {
    const Axis& columns = axes_.axis[0];
    for (int64_t done = 0; done < count;) {
      if (axes_.rank > 1 && index_[0] == 0 && count - done >= columns.extent) {
        const int64_t rows = std::min((count - done) / columns.extent, axes_.axis[1].extent - index_[1]);
        visit(Block{row_, columns.stride, axes_.axis[1].stride}, columns.extent, rows, done);
        advance_rows(rows);
        done += rows * columns.extent;
      } else {
        const int64_t part = std::min(count - done, left_in_row());
        visit(Block{address(), columns.stride, 0}, part, 1, done);
        advance(part);
        done += part;
      }
    }
  }

 private:
  [[nodiscard]] bool is_whole_row(int64_t length) const {
    return axes_.rank > 1 && length == axes_.axis[0].extent;
  }

  void advance_rows(int64_t count) {
    index_[0] = 0;
    for (int i = 1; i < axes_.rank; ++i, count = 1) {
      const Axis& axis = axes_.axis[i];
      if (index_[i] + count < axis.extent) {
        index_[i] += count;
        row_ += count * axis.stride;
        return;
      }
      row_ -= index_[i] * axis.stride;
      index_[i] = 0;
    }
  }

  const OperandAxes& axes_;
  char* row_;
  int64_t index_[kMaxRank];
};

}  // namespace dyad::detail::cpu
