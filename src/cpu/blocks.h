// Moves one operand between memory and a kernel, through blocks that stay in L1 if it has to.
#pragma once

#include <cstring>
#include <limits>

#include "cpu/cursor.h"
#include "cpu/work.h"

namespace dyad::detail::cpu {

inline constexpr int64_t kBlockBytes = 4096;
// From memory, small blocks keep all three operands moving at once.
inline constexpr int64_t kStreamedBlockBytes = 1024;
inline constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

// Shorter rows are packed together, which costs less than a kernel call each.
inline constexpr int64_t kLongRow = 48;

// When z is streamed, a row of this many bytes already repays aligning it.
inline constexpr int64_t kWorthStreaming = 256;

inline bool has_long_rows(const Walk& walk) { return walk.rank == 1 || walk.step[0].extent >= kLongRow; }

inline bool has_constant_rows(const Walk& walk) { return walk.step[0].stride == 0 && has_long_rows(walk); }

inline bool is_contiguous(const Walk& walk, const Stage& stage) {
  return (walk.step[0].stride == stage.size && has_long_rows(walk)) || walk.step[0].extent == 1;
}

// After how many elements the walk starts over, or kUnlimited.
inline int64_t period_of(const Walk& walk) {
  if (walk.rank == 1 || walk.step[walk.rank - 1].stride != 0) return kUnlimited;
  int64_t period = 1;
  for (int i = 0; i < walk.rank - 1; ++i) period *= walk.step[i].extent;
  return period;
}

// Whether laying its period out once, in a block, is better than returning to it.
inline bool repeats_often(const Walk& walk, int64_t count, int64_t block) {
  const int64_t period = period_of(walk);
  return period <= block && period * 16 <= count;
}

// In cache lines: a little further along a long row, and the same place in the next row for a short one.
inline int16_t prefetch_distance(const Walk& walk) {
  constexpr int64_t kLine = kCacheLine;
  const int64_t row = walk.step[0].extent * walk.step[0].stride;
  // Running past the end of each row would fetch a gap that is never read.
  const bool has_gaps = walk.rank > 1 && absolute(walk.step[1].stride) > row + kPrefetchDistance / 2;
  const bool is_short = walk.rank > 1 && row <= (has_gaps ? 16 : 2) * kPrefetchDistance;
  const int64_t lines = (is_short ? walk.step[1].stride : kPrefetchDistance) / kLine;
  return static_cast<int16_t>(absolute(lines) <= INT16_MAX ? lines : 0);
}

inline Block packed(char* data, int64_t size, int64_t columns) { return {data, size, columns * size}; }

// Hands the kernel an input's next elements, adjacent and in the kernel's type.
class Source {
 public:
  Source(const Walk& walk, const Stage& stage, bool prefetches, int64_t first, int64_t count, int64_t block)
      : cursor_(walk, first), stage_(stage), block_(block), period_(period_of(walk)) {
    if (repeats_often(walk, count, block)) {
      repeat_period(std::min(count, period_ + block));
    } else if (has_constant_rows(walk)) {
      mode_ = Mode::Constant;
    } else if (is_contiguous(walk, stage)) {
      mode_ = Mode::Contiguous;
      if (prefetches) ahead_ = prefetch_distance(walk);
    }
  }

  [[nodiscard]] bool is_constant() const { return mode_ == Mode::Constant; }

  [[nodiscard]] int16_t lines_ahead() const { return stage_.convert == nullptr ? ahead_ : int16_t{0}; }

  // The most that take() can give.
  [[nodiscard]] int64_t available() const {
    if (mode_ > Mode::Constant) return block_;
    return mode_ == Mode::Contiguous && stage_.convert != nullptr ? std::min(block_, cursor_.left_in_row())
                                                                  : cursor_.left_in_row();
  }

  const void* take(int64_t count) {
    if (mode_ == Mode::Gathered) return gather(count);
    if (mode_ == Mode::Periodic) {
      const char* elements = converted_ + phase_ * stage_.kernel_size;
      phase_ = static_cast<uint32_t>(phase_ + count) % static_cast<uint32_t>(period_);
      return elements;
    }
    const char* elements = cursor_.address();
    cursor_.advance(count);
    return mode_ == Mode::Constant ? constant(elements) : convert(elements, count);
  }

