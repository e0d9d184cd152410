#include "array/graph.h"

#include <fmt/format.h>

#include <algorithm>

#include "array/op_call.h"
#include "engine/fused_task.h"
#include "engine/op_lookup.h"

namespace dyad::detail {

Graph::Graph(int input_count) : input_count_(static_cast<size_t>(input_count)) {
  if (input_count < 0 || input_count > kMaxInputs)
    refuse(fmt::format("a fused expression takes up to {} inputs, not {}", kMaxInputs, input_count));
  nodes_.resize(input_count_);
}

void Graph::require_value(int value) const {
  if (static_cast<size_t>(value) >= nodes_.size())
    refuse(fmt::format("the expression has no value {}", value));
}

int Graph::add_number(const Number& number) {
  nodes_.push_back({.number = number});
  return static_cast<int>(nodes_.size()) - 1;
}

int Graph::add_step(OpId op, int x, int y, std::span<const double> extras) {
  checked_op(op, extras.size());
  require_value(x);
  require_value(y);
  nodes_.push_back({op, x, y, DType::None, {extras.begin(), extras.end()}});
  return static_cast<int>(nodes_.size()) - 1;
}

int Graph::add_cast(int value, DType type) {
  if (type >= DType::None) refuse("a cast needs one of the thirteen element types");
  const int cast = add_step(OpId::CopyPws, value, value, {});
  nodes_[cast].cast_to = type;
  return cast;
}

TypedSteps Graph::typed_for(int result, std::span<const DType> inputs, DType z) const {
  require_value(result);
  if (inputs.size() != input_count_)
    refuse(fmt::format("the expression takes {}, but got {}", counted(input_count_, "input"), inputs.size()));
  std::vector<bool> is_needed(nodes_.size());
  is_needed[result] = true;
  for (int i = result; i >= 0; --i) {
    if (is_needed[i] && nodes_[i].op) is_needed[nodes_[i].x] = is_needed[nodes_[i].y] = true;
  }

  // Steps are numbered from -1 down until the count of constants is known.
  TypedSteps typed{};
  std::vector<TypeOrNumber> values(nodes_.size());
  std::vector<int> numbers(nodes_.size());
  const auto number_of = [&](int value, const Constant& constant) {
    if (!values[value].is_number()) return numbers[value];
    const auto same = std::ranges::find(typed.constants, constant);
    const auto index = static_cast<size_t>(same - typed.constants.begin());
    if (index == typed.constants.size()) typed.constants.push_back(constant);
    return static_cast<int>(input_count_ + index);
  };
  const auto add = [&](OpId op, int x, int y, std::span<const double> extras, DType type) {
    CallTypes chosen{};
    with_error_prefix("step", std::ssize(typed.steps),
                      [&] { chosen = choose_types(op_of(op), values[x], values[y], type, !extras.empty()); });
    const Op& entry = op_of(op);
    typed.steps.push_back({static_cast<int>(entry.family), op_num_of(entry.id),
                           number_of(x, chosen.constant[kX]), number_of(y, chosen.constant[kY]),
                           extras.data(), static_cast<int>(extras.size()), shape_info_bits(chosen.z)});
    typed.result = chosen.z;
    typed.drops_fractions = chosen.drops_fractions;
  };
  for (int i = 0; i <= result; ++i) {
    const Node& node = nodes_[i];
    if (!node.op) {
      values[i] = i < std::ssize(inputs) ? TypeOrNumber{inputs[i]} : TypeOrNumber{.number = node.number};
      numbers[i] = i;
    } else if (is_needed[i]) {
      const bool takes_z_type = i == result && z != DType::None && node.cast_to == DType::None;
      add(*node.op, node.x, node.y, node.extras, takes_z_type ? z : node.cast_to);
      values[i] = {typed.result};
      numbers[i] = -static_cast<int>(typed.steps.size());
    }
  }
  if (typed.steps.empty() || (z != DType::None && z != typed.result))
    add(OpId::CopyPws, result, result, {}, z);

  const auto first_step = static_cast<int>(input_count_ + typed.constants.size());
  if (first_step > kMaxInputs) {
    refuse(fmt::format(
        "a fused expression takes up to {} inputs and distinct numbers together, but has {} and {}",
        kMaxInputs, input_count_, typed.constants.size()));
  }
  for (dyad_step& step : typed.steps) {
    for (int* operand : {&step.x, &step.y}) *operand = *operand < 0 ? first_step - 1 - *operand : *operand;
  }
  return typed;
}

}  // namespace dyad::detail
