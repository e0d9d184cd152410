#include "cpu/tiles.h"

#include <memory>

#include "cpu/rows.h"

namespace dyad::detail::cpu {
namespace {

constexpr int64_t kLine = kCacheLine;

// At most two operands are crossed. Each gets a tile, whose rows are padded by up to two lines.
constexpr int64_t kTileBytes = 256 << 10;
constexpr int64_t kRoomPerTile = 2 * kTileBytes;
constexpr int64_t kStripBytes = 16 << 10;
constexpr int64_t kRunBytes = 256;  // of a crossed operand, at the least

struct alignas(kCacheLine) Scratch {
  char bytes[2 * kRoomPerTile];
};

char* thread_scratch() {
  thread_local const std::unique_ptr<Scratch> scratch(new Scratch);  // left uninitialised
  return scratch->bytes;
}

int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

// The side, at most `limit` and in whole units, that cuts the extent into the fewest and evenest parts.
int64_t even_side(int64_t extent, int64_t limit, int64_t unit) {
  if (extent <= limit) return extent;
  return std::min(limit, divide_up(divide_up(extent, divide_up(extent, limit)), unit) * unit);
}

// An odd number of lines keeps a tile's rows in different cache sets. Short rows stay packed, to merge.
int64_t pitch_for(int64_t row_bytes) {
  return row_bytes <= 4 * kLine ? row_bytes : (divide_up(row_bytes, kLine) | 1) * kLine;
}

char* plane_origin(const Walk& walk, int64_t plane) {
  char* origin = walk.data;
  for (int i = 2; i < walk.rank; ++i) {
    origin += plane % walk.step[i].extent * walk.step[i].stride;
    plane /= walk.step[i].extent;
  }
  return origin;
}

}  // namespace

Tiling::Tiling(const Pipeline& pipeline, const Plan& plan) : pipeline_(pipeline), plan_(plan) {
  const auto crosses = [&](int operand, int columns) {
    return is_crossed(plan.walk[operand].step[columns].stride, plan.walk[operand].step[1 - columns].stride);
  };
  const Step* step = plan.walk[kZ].step;
  constexpr int64_t kShortestRow = 16;
  if (crosses(kX, 0) && crosses(kY, 0) && step[1].extent >= kShortestRow) std::swap(columns_, rows_);

  int64_t size = 1;
  for (int i = 0; i < kOperandCount; ++i) {
    crossed_[i] = crosses(i, columns_);
    if (crossed_[i]) size = std::max(size, pipeline.stage[i].size);
  }
  // From memory, both directions need long runs. From cache, a strip that fits L1 is faster.
  const bool cached = plan.length * size <= kTileBytes;
  const int64_t elements = (cached ? kStripBytes : kTileBytes) / size;
  const int64_t unit = kLine / size;
  const int64_t run = std::min(step[rows_].extent, cached ? unit : kRunBytes / size);
  width_ = even_side(step[columns_].extent, elements / run / unit * unit, unit);
  height_ = even_side(step[rows_].extent, std::max(run, elements / width_ / unit * unit), unit);

  across_ = divide_up(step[columns_].extent, width_);
  down_ = divide_up(step[rows_].extent, height_);
  count_ = across_ * down_ * (plan.length / (step[0].extent * step[1].extent));
}

void Tiling::run(int64_t first, int64_t count) const {
  char* const scratch = thread_scratch();
  for (int64_t index = first; index < first + count; ++index) run_tile(index, scratch);
}

void Tiling::run_tile(int64_t index, char* scratch) const {
  const int64_t left = index % across_ * width_;
  const int64_t top = index / across_ % down_ * height_;
  const int64_t plane = index / (across_ * down_);
  const int64_t width = std::min(width_, plan_.walk[kZ].step[columns_].extent - left);
  const int64_t height = std::min(height_, plan_.walk[kZ].step[rows_].extent - top);

  Block in_memory[kOperandCount];
  Block in_use[kOperandCount];
  Walk walks[kOperandCount];
  for (int i = 0; i < kOperandCount; ++i) {
    const Walk& whole = plan_.walk[i];
    const Stage& stage = pipeline_.stage[i];
    const int64_t column_stride = whole.step[columns_].stride;
    const int64_t row_stride = whole.step[rows_].stride;
    in_memory[i] = {plane_origin(whole, plane) + left * column_stride + top * row_stride, column_stride,
                    row_stride};
    in_use[i] = in_memory[i];
    if (crossed_[i]) {
      in_use[i] = {scratch, stage.size, pitch_for(width * stage.size)};
      scratch += kRoomPerTile;
      if (i != kZ) stage.copy(in_use[i], in_memory[i], width, height, false);
    }
    walks[i].start(in_use[i].data);
    walks[i].append(width, in_use[i].column_stride);
    walks[i].append(height, in_use[i].row_stride);
    walks[i].finish();
  }

  Pipeline pipeline = pipeline_;
  pipeline.streams = pipeline_.streams && !crossed_[kZ];
  run_rows(pipeline, walks, 0, width * height);
  if (crossed_[kZ]) {
    pipeline.stage[kZ].copy(flipped(in_memory[kZ]), flipped(in_use[kZ]), height, width, pipeline_.streams);
  }
}

}  // namespace dyad::detail::cpu
