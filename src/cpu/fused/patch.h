// Finds a rectangle of an operand's elements in memory, or copies it from or to a buffer.
#pragma once

#include <optional>

#include "cpu/cursor.h"
#include "cpu/elements.h"

namespace dyad::detail::cpu {

// Some positions along the axes of one side of the rectangle.
struct Stretch {
  const OperandAxes& axes;
  int64_t first, count;
};

struct Patch {
  char* data;
  Stretch lines, columns;
  int64_t size;  // This is an element's.

  // Gives the elements where they are, if the lines are evenly spaced and each is contiguous.
  [[nodiscard]] std::optional<Elements> in_place() const {
    const Cursor line(lines.axes, data, lines.first);
    const Cursor column(columns.axes, line.address(), columns.first);
    if (line.left_in_row() < lines.count || column.left_in_row() < columns.count ||
        (columns.count > 1 && columns.axes.axis[0].stride != size))
      return std::nullopt;
    return Elements{.data = column.address(), .pitch = lines.axes.axis[0].stride};
  }

  [[nodiscard]] Elements in_buffer(char* buffer) const {
    return {.data = buffer, .pitch = columns.count * size};
  }

  void gather(char* buffer) const {
    const BlockCopy copy = target().find_copy(static_cast<int>(size));
    for_each_block(buffer, [&](Block own, Block packed, int64_t width, int64_t height) {
      copy(packed, own, width, height, false);
    });
  }

  void scatter(char* buffer) const {
    const BlockCopy copy = target().find_copy(static_cast<int>(size));
    for_each_block(buffer, [&](Block own, Block packed, int64_t width, int64_t height) {
      copy(own, packed, width, height, false);
    });
  }

 private:
  template <class Visit>
  void for_each_block(char* buffer, Visit visit) const {
    const int64_t pitch = columns.count * size;
    const int64_t line_stride = lines.axes.axis[0].stride;
    Cursor line(lines.axes, data, lines.first);
    for (int64_t left = lines.count; left > 0;) {
      const int64_t height = std::min(left, line.left_in_row());
      Cursor column(columns.axes, line.address(), columns.first);
      // These pieces of these lines have three axes, and a copy takes the two that make the fewest calls.
      column.advance_by_blocks(columns.count, [&](Block own, int64_t width, int64_t pieces, int64_t done) {
        char* const packed = buffer + done * size;
        for (int64_t i = 0; pieces <= height && i < pieces; ++i) {
          visit({own.data + i * own.row_stride, own.column_stride, line_stride},
                {packed + i * width * size, size, pitch}, width, height);
        }
        for (int64_t i = 0; pieces > height && i < height; ++i) {
          visit({own.data + i * line_stride, own.column_stride, own.row_stride},
                {packed + i * pitch, size, width * size}, width, pieces);
        }
      });
      line.advance(height);
      buffer += height * pitch;
      left -= height;
    }
  }
};

}  // namespace dyad::detail::cpu
