#include "fusion/trace.h"

#include <algorithm>

namespace dyad::detail {

int TraceBuilder::add(TraceNode node) {
  if (const int simpler = simpler_than(node); simpler >= 0) return simpler;
  const auto [known, is_new] = known_.try_emplace(node, static_cast<int>(trace_.nodes.size()));
  if (is_new) trace_.nodes.push_back(node);
  return known->second;
}

// A comparison's mask becomes a bool of 0 or 1 between two steps. These rules lead back to the mask.
int TraceBuilder::simpler_than(const TraceNode& node) {
  const auto at = [&](int index) { return trace_.nodes[index]; };
  const auto is_constant = [&](int index, uint64_t bits) {
    return at(index).code == Code::Constant && at(index).detail == bits;
  };
  const auto mask_of_bool = [&](int index) {
    const TraceNode choice = at(index);
    const bool is_bool = choice.code == Code::Select && choice.type == DType::Int32 &&
                         is_constant(choice.operand[0], 1) && is_constant(choice.operand[1], 0);
    return is_bool ? choice.operand[2] : -1;
  };
  const auto [a, b, c] = node.operand;
  if (node.code == Code::Not && at(a).code == Code::Not) return at(a).operand[0];
  if (node.code == Code::Select && at(c).code == Code::Not && !is_constant(a, 1))
    return add({Code::Select, node.type, node.result, {b, a, at(c).operand[0]}});
  if (node.type != DType::Int32 || b < 0 || mask_of_bool(a) < 0) return -1;
  if (node.code == Code::Equal && is_constant(b, 0))
    return add({Code::Not, DType::Bool, DType::Bool, {mask_of_bool(a), -1, -1}});
  if ((node.code == Code::Min && is_constant(b, 1)) || (node.code == Code::And && is_constant(b, UINT8_MAX)))
    return a;
  if ((node.code == Code::And || node.code == Code::Or || node.code == Code::Xor) && mask_of_bool(b) >= 0) {
    const int mask = add({node.code, DType::Bool, DType::Bool, {mask_of_bool(a), mask_of_bool(b), -1}});
    return add({Code::Select, node.type, node.result, {at(a).operand[0], at(a).operand[1], mask}});
  }
  return -1;
}

int TraceBuilder::wrapped(int node, DType type) {
  constexpr DType kLane = DType::Int32;
  const int spare_bits = 32 - 8 * size_of(type);
  if (!is_signed_integer(type))
    return add({Code::And, kLane, kLane, {node, constant(kLane, UINT32_MAX >> spare_bits), -1}});
  const int count = constant(kLane, spare_bits);
  return add(
      {Code::ShiftRight, kLane, kLane, {add({Code::ShiftLeft, kLane, kLane, {node, count, -1}}), count, -1}});
}

void TraceBuilder::require(int mask) {
  trace_.guard =
      trace_.guard < 0 ? mask : add({Code::And, DType::Bool, DType::Bool, {trace_.guard, mask, -1}});
}

uint64_t TraceBuilder::place_of(int value) {
  if (std::ranges::count(trace_.places, value) == 0) trace_.places.push_back(value);
  return std::ranges::find(trace_.places, value) - trace_.places.begin();
}

Trace TraceBuilder::finish() && {
  const std::vector<TraceNode> all = std::move(trace_.nodes);
  std::vector<bool> is_needed(all.size());
  for (int i = static_cast<int>(all.size()) - 1; i >= 0; --i) {
    is_needed[i] = is_needed[i] || all[i].code == Code::Store || i == trace_.guard;
    for (const int operand : all[i].operand) {
      if (operand >= 0 && is_needed[i]) is_needed[operand] = true;
    }
  }
  trace_.nodes.clear();
  std::vector<int> renumbered(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    if (!is_needed[i]) continue;
    renumbered[i] = static_cast<int>(trace_.nodes.size());
    for (int& operand : trace_.nodes.emplace_back(all[i]).operand)
      operand = operand < 0 ? -1 : renumbered[operand];
  }
  if (trace_.guard >= 0) trace_.guard = renumbered[trace_.guard];
  return std::move(trace_);
}

}  // namespace dyad::detail
