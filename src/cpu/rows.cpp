#include "cpu/rows.h"

#include <cstring>
#include <limits>

#include "cpu/cursor.h"

namespace dyad::detail::cpu {
namespace {

constexpr int64_t kBlockBytes = 4096;
// From memory, small blocks keep all three operands moving at once.
constexpr int64_t kStreamedBlockBytes = 1024;
constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

// Shorter rows are packed together, which costs less than a kernel call each.
constexpr int64_t kLongRow = 48;

// A row of this many bytes repays a separate call that takes z up to the start of a cache line.
constexpr int64_t kWorthAligning = 2048;
constexpr int64_t kWorthStreaming = 256;

bool has_long_rows(const Walk& walk) { return walk.rank == 1 || walk.step[0].extent >= kLongRow; }

bool has_constant_rows(const Walk& walk) { return walk.step[0].stride == 0 && has_long_rows(walk); }

bool is_contiguous(const Walk& walk, const Stage& stage) {
  return (walk.step[0].stride == stage.size && has_long_rows(walk)) || walk.step[0].extent == 1;
}

// After how many elements the walk starts over, or kUnlimited.
int64_t period_of(const Walk& walk) {
  if (walk.rank == 1 || walk.step[walk.rank - 1].stride != 0) return kUnlimited;
  int64_t period = 1;
  for (int i = 0; i < walk.rank - 1; ++i) period *= walk.step[i].extent;
  return period;
}

// Whether laying its period out once, in a block, is better than returning to it.
bool repeats_often(const Walk& walk, int64_t count, int64_t block) {
  const int64_t period = period_of(walk);
  return period <= block && period * 16 <= count;
}

// In cache lines: a little further along a long row, and the same place in the next row for a short one.
int16_t prefetch_distance(const Walk& walk) {
  constexpr int64_t kLine = kCacheLine;
  const bool is_short = walk.rank > 1 && walk.step[0].extent * walk.step[0].stride <= 2 * kPrefetchBytes;
  const int64_t lines = (is_short ? walk.step[1].stride : kPrefetchBytes) / kLine;
  return static_cast<int16_t>(absolute(lines) <= INT16_MAX ? lines : 0);
}

Block packed(char* data, int64_t size, int64_t columns) { return {data, size, columns * size}; }

// Hands the kernel an input's next elements, adjacent and in the kernel's type.
class Source {
 public:
  Source(const Walk& walk, const Stage& stage, const Params& params, int64_t first, int64_t count,
         int64_t block)
      : cursor_(walk, first), stage_(stage), params_(params), block_(block), period_(period_of(walk)) {
    if (repeats_often(walk, count, block)) {
      repeat_period(std::min(count, period_ + block));
    } else if (has_constant_rows(walk)) {
      mode_ = Mode::Constant;
    } else if (is_contiguous(walk, stage)) {
      mode_ = Mode::Contiguous;
      ahead_ = prefetch_distance(walk);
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
    stage_.convert(elements, elements, converted_, static_cast<size_t>(count), {.y_ahead = ahead_}, params_);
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
  const Params& params_;
  int64_t block_, period_, phase_ = 0;
  const char* last_constant_ = nullptr;
  const char* converted_constant_ = nullptr;
  Mode mode_ = Mode::Gathered;
  int16_t ahead_ = 0;
};

// Takes the kernel's results to z.
class Sink {
 public:
  Sink(const Walk& walk, const Pipeline& pipeline, int64_t first, int64_t block)
      : cursor_(walk, first),
        stage_(pipeline.stage[kZ]),
        params_(*pipeline.params),
        block_(block),
        contiguous_(is_contiguous(walk, stage_)),
        streams_(pipeline.streams) {}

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
      stage_.convert(computed_, computed_, stored, static_cast<size_t>(count), {.stream_z = stream}, params_);
    }
    if (contiguous_) return cursor_.advance(count);
    cursor_.advance_by_blocks(count, [&](Block to, int64_t columns, int64_t rows, int64_t done) {
      stage_.copy(to, packed(scattered_ + done * stage_.size, stage_.size, columns), columns, rows, false);
    });
  }

 private:
  [[nodiscard]] int64_t gap_to_line() const {
    return static_cast<int64_t>(-reinterpret_cast<uintptr_t>(cursor_.address()) % kCacheLine);
  }

