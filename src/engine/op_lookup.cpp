#include "engine/op_lookup.h"

#include <fmt/format.h>

#include "engine/errors.h"

namespace dyad::detail {

static_assert(static_cast<int>(Family::Transform) == DYAD_TRANSFORM &&
              static_cast<int>(Family::Int) == DYAD_INT && static_cast<int>(Family::Bool) == DYAD_BOOL);

void refuse_op_num(int family, int op_num) {
  if (static_cast<size_t>(family) >= kFamilyCount)
    refuse(fmt::format("unknown op family {}; the families are 0 (transform), 1 (int) and 2 (bool)", family));
  refuse(fmt::format("unknown opNum {} in the {} table", op_num, name_of(static_cast<Family>(family))));
}

}  // namespace dyad::detail

std::span<const dyad::OpInfo> dyad::all_ops() {
  using namespace detail;
  static constexpr auto kInfos = [] {
    std::array<OpInfo, kOpCount> infos{};
    for (const Op& op : kCatalogue)
      infos[static_cast<size_t>(op.id)] = {
          op.id, detail::name_of(op.id), op.family, op_num_of(op.id), op.extras.count, op.extras.required};
    return infos;
  }();
  return kInfos;
}