 private:
  enum class Mode { Contiguous, Constant, Gathered, Periodic };

  const char* convert(const char* elements, int64_t count) {
    if (stage_.convert == nullptr) return elements;
    stage_.convert(elements, elements, converted_, static_cast<size_t>(count), {.y_ahead = ahead_},
                   kNoParams);
    return converted_;
  }

  const char* constant(const char* element) {
    static constexpr uint64_t kNeverRead = 0;
    if (element == nullptr) return reinterpret_cast<const char*>(&kNeverRead);
    if (element != last_constant_) converted_constant_ = convert(element, 1);
    last_constant_ = element;
    return converted_constant_;
  }

  const char* gather(int64_t count) {
    cursor_.advance_by_blocks(count, [&](Block from, int64_t columns, int64_t rows, int64_t done) {
      stage_.copy(packed(gathered_ + done * stage_.size, stage_.size, columns), from, columns, rows, false);
    });
    return convert(gathered_, count);
  }

  // Lays the pattern out once, far enough that a block can start anywhere in its first period.
  void repeat_period(int64_t count) {
    const auto total = static_cast<size_t>(count * stage_.kernel_size);
    auto filled = static_cast<size_t>(period_ * stage_.kernel_size);
    std::memmove(converted_, gather(period_), filled);
    for (; filled < total; filled *= 2)
      std::memcpy(converted_ + filled, converted_, std::min(filled, total - filled));
    mode_ = Mode::Periodic;
  }

  alignas(kCacheLine) char gathered_[kBlockBytes];
  alignas(kCacheLine) char converted_[2 * kBlockBytes];
  Cursor cursor_;
  const Stage& stage_;
  int64_t block_, period_, phase_ = 0;
  const char* last_constant_ = nullptr;
  const char* converted_constant_ = nullptr;
  Mode mode_ = Mode::Gathered;
  int16_t ahead_ = 0;
};

// Takes the kernel's results to z.
class Sink {
 public:
  Sink(const Walk& walk, const Stage& stage, bool streams, int64_t first, int64_t block)
      : cursor_(walk, first),
        stage_(stage),
        block_(block),
        contiguous_(is_contiguous(walk, stage_)),
        streams_(streams) {}

  // How many of the `wanted` elements to do next. A long row first runs up to a cache line's start.
  [[nodiscard]] int64_t accept(int64_t wanted) const {
    if (!contiguous_) return std::min(wanted, block_);
    wanted = std::min(wanted, cursor_.left_in_row());
    const bool worth_aligning = wanted * stage_.size >= (streams_ ? kWorthStreaming : kWorthAligning);
    if (worth_aligning && gap_to_line() != 0)
      return gap_to_line() >> __builtin_ctzll(static_cast<uint64_t>(stage_.size));
    return stage_.convert != nullptr ? std::min(wanted, block_) : wanted;
  }

  // Calls compute(destination, whether to stream) for the next `count` elements, and stores them.
  template <class Compute>
  void put(int64_t count, Compute compute) {
    char* const stored = contiguous_ ? cursor_.address() : scattered_;
    const bool stream = contiguous_ && streams_ && gap_to_line() == 0;
    if (stage_.convert == nullptr) {
      compute(stored, stream);
    } else {
      compute(computed_, false);
      stage_.convert(computed_, computed_, stored, static_cast<size_t>(count), {.stream_z = stream},
                     kNoParams);
    }
    if (contiguous_) return cursor_.advance(count);
    cursor_.advance_by_blocks(count, [&](Block to, int64_t columns, int64_t rows, int64_t done) {
      stage_.copy(to, packed(scattered_ + done * stage_.size, stage_.size, columns), columns, rows, false);
    });
  }

 private:
  [[nodiscard]] int64_t gap_to_line() const { return bytes_to_line(cursor_.address()); }

  alignas(kCacheLine) char computed_[kBlockBytes];
  alignas(kCacheLine) char scattered_[kBlockBytes];
  Cursor cursor_;
  const Stage& stage_;
  int64_t block_;
  bool contiguous_, streams_;
};

}  // namespace dyad::detail::cpu
