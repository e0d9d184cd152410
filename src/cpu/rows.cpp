#include "cpu/rows.h"

#include <cstring>
#include <limits>

#include "cpu/cursor.h"

namespace dyad::detail::cpu {
namespace {

constexpr int64_t kBlockBytes = 4096;
constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

// Shorter rows are packed together, which costs less than a kernel call each.
constexpr int64_t kLongRow = 48;

bool has_long_rows(const Walk& walk) { return walk.rank == 1 || walk.step[0].extent >= kLongRow; }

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

Block packed(char* data, int64_t size, int64_t columns) { return {data, size, columns * size}; }

// Hands the kernel an input's next elements, adjacent and in the kernel's type.
class Source {
 public:
  Source(const Walk& walk, const Stage& stage, const Params& params, int64_t first, int64_t count, int64_t block)
      : cursor_(walk, first), stage_(stage), params_(params), block_(block), period_(period_of(walk)) {
    if (period_ <= block && period_ * 4 <= count) {
      repeat_period(std::min(count, period_ + block));
    } else if (walk.step[0].stride == 0 && has_long_rows(walk)) {
      mode_ = Mode::Constant;
    } else if (is_contiguous(walk, stage)) {
      mode_ = Mode::Contiguous;
    }
  }

  [[nodiscard]] bool is_constant() const { return mode_ == Mode::Constant; }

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
    stage_.convert(elements, elements, converted_, static_cast<size_t>(count), 0, params_);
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
    for (; filled < total; filled *= 2) std::memcpy(converted_ + filled, converted_, std::min(filled, total - filled));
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
    const bool worth_aligning = wanted * stage_.size >= (streams_ ? 256 : 2048);
    if (worth_aligning && gap_to_line() != 0) return gap_to_line() >> __builtin_ctzll(static_cast<uint64_t>(stage_.size));
    return stage_.convert != nullptr ? std::min(wanted, block_) : wanted;
  }

  // Calls compute(destination, flags) for the next `count` elements, and stores them.
  template <class Compute>
  void put(int64_t count, Compute compute) {
    char* const stored = contiguous_ ? cursor_.address() : scattered_;
    const unsigned flags = contiguous_ && streams_ && gap_to_line() == 0 ? kStreamZ : 0;
    if (stage_.convert == nullptr) {
      compute(stored, flags);
    } else {
      compute(computed_, 0U);
      stage_.convert(computed_, computed_, stored, static_cast<size_t>(count), flags, params_);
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

}  // namespace

void run_rows(const Pipeline& pipeline, const Walk (&walks)[kOperandCount], int64_t first, int64_t count) {
  int64_t widest = 1;
  for (const Stage& stage : pipeline.stage) widest = std::max({widest, stage.size, stage.kernel_size});
  const int64_t block = kBlockBytes >> __builtin_ctzll(static_cast<uint64_t>(widest));

  const Params& params = *pipeline.params;
  Source x(walks[kX], pipeline.stage[kX], params, first, count, block);
  Source y(walks[kY], pipeline.stage[kY], params, first, count, block);
  Sink z(walks[kZ], pipeline, first, block);
  const unsigned constants = (x.is_constant() ? kConstantX : 0U) | (y.is_constant() ? kConstantY : 0U);

  while (count > 0) {
    const int64_t part = z.accept(std::min({count, x.available(), y.available()}));
    const void* xs = x.take(part);
    const void* ys = y.take(part);
    z.put(part, [&](void* zs, unsigned flags) {
      pipeline.kernel(xs, ys, zs, static_cast<size_t>(part), constants | flags, params);
    });
    count -= part;
  }
}

}  // namespace dyad::detail::cpu
