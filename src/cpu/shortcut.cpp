#include "cpu/shortcut.h"

#include "cpu/target.h"

namespace dyad::detail::cpu {
namespace {

Shortcut find_shortcut(Op op, DType type) {
  const Types types = uniform_types(op.family, type);
  if (op.extras.count > 0 || !accepts(op.family, types)) return {};
  const Kernel kernel = target().find_kernel(op.kernel, compute_type(op.rule, types, false), types);
  if (!share_bits(kernel.stored.x, type) || !share_bits(kernel.stored.y, type) ||
      !share_bits(kernel.stored.z, types.z)) {
    return {};
  }
  return {kernel.run, static_cast<uint8_t>(size_of(type)), static_cast<uint8_t>(size_of(types.z)), types.z,
          op.reversed};
}

}  // namespace

// Before this runs the table is all null, so an earlier call just takes the long way.
const Shortcuts shortcuts = []() noexcept {
  Shortcuts table{};
  for (const NamedOp& row : kOps) {
    for (size_t type = 0; type < kDTypeCount; ++type) {
      table[static_cast<size_t>(row.op.id)][type] = find_shortcut(row.op, static_cast<DType>(type));
    }
  }
  return table;
}();

}  // namespace dyad::detail::cpu
