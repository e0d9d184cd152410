#include "cpu/tiles.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "cpu/scratch.h"

namespace dyad::detail::cpu {
namespace {

constexpr int64_t kLine = kCacheLine;

constexpr int64_t kScratchBytes = sizeof(Scratch::tiles);

// The side, at most `limit` and in whole units, that cuts the extent into the fewest and evenest parts.
int64_t even_side(int64_t extent, int64_t limit, int64_t unit) {
  if (extent <= limit) return extent;
  return std::min(limit, divide_up(divide_up(extent, divide_up(extent, limit)), unit) * unit);
}

// An odd number of lines keeps a tile's rows in different cache sets. Short rows stay packed, to merge.
int64_t pitch_for(int64_t row_bytes) {
  return row_bytes <= 4 * kLine ? row_bytes : (divide_up(row_bytes, kLine) | 1) * kLine;
}

int64_t plane_offset(const OperandAxes& axes, int64_t plane) {
  int64_t offset = axes.offset;
  for (int i = 2; i < axes.rank; ++i) {
    offset += plane % axes.axis[i].extent * axes.axis[i].stride;
    plane /= axes.axis[i].extent;
  }
  return offset;
}

}  // namespace

TiledPlan::TiledPlan(const RowRunner& runner, const PlanView& plan, bool streams)
    : runner_(runner),
      streams_(streams),
      axes_(plan.axes.data()),
      data_(plan.data),
      z_(plan.input_count),
      operand_count_(static_cast<int>(plan.axes.size())) {
  const auto is_odd_one_out = [&](int operand, int columns) {
    return is_transposed(axes_[operand].axis[columns].stride, axes_[operand].axis[1 - columns].stride);
  };
  const auto count_transposed = [&](int columns) {
    int count = 0;
    for (int i = 0; i < operand_count_; ++i) count += is_odd_one_out(i, columns) ? 1 : 0;
    return count;
  };
  const Axis* axis = axes_[z_].axis;
  if (count_transposed(1) < count_transposed(0) && axis[1].extent >= kShortestTileRow)
    std::swap(columns_, rows_);

  int64_t size = 1;
  for (int i = 0; i < operand_count_; ++i) {
    transposed_[i] = is_odd_one_out(i, columns_);
    if (transposed_[i]) size = std::max(size, runner.stages()[i].size);
  }
  room_per_tile_ = kScratchBytes / std::max(2, count_transposed(columns_)) / kLine * kLine;
  // From memory, both directions need long runs. From cache, a strip that fits L1 is faster.
  const bool cached = plan.length * size <= kTileBytes;
  const int64_t elements = std::min(cached ? kStripBytes : kTileBytes, room_per_tile_ / 2) / size;
  const int64_t unit = kLine / size;
  const int64_t run = std::min({axis[rows_].extent, cached ? unit : kLeastRunBytes / size, elements / unit});
  width_ = even_side(axis[columns_].extent, elements / run / unit * unit, unit);
  height_ = even_side(axis[rows_].extent, std::max(run, elements / width_ / unit * unit), unit);

  across_ = divide_up(axis[columns_].extent, width_);
  down_ = divide_up(axis[rows_].extent, height_);
  count_ = across_ * down_ * (plan.length / (axis[0].extent * axis[1].extent));
}

void TiledPlan::run(int64_t first, int64_t count) const {
  char* const scratch = thread_scratch().tiles;
  // A single op must not fail for lack of memory, and a fused call's axes would not fit a small stack.
  OperandAxes of_one_op[kOperandCount];
  std::vector<OperandAxes> of_fused_call(operand_count_ <= kOperandCount ? 0 : operand_count_);
  OperandAxes* const axes = of_fused_call.empty() ? of_one_op : of_fused_call.data();
  for (int64_t index = first; index < first + count; ++index) run_tile(index, axes, scratch);
}

void TiledPlan::run_tile(int64_t index, OperandAxes* axes, char* scratch) const {
  const int64_t left = index % across_ * width_;
  const int64_t top = index / across_ % down_ * height_;
  const int64_t plane = index / (across_ * down_);
  const int64_t width = std::min(width_, axes_[z_].axis[columns_].extent - left);
  const int64_t height = std::min(height_, axes_[z_].axis[rows_].extent - top);

  char* data[FusedTask::kMaxOperands] = {};
  std::pair<Block, Block> outputs[kMaxPassOutputs];  // Each is in memory, and in use.
  bool any_is_transposed = false;
  for (int i = 0; i < operand_count_; ++i) {
    const OperandAxes& whole = axes_[i];
    const Stage& stage = runner_.stages()[i];
    const int64_t column_stride = whole.axis[columns_].stride;
    const int64_t row_stride = whole.axis[rows_].stride;
    const Block in_memory{data_[i] + plane_offset(whole, plane) + left * column_stride + top * row_stride,
                          column_stride, row_stride};
    Block in_use = in_memory;
    if (transposed_[i]) {
      in_use = {scratch, stage.size, pitch_for(width * stage.size)};
      scratch += room_per_tile_;
      if (i < z_) stage.copy(in_use, in_memory, width, height, false);
    }
    if (i >= z_) {
      outputs[i - z_] = {in_memory, in_use};
      any_is_transposed = any_is_transposed || transposed_[i];
    }
    data[i] = in_use.data;
    axes[i].start();
    axes[i].append(width, in_use.column_stride);
    axes[i].append(height, in_use.row_stride);
    axes[i].finish();
  }

  runner_.run_rows(axes, data, 0, width * height, streams_ && !any_is_transposed);
  for (int i = z_; i < operand_count_; ++i) {
    const auto& [in_memory, in_use] = outputs[i - z_];
    if (in_use.data != in_memory.data)
      runner_.stages()[i].copy(flipped(in_memory), flipped(in_use), height, width, streams_);
  }
}

}  // namespace dyad::detail::cpu
