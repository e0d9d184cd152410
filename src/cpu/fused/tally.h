// Combines lines of partial results as they arrive, and keeps only a few for each level of the tree.
#pragma once

#include <array>

#include "cpu/reducer.h"
#include "cpu/target.h"
#include "engine/domain.h"
#include "engine/task.h"

namespace dyad::detail::cpu {

// A reduction's kernels, with their arguments.
struct Combiner {
  Reducer reducer;
  uint64_t identity;
  int64_t size;  // This is an element's.

  Combiner(OpId op, DType type)
      : reducer(target().find_reducer(op, type)), identity(identity_of(op, type)), size(size_of(type)) {}

  void along(const Lines& lines, char* results) const { reducer.along(lines, identity, results); }
  void across(const Lines& lines, char* results) const { reducer.across(lines, identity, results); }
};

class Tally {
 public:
  // A level holds `capacity` lines, which is a power of two and at least kLinesCombined.
  Tally(const Combiner& combiner, int64_t width, int64_t capacity, char* memory)
      : combiner_(combiner), width_(width), capacity_(capacity), memory_(memory) {}

  // It needs room for so many lines if it is given `count` in all.
  static int64_t lines_for(int64_t count, int64_t capacity) {
    return count < capacity ? 2 * capacity : capacity + lines_for(count / kLinesCombined, capacity);
  }

  // Write lines here, and then add them. All but the last must come in equal parts that divide the capacity.
  [[nodiscard]] char* next() const { return line(0, counts_[0]); }
  void add(int64_t count) {
    counts_[0] += count;
    for (int level = 0; counts_[level] == capacity_; ++level) carry(level);
  }

  // Writes the one line that all of them give.
  void finish(char* results) {
    for (int level = 0; level < top_; ++level) {
      if (counts_[level] > 0) carry(level);
    }
    Lines rest = lines_at(top_);
    for (; rest.count > kLinesCombined; rest.count = divide_up(rest.count, kLinesCombined))
      combiner_.across(rest, line(top_, 0));
    combiner_.across(rest, results);
  }

 private:
  static constexpr int kMostLevels = 22;  // 8^21 is 2^63.

  [[nodiscard]] char* line(int level, int64_t index) const {
    return memory_ + (level * capacity_ + index) * width_ * combiner_.size;
  }
  [[nodiscard]] Lines lines_at(int level) const {
    return {line(level, 0), width_ * combiner_.size, width_, counts_[level]};
  }

  void carry(int level) {
    combiner_.across(lines_at(level), line(level + 1, counts_[level + 1]));
    counts_[level + 1] += divide_up(counts_[level], kLinesCombined);
    counts_[level] = 0;
    top_ = std::max(top_, level + 1);
  }

  Combiner combiner_;
  int64_t width_, capacity_;
  char* memory_;
  int top_ = 0;
  std::array<int64_t, kMostLevels> counts_{};
};

}  // namespace dyad::detail::cpu
