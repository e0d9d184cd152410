// Runs a pipeline along three walks.
#include "cpu/blocks.h"
#include "cpu/pipeline.h"

namespace dyad::detail::cpu {
namespace {

using Walks = std::span<const Walk, kOperandCount>;

// Whether the kernel can take every row as it lies, and aligning z would not pay.
bool can_run_directly(const Pipeline& pipeline, Walks walks, int64_t count) {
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
  return row * pipeline.stage[kZ].size < kWorthAligning;
}

// Costs a short row little more than the kernel's call.
void run_directly(const Pipeline& pipeline, Walks walks, int64_t first, int64_t count) {
  Cursor x(walks[kX], first);
  Cursor y(walks[kY], first);
  Cursor z(walks[kZ], first);
  const auto ahead = [&](int input) {
    return pipeline.prefetches ? prefetch_distance(walks[input]) : int16_t{0};
  };
  const RowMode mode{walks[kX].step[0].stride == 0, walks[kY].step[0].stride == 0, false, ahead(kX),
                     ahead(kY)};
  while (count > 0) {
    const int64_t length = std::min({count, x.left_in_row(), y.left_in_row(), z.left_in_row()});
    if (length == count)
      return pipeline.kernel(x.address(), y.address(), z.address(), static_cast<size_t>(count), mode,
                             pipeline.params);
    const Cursor::Lines xs = x.lines_of(length);
    const Cursor::Lines ys = y.lines_of(length);
    const Cursor::Lines zs = z.lines_of(length);
    const int64_t lines = std::min({count / length, xs.count, ys.count, zs.count});
    char* const start[] = {x.address(), y.address(), z.address()};
    for (int64_t i = 0; i < lines; ++i) {
      pipeline.kernel(start[kX] + i * xs.pitch, start[kY] + i * ys.pitch, start[kZ] + i * zs.pitch,
                      static_cast<size_t>(length), mode, pipeline.params);
    }
    for (Cursor* cursor : {&x, &y, &z}) cursor->advance_lines(length, lines);
    count -= lines * length;
  }
}

[[gnu::noinline]] void run_staged(const Pipeline& pipeline, Walks walks, int64_t first, int64_t count,
                                  bool streams) {
  int64_t widest = 1;
  for (const Stage& stage : pipeline.stage) widest = std::max({widest, stage.size, stage.kernel_size});
  const bool interleaves = streams && std::ranges::all_of(walks, has_long_rows);
  const int64_t block =
      (interleaves ? kStreamedBlockBytes : kBlockBytes) >> __builtin_ctzll(static_cast<uint64_t>(widest));

  const Params& params = pipeline.params;
  Source x(walks[kX], pipeline.stage[kX], pipeline.prefetches, first, count, block);
  Source y(walks[kY], pipeline.stage[kY], pipeline.prefetches, first, count, block);
  Sink z(walks[kZ], pipeline.stage[kZ], streams, first, block);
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

void Pipeline::run_rows(const Walk* walks, int64_t first, int64_t count, bool stream_z) const {
  const Walks all(walks, kOperandCount);
  if (!stream_z && can_run_directly(*this, all, count)) return run_directly(*this, all, first, count);
  run_staged(*this, all, first, count, stream_z);
}

}  // namespace dyad::detail::cpu
