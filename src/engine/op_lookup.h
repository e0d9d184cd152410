// Finds ops by libnd4j's numbers, and their numbers and names.
#pragma once

#include <dyad/op_info.h>
#include <loops/legacy_ops.h>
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
  DYAD_ALL_OPS(DYAD_ROW)
#undef DYAD_ROW
  return -1;
}

inline constexpr size_t kOpNumLimit = 128;

// This is indexed by family and opNum, and has kOpCount where a number is unused.
inline constexpr auto kCatalogueIndex = [] {
  std::array<std::array<uint8_t, kOpNumLimit>, kFamilyCount> index{};
  for (auto& table : index) table.fill(kOpCount);
  for (const Op& op : kCatalogue)
    index[static_cast<size_t>(op.family)].at(static_cast<size_t>(op_num_of(op.id))) =
        static_cast<uint8_t>(op.id);
  return index;
}();

// Returns null if there is no such op.
constexpr const Op* find_op(int family, int op_num) {
  const auto table = static_cast<size_t>(family);
  const auto number = static_cast<size_t>(op_num);
  if (table >= kCatalogueIndex.size() || number >= kOpNumLimit) return nullptr;
  return kCatalogueIndex[table][number] == kOpCount ? nullptr : &kCatalogue[kCatalogueIndex[table][number]];
}

[[noreturn]] void refuse_op_num(int family, int op_num);

inline const Op& require_op(int family, int op_num) {
  const Op* op = find_op(family, op_num);
  if (op == nullptr) [[unlikely]]
    refuse_op_num(family, op_num);
  return *op;
}

}  // namespace dyad::detail
