#include "cpu/shortcut.h"

#include <algorithm>

#include "cpu/op_runner.h"
#include "cpu/threads.h"

namespace dyad::detail::cpu {
namespace {

Shortcut find_shortcut(const Op& op, Types types) {
  Step step{};
  if (op.arity > 2 || op.extras.count > 0 || make_step(op, kX, kY, types, {}, step)) return {};
  const StepKernel kernel(step);
  if (std::ranges::any_of(kernel.stage, &Stage::convert)) return {};
  const double long_row = std::min(2 * kLeastSliceNanoseconds / kernel.nanoseconds,
                                   static_cast<double>(kWorthAligning) / size_of(types.x));
  return {.kernel = kernel.run,
          .nanoseconds = static_cast<float>(kernel.nanoseconds),
          .long_row = static_cast<uint32_t>(long_row),
          .input_size = static_cast<uint8_t>(size_of(types.x)),
          .z_size = static_cast<uint8_t>(size_of(types.z)),
          .z = types.z,
          .reversed = op.kernel.reversed};
}

}  // namespace

bool try_long_row(const Shortcut& shortcut, const Row& row, Threads threads) {
  const int inputs = (row.mode.constant_x ? 0 : 1) + (row.mode.constant_y ? 0 : 1);
  const auto count = static_cast<double>(row.count);
  const double bytes = count * (inputs * shortcut.input_size + shortcut.z_size);
  if (is_worth_streaming(bytes)) return false;

  const bool prefetches = is_worth_prefetching(bytes);
  const auto run_part = [&shortcut, row, prefetches](int64_t first, int64_t length) {
    RowMode mode = row.mode;
    if (prefetches) mode.x_ahead = mode.y_ahead = kPrefetchDistance / kCacheLine;
    const auto run = [&](int64_t start, int64_t stop) {
      shortcut.kernel(row.x + (mode.constant_x ? 0 : start * shortcut.input_size),
                      row.y + (mode.constant_y ? 0 : start * shortcut.input_size),
                      row.z + start * shortcut.z_size, static_cast<size_t>(stop - start), mode, kNoParams);
    };
    const int64_t head =
        std::min(length, bytes_to_line(row.z + first * shortcut.z_size) >> std::countr_zero(shortcut.z_size));
    if (head != 0) run(first, first + head);
    if (head != length) run(first + head, first + length);
  };
  if (threads == Threads::Caller || shortcut.is_brief(row.count)) {
    run_part(0, static_cast<int64_t>(row.count));
  } else {
    share_work(static_cast<int64_t>(row.count), kCacheLine, count * shortcut.nanoseconds, run_part);
  }
  return true;
}

// Before this runs the table is all zero, so an earlier call just takes the long way.
const Shortcuts shortcuts = []() noexcept {
  Shortcuts table{};
  for (const Op& op : kCatalogue) {
    auto& of_op = table[static_cast<size_t>(op.id)];
    for (size_t type = 0; type < kDTypeCount; ++type)
      of_op[type] = find_shortcut(op, uniform_types(op.family, static_cast<DType>(type)));
    of_op[kFloatWithIntegerColumn] = find_shortcut(op, {DType::Float32, DType::Int32, DType::Float32});
  }
  return table;
}();

}  // namespace dyad::detail::cpu
