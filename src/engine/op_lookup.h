// Finds ops by libnd4j's numbers, and their numbers and names.
#pragma once

#include <dyad/op_info.h>
#include <loops/entry.h>
#include <ops/catalogue.h>

#include <array>

namespace dyad::detail {

inline constexpr std::array<const char*, kOpCount> kOpNames{
#define DYAD_ROW(id, name, ...) #name,
    DYAD_CATALOGUE(DYAD_ROW)
#undef DYAD_ROW
};

inline constexpr size_t kFamilyCount = 3;

using dyad::name_of;
constexpr const char* name_of(OpId id) {
  return id == kCustomOpId ? "OpType" : kOpNames[static_cast<size_t>(id)];
}

// Gives the op's number in the pairwise table of its family.
constexpr int op_num_of(OpId id) {
#define DYAD_ROW(number, name) \
  if (id == OpId::name) return number;
  DYAD_PAIRWISE_OPS(DYAD_ROW)
  DYAD_FORMULA_OPS(DYAD_ROW)
#undef DYAD_ROW
  return -1;
}

inline constexpr size_t kOpNumLimit = 256;

// It is indexed by opNum, and has kOpCount where a number is unused.
using OpTable = std::array<uint8_t, kOpNumLimit>;

#define DYAD_ROW(number, name) table.at(number) = static_cast<uint8_t>(OpId::name);
#define DYAD_TABLE(...)       \
  [] {                        \
    OpTable table{};          \
    table.fill(kOpCount);     \
    __VA_ARGS__ return table; \
  }()
// This has the pairwise table of each family.
inline constexpr std::array<OpTable, kFamilyCount> kCatalogueIndex{
    DYAD_TABLE(DYAD_TRANSFORM_OPS(DYAD_ROW) DYAD_FORMULA_OPS(DYAD_ROW)), DYAD_TABLE(DYAD_INT_OPS(DYAD_ROW)),
    DYAD_TABLE(DYAD_BOOL_OPS(DYAD_ROW))};
inline constexpr OpTable kScalarTable = DYAD_TABLE(DYAD_SCALAR_OPS(DYAD_ROW));
inline constexpr OpTable kBroadcastTable = DYAD_TABLE(DYAD_BROADCAST_OPS(DYAD_ROW));
#undef DYAD_TABLE
#undef DYAD_ROW

// `op_num` is a number in the family's pairwise table, or else a name from dyad/op_numbers.h. A name says its
// own family, so the caller's may be left 0. Returns null if there is no such op.
constexpr const Op* find_op(int family, int op_num) {
  if (const int named_family = op_num / DYAD_TRANSFORM_NAMES - 1; named_family >= 0) {
    if (family != 0 && family != named_family) return nullptr;
    family = named_family;
    op_num %= DYAD_TRANSFORM_NAMES;
  }
  const auto table = static_cast<size_t>(family);
  const auto number = static_cast<size_t>(op_num);
  if (table >= kCatalogueIndex.size() || number >= kOpNumLimit) return nullptr;
  return kCatalogueIndex[table][number] == kOpCount ? nullptr : &kCatalogue[kCatalogueIndex[table][number]];
}

[[noreturn]] void refuse_op_num(int family, int op_num);

// A caller that has room for only x and y takes ops of up to two operands.
inline const Op& require_op(int family, int op_num, int most_operands = 2) {
  const Op* op = find_op(family, op_num);
  if (op == nullptr || op->arity > most_operands) [[unlikely]]
    refuse_op_num(family, op_num);
  return *op;
}

// Takes a name from dyad/op_numbers.h, which means the same op in every table, and refuses any other number.
const Op& require_named_op(OpNum op);

// The legacy tables hold only ops of two operands.
inline const Op& require_op(OpNum op) {
  const OpTable& table = op.family != Family::Transform || op.table == Table::Pairwise
                             ? kCatalogueIndex[static_cast<size_t>(op.family)]
                         : op.table == Table::Scalar ? kScalarTable
                                                     : kBroadcastTable;
  const auto number = static_cast<size_t>(op.number);
  if (number >= kOpNumLimit || table[number] == kOpCount || kCatalogue[table[number]].arity != 2) [[unlikely]]
    return require_named_op(op);
  return kCatalogue[table[number]];
}

}  // namespace dyad::detail
