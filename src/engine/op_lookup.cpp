#include "engine/op_lookup.h"

#include <fmt/format.h>

#include "engine/errors.h"

namespace dyad::detail {

static_assert(static_cast<int>(Family::Transform) == DYAD_TRANSFORM &&
              static_cast<int>(Family::Int) == DYAD_INT && static_cast<int>(Family::Bool) == DYAD_BOOL);

namespace {

const Op* named_op(int op_num) { return op_num >= DYAD_TRANSFORM_NAMES ? find_op(0, op_num) : nullptr; }

[[noreturn]] void refuse_family(const Op& op, Family given) {
  refuse(op.id, fmt::format("is of the {} family, but the call is for the {} family", name_of(op.family),
                            name_of(given)));
}

}  // namespace

void refuse_op_num(int family, int op_num) {
  if (static_cast<size_t>(family) >= kFamilyCount)
    refuse(fmt::format("unknown op family {}; the families are 0 (transform), 1 (int) and 2 (bool)", family));
  if (const Op* op = find_op(family, op_num))
    refuse(op->id, fmt::format("takes {}, so this function cannot run it", counted(op->arity, "operand")));
  if (const Op* op = named_op(op_num)) refuse_family(*op, static_cast<Family>(family));
  refuse(fmt::format("unknown opNum {} in the {} table", op_num, name_of(static_cast<Family>(family))));
}

const Op& require_named_op(OpNum op) {
  if (const Op* named = named_op(op.number); named != nullptr && named->arity == 2) {
    if (named->family != op.family) refuse_family(*named, op.family);
    return *named;
  }
  if (op.table == Table::Pairwise) refuse_op_num(static_cast<int>(op.family), op.number);
  refuse(fmt::format("unknown opNum {} in the {} {} table", op.number,
                     op.table == Table::Scalar ? "scalar" : "broadcast", name_of(op.family)));
}

}  // namespace dyad::detail

std::span<const dyad::OpInfo> dyad::all_ops() {
  using namespace detail;
  static constexpr auto kInfos = [] {
    std::array<OpInfo, kOpCount> infos{};
    for (const Op& op : kCatalogue)
      infos[static_cast<size_t>(op.id)] = {
          op.id,           detail::name_of(op.id), op.arity, op.family, op_num_of(op.id),
          op.extras.count, op.extras.required};
    return infos;
  }();
  return kInfos;
}
