#include "cpu/op_runner.h"

#include <new>

#include "cpu/blocks.h"
#include "cpu/scratch.h"

namespace dyad::detail::cpu {
namespace {

// The operands, in the kernel's order.
struct KernelOperands {
  const OperandAxes* axes[kOperandCount];
  char* data[kOperandCount];

  [[nodiscard]] Cursor cursor(int i, int64_t position) const { return {*axes[i], data[i], position}; }
};

// Whether the kernel can take every row as it lies, and neither packing the rows nor aligning z would pay.
bool can_run_directly(const StepKernel& kernel, const KernelOperands& operands, int64_t first,
                      int64_t count) {
  int64_t row = count;
  bool has_pattern = false;     // Some input could be laid out once, and then has no ends of rows.
  bool has_other_rows = false;  // Some operand has ends of rows that no pattern would remove.
  bool has_short_rows = false;
  for (int i = 0; i < kOperandCount; ++i) {
    const OperandAxes& axes = *operands.axes[i];
    const Stage& stage = kernel.stage[i];
    const Axis& columns = axes.axis[0];
    if (stage.convert != nullptr || operands.data[i] == nullptr) return false;
    if (columns.stride != stage.size && columns.extent != 1 && (columns.stride != 0 || i == kZ)) return false;
    if (axes.rank == 1) continue;
    (repeats_often(axes, count, kBlockBytes / stage.size) ? has_pattern : has_other_rows) = true;
    has_short_rows = has_short_rows || !has_long_rows(axes);
    row = std::min(row, columns.extent);
  }
  const int64_t bytes = row * kernel.stage[kZ].size;
  if (!has_pattern && !has_other_rows)
    return bytes < kWorthAligning || bytes_to_line(operands.cursor(kZ, first).address()) == 0;
  if (kernel.run_short_rows == nullptr || bytes < kShortestDirectRowBytes)
    return !has_short_rows && !has_pattern && bytes < kWorthAligning;
  return bytes < (kernel.is_cheap ? kLongestDirectRowBytes : kWorthAligning) &&
         (has_other_rows || !has_pattern || bytes % int64_t{kCacheLine} == 0);
}

void run_rows_directly(const StepKernel& kernel, const Rows& rows, RowMode mode) {
  if (kernel.run_short_rows != nullptr && rows.length * kernel.stage[kZ].size >= kShortestDirectRowBytes &&
      !(mode.constant_x && mode.constant_y))
    return kernel.run_short_rows(rows, mode);
  for (int64_t i = 0; i < rows.count; ++i) {
    kernel.run(rows.start_of(i, kX), rows.start_of(i, kY), rows.start_of(i, kZ),
               static_cast<size_t>(rows.length), mode, kernel.params);
  }
}

[[gnu::noinline]] void run_directly(const StepKernel& kernel, const KernelOperands& operands, int64_t first,
                                    int64_t count, bool prefetches) {
  Cursor x = operands.cursor(kX, first);
  Cursor y = operands.cursor(kY, first);
  Cursor z = operands.cursor(kZ, first);
  const auto is_constant = [&](int input) { return operands.axes[input]->axis[0].stride == 0; };
  const auto ahead = [&](int input) {
    return prefetches ? prefetch_distance(*operands.axes[input]) : int16_t{0};
  };
  const RowMode mode{is_constant(kX), is_constant(kY), false, ahead(kX), ahead(kY)};
  while (count > 0) {
    const int64_t length = std::min({count, x.left_in_row(), y.left_in_row(), z.left_in_row()});
    if (length == count)
      return kernel.run(x.address(), y.address(), z.address(), static_cast<size_t>(count), mode,
                        kernel.params);
    const Cursor::Lines xs = x.lines_of(length);
    const Cursor::Lines ys = y.lines_of(length);
    const Cursor::Lines zs = z.lines_of(length);
    const int64_t lines = std::min({count / length, xs.count, ys.count, zs.count});
    run_rows_directly(
        kernel, {{x.address(), y.address(), z.address()}, {xs.pitch, ys.pitch, zs.pitch}, length, lines},
        mode);
    for (Cursor* cursor : {&x, &y, &z}) cursor->advance_lines(length, lines);
    count -= lines * length;
  }
}

struct StagedOperands {
  Source x, y;
  Sink z;
};
static_assert(sizeof(StagedOperands) <= sizeof(Scratch::blocks) &&
              std::is_trivially_destructible_v<StagedOperands>);

[[gnu::noinline]] void run_staged(const StepKernel& kernel, const KernelOperands& operands, int64_t first,
                                  int64_t count, bool prefetches, bool streams) {
  int64_t widest = 1;
  for (const Stage& stage : kernel.stage) widest = std::max({widest, stage.size, stage.kernel_size});
  const bool interleaves =
      streams && std::ranges::all_of(operands.axes, [](auto* axes) { return has_long_rows(*axes); });
  const int64_t block =
      (interleaves ? kStreamedBlockBytes : kBlockBytes) >> __builtin_ctzll(static_cast<uint64_t>(widest));

  auto& [x, y, z] = *new (thread_scratch().blocks) StagedOperands{
      {*operands.axes[kX], operands.data[kX], kernel.stage[kX], prefetches, first, count, block},
      {*operands.axes[kY], operands.data[kY], kernel.stage[kY], prefetches, first, count, block},
      {*operands.axes[kZ], operands.data[kZ], kernel.stage[kZ], streams, first, block}};
  RowMode mode{x.is_constant(), y.is_constant(), false, x.lines_ahead(), y.lines_ahead()};

  while (count > 0) {
    const int64_t part = z.accept(std::min({count, x.available(), y.available()}));
    const void* xs = x.take(part);
    const void* ys = y.take(part);
    z.put(part, [&](void* zs, bool stream) {
      mode.stream_z = stream;
      kernel.run(xs, ys, zs, static_cast<size_t>(part), mode, kernel.params);
    });
    count -= part;
  }
}

}  // namespace

StepKernel::StepKernel(const Step& step, RowKernel custom) : params(step.params) {
  const Types types = step.types;
  const Kernel found =
      custom != nullptr ? Kernel{custom, types} : target().find_kernel(step.kernel, step.compute, types);
  DYAD_ASSERT(found.run != nullptr);
  run = found.run;
  run_short_rows = found.run_short_rows;
  stage[kX] = make_stage(types.x, found.stored.x, true);
  stage[kY] = make_stage(types.y, found.stored.y, true);
  stage[kZ] = make_stage(types.z, found.stored.z, false);
  // A copy that converts once is that conversion, with no block in between.
  if (custom == nullptr && step.kernel == OpId::CopyPws &&
      (stage[kY].convert == nullptr) != (stage[kZ].convert == nullptr)) {
    run = stage[kY].convert != nullptr ? stage[kY].convert : stage[kZ].convert;
    stage[kX] = stage[kY] = make_stage(types.y, types.y, true);
    stage[kZ] = make_stage(types.z, types.z, false);
  }
  const int cost = custom != nullptr ? 1 : op_of(step.kernel).kernel.cost;
  is_cheap = cost == 1;
  nanoseconds = (size_of(types.x) + size_of(types.y) + size_of(types.z)) * kNanosecondsPerByte +
                (cost - 1) * size_of(step.compute) * kNanosecondsPerAddedByte;
}

OpRunner::OpRunner(const PairwiseTask& task, RowKernel custom)
    : kernel_(task.step[0], custom),
      x_(task.operand_at(kX)),
      y_(task.operand_at(kY)),
      stages_{kernel_.stage[x_], kernel_.stage[y_], kernel_.stage[kZ]} {
  nanoseconds = kernel_.nanoseconds;
  set_total_bytes(bytes_of(task.operand[kX]) + bytes_of(task.operand[kY]) + bytes_of(task.operand[kZ]));
}

void OpRunner::run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                        bool stream_z) const {
  const KernelOperands operands{{&axes[x_], &axes[y_], &axes[kZ]}, {data[x_], data[y_], data[kZ]}};
  if (!stream_z && can_run_directly(kernel_, operands, first, count))
    return run_directly(kernel_, operands, first, count, prefetches);
  run_staged(kernel_, operands, first, count, prefetches, stream_z);
}

}  // namespace dyad::detail::cpu
