#include "cpu/shortcut.h"

#include <dyad/detail/extras.h>

#include "cpu/target.h"

namespace dyad::detail::cpu {
namespace {

Shortcut find_shortcut(Op op, DType type) {
  const Types types = uniform_types(op.family, type);
  if (op.extras.count > 0 || !accepts(op.family, types)) return {};
  const Kernel kernel = target().find_kernel(op.kernel, compute_type(op.rule, types, false), types);
  if (!share_bits(kernel.stored.x, type) || !share_bits(kernel.stored.y, type) || !share_bits(kernel.stored.z, types.z)) {
    return {};
  }
  Shortcut shortcut{kernel.run, op.reversed, types.z, {}};
  make_params(op, types, DType::None, 0, [](int, DType) { return uint64_t{0}; }, shortcut.params);
  return shortcut;
}

}  // namespace

// Before this runs the table is all null, so an earlier call just takes the long way.
const std::array<std::array<Shortcut, kDTypeCount>, kOpCount + 1> shortcuts = []() noexcept {
  std::array<std::array<Shortcut, kDTypeCount>, kOpCount + 1> table{};
  for (const NamedOp& row : kOps) {
    for (size_t type = 0; type < kDTypeCount; ++type) {
      table[static_cast<size_t>(row.op.id)][type] = find_shortcut(row.op, static_cast<DType>(type));
    }
  }
  return table;
}();

}  // namespace dyad::detail::cpu
