// The elements that a pass with reductions runs over, and the order in which it combines them.
//
// A group is the elements that give one result. Its neighbours are combined in pairs, then those results in
// pairs, and so on, while an odd one out at the end waits for the next round. Any stretch of 2^k elements
// that starts at a multiple of 2^k is then a whole branch of that tree. So vectors, threads and blocks of any
// such size give the same bits, and the error of a sum grows only with the logarithm of its length. As in
// NumPy, a sum is never -0: each back end adds +0 to it, at any level of the tree.
#pragma once

#include <loops/plan/axes.h>
#include <ops/catalogue.h>

#include <span>
#include <vector>

namespace dyad::detail {

// A pass may use a result on the elements of its group again, if the device can hold so many bytes of them.
inline constexpr int64_t kMostHeldBytesOnCpu = 1 << 20;
inline constexpr int64_t kMostHeldBytesOnGpu = 128 << 10;
// Where a group's elements are not neighbours in memory, it holds many groups at once, of this size at most.
inline constexpr int64_t kLargestHeldGroupAcross = 256;

struct Domain {
  std::vector<int64_t> extents;
  std::vector<int> reduced;  // A group runs along these axes, the fastest first.

  [[nodiscard]] bool reduces(int axis) const;
  [[nodiscard]] int64_t group_size() const;  // It may be wrong if there is no group.
  // Gives the extents with a 1 for each reduced axis, or else without those axes.
  [[nodiscard]] std::vector<int64_t> result_extents(bool keeps_axes) const;
  // Whether an operand of the domain's rank has a single element for each group.
  [[nodiscard]] bool is_per_group(const ShapeRef& operand) const;

  auto operator<=>(const Domain&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

// Where the operands' elements are. An element's offset is that of its group plus that within the group.
struct DomainPlan {
  int64_t group_count = 1, group_size;
  bool is_along;  // Memory runs along the groups. Otherwise it runs across them.
  std::vector<OperandAxes> of_group, in_group;

  // The operands have the domain's rank, and broadcast to it. It is not empty.
  DomainPlan(const Domain& domain, std::span<const ShapeRef> operands);
};

// Gives the bits of the element that changes no result of Add, Multiply, MaxPairwise or MinPairwise.
uint64_t identity_of(OpId op, DType type);

}  // namespace dyad::detail
