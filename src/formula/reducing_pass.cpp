#include "formula/reducing_pass.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace dyad::detail {
namespace {

// Steps of this cost, in the catalogue's terms, take longer than a trip through a temporary array.
constexpr int kCostWorthKeeping = 40;

bool can_hold_groups(const TypedFormula& formula, const TypedValue& reduction, int64_t most_bytes) {
  const Domain& domain = formula.domains[reduction.domain];
  std::vector<int> axes(domain.extents.size());
  std::iota(axes.begin(), axes.end(), 0);
  axes = formula.shapes.in_memory_order(formula.values[reduction.operand[0]].shape, axes);
  const bool is_along = axes.empty() || domain.reduces(axes.front());
  return domain.group_size() <=
         (is_along ? most_bytes / size_of(reduction.step.compute) : kLargestHeldGroupAcross);
}

}  // namespace

ReducingPass::ReducingPass(const TypedFormula& formula, const std::vector<bool>& is_stored, int reduction,
                           int64_t most_held_bytes)
    : formula_(formula),
      is_stored_(is_stored),
      domain_number_(formula.values[reduction].domain),
      domain_(formula.domains[domain_number_]),
      group_extents_(domain_.result_extents(true)),
      holds_groups_(can_hold_groups(formula, formula.values[reduction], most_held_bytes)) {}

const ReducingPass::Member* ReducingPass::find(int value) const {
  const auto found = std::ranges::find(members_, value, &Member::value);
  return found == members_.end() ? nullptr : &*found;
}

// A value's axes line up with the last axes of the domain, or else with the last of those that are not
// reduced. The result is too long if they do not fit.
std::vector<int64_t> ReducingPass::extents_in_domain(int value, bool lacks_reduced_axes) const {
  std::vector<int64_t> own = formula_.shapes[formula_.values[value].shape].extents;
  std::vector<int64_t> extents(domain_.extents.size(), 1);
  for (auto axis = static_cast<int>(extents.size()); axis-- > 0 && !own.empty();) {
    if (lacks_reduced_axes && domain_.reduces(axis)) continue;
    extents[axis] = own.back();
    own.pop_back();
  }
  extents.insert(extents.begin(), own.begin(), own.end());
  return extents;
}

bool ReducingPass::try_add(int value, bool may_be_whole) {
  const auto try_as = [&](bool lacks_reduced_axes) {
    const std::vector<int64_t> extents = extents_in_domain(value, lacks_reduced_axes);
    if (extents != group_extents_ && (!may_be_whole || extents != domain_.extents)) return false;
    const Counts counts = counts_;
    const size_t size = members_.size();
    if (add(value, lacks_reduced_axes)) return true;
    counts_ = counts;
    members_.resize(size);
    return false;
  };
  return try_as(false) || try_as(true);
}

bool ReducingPass::add(int value, bool lacks_reduced_axes) {
  Member member{value, extents_in_domain(value, lacks_reduced_axes)};
  if (const Member* known = find(value)) return known->extents == member.extents;
  if (is_stored_[value]) {
    members_.push_back(member);
    return ++counts_.reads <= kMaxPassInputs;
  }
  const TypedValue& step = formula_.values[value];
  const bool reduces = step.reduces();
  if (++counts_.steps > kMaxPassSteps || (step.domain >= 0 && step.domain != domain_number_) ||
      (reduces && (member.extents != group_extents_ || ++counts_.reductions > kMaxPassOutputs)))
    return false;
  member.cost = op_of(step.step.kernel).kernel.cost;
  for (int previous = -1; const int operand : step.operands()) {
    if (!add(operand, lacks_reduced_axes && !reduces)) return false;
    member.follows_reduction = member.follows_reduction || find(operand)->follows_reduction;
    if (std::exchange(previous, operand) != operand) member.cost += find(operand)->cost;
  }
  const bool visits_elements =
      reduces || std::ranges::any_of(domain_.reduced, [&](int axis) { return member.extents[axis] != 1; });
  if (member.follows_reduction && visits_elements && !holds_groups_) return false;
  member.follows_reduction = member.follows_reduction || reduces;
  member.cost = reduces ? 0 : std::min(member.cost, kCostWorthKeeping);
  members_.push_back(member);
  return true;
}

std::optional<PassOutline> ReducingPass::outline(std::span<const int> reads_left,
                                                 std::span<const int> outputs,
                                                 bool keeps_only_reductions) const {
  PassOutline pass{.reads = {}, .steps = {}, .keeps = {}, .outputs = {outputs.begin(), outputs.end()}};
  pass.domain = domain_number_;
  std::set<int> used;
  std::map<int, int> reads_done;  // No later pass will repeat these.
  for (const int output : outputs) {
    used.insert(formula_.results[output]);
    ++reads_done[formula_.results[output]];
  }
  for (size_t i = members_.size(); i-- > 0;) {
    const Member& member = members_[i];
    const int value = member.value;
    const TypedValue& step = formula_.values[value];
    const bool is_worth_keeping = (member.extents == group_extents_ && member.follows_reduction) ||
                                  (member.extents == domain_.extents && member.cost >= kCostWorthKeeping);
    const bool is_wanted = reads_left[value] > reads_done[value];
    const bool is_kept =
        is_wanted && !is_stored_[value] && (step.reduces() || (is_worth_keeping && !keeps_only_reductions));
    const bool is_used = is_kept || used.contains(value);
    if (is_kept) pass.keeps.push_back(value);
    if (is_used) {
      (is_stored_[value] ? pass.reads : pass.steps).push_back(value);
      pass.extents_in_domain[value] = member.extents;
    }
    for (const int operand : is_stored_[value] ? std::span<const int>() : step.operands()) {
      if (is_used) used.insert(operand);
      if (is_kept || !is_wanted) ++reads_done[operand];
    }
  }
  std::ranges::reverse(pass.reads);
  std::ranges::reverse(pass.steps);
  if (pass.keeps.size() + pass.outputs.size() > kMaxPassOutputs) return std::nullopt;
  return pass;
}

}  // namespace dyad::detail
