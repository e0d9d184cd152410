#include <dyad/detail/formula.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/errors.h"
#include "core/op_lookup.h"

namespace dyad::detail {

Formula::Formula(int input_count) : input_count_(static_cast<size_t>(input_count)) {
  if (input_count < 0 || input_count > kMaxInputs)
    refuse(fmt::format("a fused expression takes up to {} inputs, not {}", kMaxInputs, input_count));
  nodes_.resize(input_count_);
}

void Formula::require_value(int value) const {
  if (static_cast<size_t>(value) >= nodes_.size())
    refuse(fmt::format("the expression has no value {}", value));
}

int Formula::add_number(const Number& number) {
  nodes_.push_back({.number = number});
  return static_cast<int>(nodes_.size()) - 1;
}

int Formula::add_step(OpId op, int x, int y, std::span<const double> extras) {
  refuse_surplus_extras(op, extras.size());
  require_value(x);
  require_value(y);
  nodes_.push_back({op, x, y, DType::None, {extras.begin(), extras.end()}});
  return static_cast<int>(nodes_.size()) - 1;
}

int Formula::add_cast(int value, DType type) {
  const int cast = add_step(OpId::CopyPws, value, value, {});
  nodes_[cast].cast_to = type;
  return cast;
}

BoundFormula Formula::bind(int result, std::span<const DType> inputs, DType z) const {
  require_value(result);
  if (inputs.size() != input_count_)
    refuse(fmt::format("the expression takes {}, but got {}", counted(input_count_, "input"), inputs.size()));
  std::vector<bool> is_needed(nodes_.size());
  is_needed[result] = true;
  for (int i = result; i >= 0; --i) {
    if (is_needed[i] && nodes_[i].op != OpId::Custom) is_needed[nodes_[i].x] = is_needed[nodes_[i].y] = true;
  }

  // Steps are numbered from -1 down until the count of constants is known.
  BoundFormula bound{};
  std::vector<Side> sides(nodes_.size());
  std::vector<int> numbers(nodes_.size());
  const auto number_of = [&](int value, const Constant& constant) {
    if (!sides[value].is_number()) return numbers[value];
    const auto same = std::ranges::find_if(bound.constants, [&](const Constant& other) {
      return other.storage == constant.storage && other.type == constant.type;
    });
    const auto index = static_cast<size_t>(same - bound.constants.begin());
    if (index == bound.constants.size()) bound.constants.push_back(constant);
    return static_cast<int>(input_count_ + index);
  };
  const auto add = [&](OpId op, int x, int y, std::span<const double> extras, DType type) {
    Settled settled{};
    within("step", std::ssize(bound.steps),
           [&] { settled = settle_types(op, sides[x], sides[y], type, !extras.empty()); });
    const NamedOp& row = row_of(op);
    bound.steps.push_back({static_cast<int>(row.op.family), row.number, number_of(x, settled.constant[kX]),
                           number_of(y, settled.constant[kY]), extras.data(), static_cast<int>(extras.size()),
                           shape_info_bits(settled.z)});
    bound.result = settled.z;
  };
  for (int i = 0; i <= result; ++i) {
    const Node& node = nodes_[i];
    if (node.op == OpId::Custom) {
      sides[i] = i < std::ssize(inputs) ? Side{inputs[i]} : Side{.number = node.number};
      numbers[i] = i;
    } else if (is_needed[i]) {
      const bool takes_z_type = i == result && z != DType::None && node.cast_to == DType::None;
      add(node.op, node.x, node.y, node.extras, takes_z_type ? z : node.cast_to);
      sides[i] = {bound.result};
      numbers[i] = -static_cast<int>(bound.steps.size());
    }
  }
  if (bound.steps.empty() || (z != DType::None && z != bound.result))
    add(OpId::CopyPws, result, result, {}, z);

  const auto first_step = static_cast<int>(input_count_ + bound.constants.size());
  if (first_step > kMaxInputs) {
    refuse(fmt::format(
        "a fused expression takes up to {} inputs and distinct numbers together, but has {} and {}",
        kMaxInputs, input_count_, bound.constants.size()));
  }
  for (dyad_step& step : bound.steps) {
    for (int* operand : {&step.x, &step.y}) *operand = *operand < 0 ? first_step - 1 - *operand : *operand;
  }
  return bound;
}

}  // namespace dyad::detail
