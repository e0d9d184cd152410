// A position in a walk.
#pragma once

#include <dyad/detail/walk.h>

#include <algorithm>

#include "cpu/target.h"

namespace dyad::detail::cpu {

class Cursor {
 public:
  Cursor(const Walk& walk, int64_t position) : walk_(walk), row_(walk.data) {
    for (int i = 0; i < walk.rank; ++i) {
      const Step& step = walk.step[i];
      const bool inside = position < step.extent;  // spares most calls a division
      index_[i] = inside ? position : position % step.extent;
      position = inside ? 0 : position / step.extent;
      if (i > 0) row_ += index_[i] * step.stride;
    }
  }

  [[nodiscard]] char* address() const { return row_ + index_[0] * walk_.step[0].stride; }
  [[nodiscard]] int64_t left_in_row() const { return walk_.step[0].extent - index_[0]; }

  // `count` is at most left_in_row().
  void advance(int64_t count) {
    index_[0] += count;
    if (index_[0] == walk_.step[0].extent) advance_rows(1);
  }

  // Evenly spaced stretches of the same length.
  struct Lines {
    int64_t count, pitch;
  };

  // The lines of `length` elements that come next, given that one fits in this row.
  [[nodiscard]] Lines lines_of(int64_t length) const {
    if (is_whole_row(length)) return {walk_.step[1].extent - index_[1], walk_.step[1].stride};
    return {left_in_row() / length, length * walk_.step[0].stride};
  }

  void advance_lines(int64_t length, int64_t count) {
    is_whole_row(length) ? advance_rows(count) : advance(length * count);
  }

  // Passes over the next `count` elements, calling visit(block, columns, rows, elements before it).
  template <class Visit>
  void advance_by_blocks(int64_t count, Visit visit) {
    const Step& columns = walk_.step[0];
    for (int64_t done = 0; done < count;) {
      if (walk_.rank > 1 && index_[0] == 0 && count - done >= columns.extent) {
        const int64_t rows = std::min((count - done) / columns.extent, walk_.step[1].extent - index_[1]);
        visit(Block{row_, columns.stride, walk_.step[1].stride}, columns.extent, rows, done);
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
    return walk_.rank > 1 && length == walk_.step[0].extent;
  }

  void advance_rows(int64_t count) {
    index_[0] = 0;
    for (int i = 1; i < walk_.rank; ++i, count = 1) {
      const Step& step = walk_.step[i];
      if (index_[i] + count < step.extent) {
        index_[i] += count;
        row_ += count * step.stride;
        return;
      }
      row_ -= index_[i] * step.stride;
      index_[i] = 0;
    }
  }

  const Walk& walk_;
  char* row_;
  int64_t index_[kMaxRank];
};

}  // namespace dyad::detail::cpu