  alignas(kCacheLine) char computed_[kBlockBytes];
  alignas(kCacheLine) char scattered_[kBlockBytes];
  Cursor cursor_;
  const Stage& stage_;
  const Params& params_;
  int64_t block_;
  bool contiguous_, streams_;
};

// Whether the kernel can take every row as it lies, and aligning z would not pay.
bool runs_in_place(const Pipeline& pipeline, const Walk (&walks)[kOperandCount], int64_t count) {
  int64_t row = count;
  for (int i = 0; i < kOperandCount; ++i) {
    const Walk& walk = walks[i];
    const bool is_constant = i != kZ && has_constant_rows(walk);
    if (pipeline.stage[i].convert != nullptr || walk.data == nullptr) return false;
    if (!is_constant && (!is_contiguous(walk, pipeline.stage[i]) ||
                         repeats_often(walk, count, kBlockBytes / pipeline.stage[i].size)))
      return false;
    row = std::min(row, walk.step[0].extent);
  }
  return !pipeline.streams && row * pipeline.stage[kZ].size < kWorthAligning;
}

// Costs a short row little more than the kernel's call.
void run_in_place(const Pipeline& pipeline, const Walk (&walks)[kOperandCount], int64_t first,
                  int64_t count) {
  Cursor x(walks[kX], first);
  Cursor y(walks[kY], first);
  Cursor z(walks[kZ], first);
  const RowMode mode{walks[kX].step[0].stride == 0, walks[kY].step[0].stride == 0, false,
                     prefetch_distance(walks[kX]), prefetch_distance(walks[kY])};
  while (count > 0) {
    const int64_t length = std::min({count, x.left_in_row(), y.left_in_row(), z.left_in_row()});
    if (length == count)
      return pipeline.kernel(x.address(), y.address(), z.address(), static_cast<size_t>(count), mode,
                             *pipeline.params);
    const Cursor::Lines xs = x.lines_of(length);
    const Cursor::Lines ys = y.lines_of(length);
    const Cursor::Lines zs = z.lines_of(length);
    const int64_t lines = std::min({count / length, xs.count, ys.count, zs.count});
    char* const start[] = {x.address(), y.address(), z.address()};
    for (int64_t i = 0; i < lines; ++i) {
      pipeline.kernel(start[kX] + i * xs.pitch, start[kY] + i * ys.pitch, start[kZ] + i * zs.pitch,
                      static_cast<size_t>(length), mode, *pipeline.params);
    }
    for (Cursor* cursor : {&x, &y, &z}) cursor->advance_lines(length, lines);
    count -= lines * length;
  }
}

[[gnu::noinline]] void run_staged(const Pipeline& pipeline, const Walk (&walks)[kOperandCount], int64_t first,
                                  int64_t count) {
  int64_t widest = 1;
  for (const Stage& stage : pipeline.stage) widest = std::max({widest, stage.size, stage.kernel_size});
  const bool interleaves = pipeline.streams && std::ranges::all_of(walks, has_long_rows);
  const int64_t block =
      (interleaves ? kStreamedBlockBytes : kBlockBytes) >> __builtin_ctzll(static_cast<uint64_t>(widest));

  const Params& params = *pipeline.params;
  Source x(walks[kX], pipeline.stage[kX], params, first, count, block);
  Source y(walks[kY], pipeline.stage[kY], params, first, count, block);
  Sink z(walks[kZ], pipeline, first, block);
  RowMode mode{x.is_constant(), y.is_constant(), false, x.lines_ahead(), y.lines_ahead()};

  while (count > 0) {
    const int64_t part = z.accept(std::min({count, x.available(), y.available()}));
    const void* xs = x.take(part);
    const void* ys = y.take(part);
    z.put(part, [&](void* zs, bool stream) {
      mode.stream_z = stream;
      pipeline.kernel(xs, ys, zs, static_cast<size_t>(part), mode, params);
    });
    count -= part;
  }
}

}  // namespace

void run_rows(const Pipeline& pipeline, const Walk (&walks)[kOperandCount], int64_t first, int64_t count) {
  (runs_in_place(pipeline, walks, count) ? run_in_place : run_staged)(pipeline, walks, first, count);
}

}  // namespace dyad::detail::cpu
