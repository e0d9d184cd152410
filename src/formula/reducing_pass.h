// Collects the values that one trip over a reduction's domain can compute.
#pragma once

#include <optional>

#include "formula/passes.h"

namespace dyad::detail {

class ReducingPass {
 public:
  // It starts empty, with the domain of this reduction. `is_stored` marks the values that are in memory.
  ReducingPass(const TypedFormula& formula, const std::vector<bool>& is_stored, int reduction,
               int64_t most_held_bytes);

  // Adds a value with all that it needs, or else nothing. The value must have an element for each group, or
  // else for each element of the domain if `may_be_whole`.
  bool try_add(int value, bool may_be_whole = false);

  [[nodiscard]] bool has(int value) const { return find(value) != nullptr; }
  // Whether the value comes from a reduction of this pass.
  [[nodiscard]] bool follows_reduction(int value) const {
    return has(value) && find(value)->follows_reduction;
  }

  // Gives the pass that writes these outputs, unless it would write too many arrays. `reads_left` counts each
  // value's reads by this pass and later ones. It keeps what those need, unless that is cheap to compute
  // again.
  [[nodiscard]] std::optional<PassOutline> outline(std::span<const int> reads_left,
                                                   std::span<const int> outputs,
                                                   bool keeps_only_reductions) const;

 private:
  struct Member {
    int value;
    std::vector<int64_t> extents;  // These have the domain's rank.
    bool follows_reduction = false;
    int cost = 0;  // This is what a later pass would spend to compute it again.
  };
  struct Counts {
    int reads = 0, steps = 0, reductions = 0;
  };

  [[nodiscard]] const Member* find(int value) const;
  [[nodiscard]] std::vector<int64_t> extents_in_domain(int value, bool lacks_reduced_axes) const;
  bool add(int value, bool lacks_reduced_axes);

  const TypedFormula& formula_;
  const std::vector<bool>& is_stored_;
  int domain_number_;
  const Domain& domain_;
  std::vector<int64_t> group_extents_;
  bool holds_groups_;
  std::vector<Member> members_;  // Each comes after its operands.
  Counts counts_;
};

}  // namespace dyad::detail
