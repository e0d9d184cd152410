#include "cpu/shortcut.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/op_runner.h"

namespace dyad::detail::cpu {
namespace {

Shortcut find_shortcut(const Op& op, DType type) {
  const Types types = uniform_types(op.family, type);
  Step step{};
  if (op.extras.count > 0 || make_step(op, kX, kY, types, {}, step)) return {};
  const StepKernel kernel(step);
  if (std::ranges::any_of(kernel.stage, &Stage::convert)) return {};
  const double limit = std::min<double>(kLeastParallelNanoseconds / kernel.nanoseconds, kLongestShortcut);
  return {kernel.run,
          static_cast<uint32_t>(limit),
          static_cast<uint8_t>(size_of(type)),
          static_cast<uint8_t>(size_of(types.z)),
          types.z,
          op.kernel.reversed};
}

}  // namespace

void run_long_row(const void* x, const void* y, void* z, size_t count, RowMode mode,
                  const Shortcut& shortcut) {
  const auto head_bytes = static_cast<size_t>(bytes_to_line(z));
  uint64_t constants[2];
  if (head_bytes != 0) {
    const size_t head = head_bytes / shortcut.z_size;
    // The head may overwrite a constant.
    const auto rest_of = [&](const void* input, bool is_constant, uint64_t& constant) -> const void* {
      if (is_constant) return std::memcpy(&constant, input, shortcut.input_size);
      return static_cast<const char*>(input) + head * shortcut.input_size;
    };
    const void* x_rest = rest_of(x, mode.constant_x, constants[kX]);
    const void* y_rest = rest_of(y, mode.constant_y, constants[kY]);
    shortcut.kernel(std::exchange(x, x_rest), std::exchange(y, y_rest), z, head, mode, kNoParams);
    count -= head;
  }
  if (static_cast<double>(count * (2 * shortcut.input_size + shortcut.z_size)) > kWorthPrefetching)
    mode.x_ahead = mode.y_ahead = kPrefetchDistance / kCacheLine;
  shortcut.kernel(x, y, static_cast<char*>(z) + head_bytes, count, mode, kNoParams);
}

// Before this runs the table is all zero, so an earlier call just takes the long way.
const Shortcuts shortcuts = []() noexcept {
  Shortcuts table{};
  for (const Op& op : kCatalogue) {
    for (size_t type = 0; type < kDTypeCount; ++type) {
      table[static_cast<size_t>(op.id)][type] = find_shortcut(op, static_cast<DType>(type));
    }
  }
  return table;
}();

}  // namespace dyad::detail::cpu
