#include "core/op_lookup.h"

#include <fmt/format.h>

#include "core/errors.h"

namespace dyad::detail {

static_assert(static_cast<int>(Family::Transform) == DYAD_TRANSFORM &&
              static_cast<int>(Family::Int) == DYAD_INT && static_cast<int>(Family::Bool) == DYAD_BOOL);

Op require_op(int family, int op_num) {
  const OpId id = find_op_id(family, op_num);
  if (id != OpId::Custom) return row_of(id).op;
  if (static_cast<size_t>(family) >= kFamilyNames.size())
    refuse(fmt::format("unknown op family {}; the families are 0 (transform), 1 (int) and 2 (bool)", family));
  refuse(fmt::format("unknown opNum {} in the {} table", op_num, name_of(static_cast<Family>(family))));
}

void refuse_surplus_extras(OpId op, size_t given) {
  const size_t most = row_of(op).op.extras.count;
  if (given > most) refuse(op, fmt::format("takes {}, but got {}", counted(most, "extra parameter"), given));
}

}  // namespace dyad::detail
