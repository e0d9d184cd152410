// Moves one operand between memory and a kernel, through blocks that stay in L1 if it has to.
#pragma once

#include <cstring>
#include <limits>
#include <optional>

#include "cpu/cursor.h"
#include "cpu/row_runner.h"

namespace dyad::detail::cpu {

inline constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

inline bool has_long_rows(const OperandAxes& axes) {
  return axes.rank == 1 || axes.axis[0].extent >= kLongRow;
}

inline bool has_constant_rows(const OperandAxes& axes) {
  return axes.axis[0].stride == 0 && has_long_rows(axes);
}

inline bool is_contiguous(const OperandAxes& axes, const Stage& stage) {
  return (axes.axis[0].stride == stage.size && has_long_rows(axes)) || axes.axis[0].extent == 1;
}

// After how many elements the operand starts over, or kUnlimited.
inline int64_t period_of(const OperandAxes& axes) {
  if (axes.rank == 1 || axes.axis[axes.rank - 1].stride != 0) return kUnlimited;
  int64_t period = 1;
  for (int i = 0; i < axes.rank - 1; ++i) period *= axes.axis[i].extent;
  return period;
}

// Whether laying its period out once, in a block, is better than returning to it.
inline bool repeats_often(const OperandAxes& axes, int64_t count, int64_t block) {
  const int64_t period = period_of(axes);
  return period <= block && period * kLeastRepeats <= count;
}

// In cache lines: a little further along a long row, and the same place in the next row for a short one.
inline int16_t prefetch_distance(const OperandAxes& axes) {
  constexpr int64_t kLine = kCacheLine;
  const int64_t row = axes.axis[0].extent * axes.axis[0].stride;
  // Running past the end of each row would fetch a gap that is never read.
  const bool has_gaps = axes.rank > 1 && absolute(axes.axis[1].stride) > row + kPrefetchDistance / 2;
  const bool is_short = axes.rank > 1 && row <= (has_gaps ? 16 : 2) * kPrefetchDistance;
  const int64_t lines = (is_short ? axes.axis[1].stride : kPrefetchDistance) / kLine;
  return static_cast<int16_t>(absolute(lines) <= INT16_MAX ? lines : 0);
}

inline Block packed(char* data, int64_t size, int64_t columns) { return {data, size, columns * size}; }

// Hands the kernel an input's next elements, adjacent and in the kernel's type.
class Source {
 public:
  // `must_be_constant`, if given, decides whether it hands over one element for a row that has only one.
  Source(const OperandAxes& axes, char* data, const Stage& stage, bool prefetches, int64_t first,
         int64_t count, int64_t block, std::optional<bool> must_be_constant = {})
      : cursor_(axes, data, first), stage_(stage), block_(block), period_(period_of(axes)) {
    if (!must_be_constant.value_or(false) && repeats_often(axes, count, block)) {
      repeat_period(std::min(count, period_ + block));
    } else if (must_be_constant.value_or(has_constant_rows(axes))) {
      mode_ = Mode::Constant;
    } else if (is_contiguous(axes, stage)) {
      mode_ = Mode::Contiguous;
      if (prefetches) ahead_ = prefetch_distance(axes);
    }
  }

  [[nodiscard]] bool is_constant() const { return mode_ == Mode::Constant; }

  [[nodiscard]] int16_t lines_ahead() const { return stage_.convert == nullptr ? ahead_ : int16_t{0}; }

  // The most that take() can give.
  [[nodiscard]] int64_t available() const {
    if (mode_ == Mode::Gathered || mode_ == Mode::Periodic) return block_;
    return mode_ == Mode::Contiguous && stage_.convert != nullptr ? std::min(block_, cursor_.left_in_row())
                                                                  : cursor_.left_in_row();
  }

  const void* take(int64_t count) {
    if (mode_ == Mode::Gathered) return gather(count);
    if (mode_ == Mode::Periodic) {
      const char* elements = buffer_ + phase_ * stage_.kernel_size;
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
    stage_.convert(elements, elements, buffer_, static_cast<size_t>(count), {.y_ahead = ahead_}, kNoParams);
    return buffer_;
  }

  const char* constant(const char* element) {
    static constexpr uint64_t kNeverRead = 0;
    if (element == nullptr) return reinterpret_cast<const char*>(&kNeverRead);
    if (element != last_constant_) converted_constant_ = convert(element, 1);
    last_constant_ = element;
    return converted_constant_;
  }

  const char* gather(int64_t count) {
    char* const gathered = buffer_ + kBlockBytes;
    cursor_.advance_by_blocks(count, [&](Block from, int64_t columns, int64_t rows, int64_t done) {
      stage_.copy(packed(gathered + done * stage_.size, stage_.size, columns), from, columns, rows, false);
    });
    return convert(gathered, count);
  }

  // Lays the pattern out once, far enough that a block can start anywhere in its first period.
  void repeat_period(int64_t count) {
    const auto total = static_cast<size_t>(count * stage_.kernel_size);
    auto filled = static_cast<size_t>(period_ * stage_.kernel_size);
    std::memmove(buffer_, gather(period_), filled);
    for (; filled < total; filled *= 2)
      std::memcpy(buffer_ + filled, buffer_, std::min(filled, total - filled));
    mode_ = Mode::Periodic;
  }

  // Converted elements go in the first half, and gathered ones in the second. A pattern fills both.
  alignas(kCacheLine) char buffer_[2 * kBlockBytes];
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
  Sink(const OperandAxes& axes, char* data, const Stage& stage, bool streams, int64_t first, int64_t block)
      : cursor_(axes, data, first),
        stage_(stage),
        block_(block),
        contiguous_(is_contiguous(axes, stage_)),
        streams_(streams) {}

  // This is the most that put() can take.
  [[nodiscard]] int64_t room() const {
    return contiguous_ && stage_.convert == nullptr
               ? cursor_.left_in_row()
               : std::min(block_, contiguous_ ? cursor_.left_in_row() : block_);
  }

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
