// Finds the tables' rows at run time.
#pragma once

#include <dyad/detail/op_table.h>
#include <dyad/detail/request.h>

#include <array>

namespace dyad::detail {

struct NamedOp {
  Op op;
  int number;
  const char* name;
};

inline constexpr std::array<NamedOp, kOpCount> kOps{{
#define DYAD_ROW(number, name, ...) {Row<OpId::name>::kOp, number, #name},
    DYAD_ALL_OPS(DYAD_ROW)
#undef DYAD_ROW
}};

constexpr const NamedOp& row_of(OpId id) { return kOps[static_cast<size_t>(id)]; }

inline constexpr std::array<const char*, 3> kFamilyNames{"transform", "int", "bool"};

constexpr const char* name_of(Family family) { return kFamilyNames[static_cast<size_t>(family)]; }
constexpr const char* name_of(OpId id) { return id == OpId::Custom ? "OpType" : row_of(id).name; }

inline constexpr size_t kOpNumLimit = 128;

inline constexpr auto kOpIds = [] {
  std::array<std::array<OpId, kOpNumLimit>, kFamilyNames.size()> ids{};
  for (auto& family : ids) family.fill(OpId::Custom);
  for (const NamedOp& row : kOps)
    ids[static_cast<size_t>(row.op.family)].at(static_cast<size_t>(row.number)) = row.op.id;
  return ids;
}();

// OpId::Custom if there is no such op.
constexpr OpId find_op_id(int family, int op_num) {
  const auto table = static_cast<size_t>(family);
  const auto number = static_cast<size_t>(op_num);
  return table < kOpIds.size() && number < kOpNumLimit ? kOpIds[table][number] : OpId::Custom;
}

// These throw dyad::Error.
Op require_op(int family, int op_num);
inline Op require_op(const Request& request) { return require_op(request.family, request.op_num); }

// For the interfaces that take numbers, where a surplus extra may have been meant as an operand.
DYAD_EXPORT void refuse_surplus_extras(OpId op, size_t given);

}  // namespace dyad::detail
