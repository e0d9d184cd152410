#include "array/graph.h"

#include <fmt/format.h>

#include <algorithm>

#include "array/op_call.h"
#include "array/step_typer.h"

namespace dyad::detail {

Graph::Graph(int input_count) : input_count_(static_cast<size_t>(input_count)) {
  if (input_count < 0 || input_count > DYAD_MAX_INPUTS)
    refuse(
        fmt::format("a fused expression takes up to {} inputs, not {}", int{DYAD_MAX_INPUTS}, input_count));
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

int Graph::add_step(OpId op, std::span<const int> operands, std::span<const double> extras, DType type) {
  checked_op(op, extras.size(), operands.size());
  if (type > DType::None) refuse("a step's type must be one of the thirteen element types");
  Node node{op, {}, type, {extras.begin(), extras.end()}};
  for (const int value : operands) require_value(value);
  std::ranges::copy(operands, node.operand.begin());
  nodes_.push_back(std::move(node));
  return static_cast<int>(nodes_.size()) - 1;
}

TypedSteps Graph::typed_for(std::span<const int> results, std::span<const TypeOrNumber> arguments,
                            std::span<const DType> outputs) const {
  if (arguments.size() != input_count_)
    refuse(
        fmt::format("the expression takes {}, but got {}", counted(input_count_, "input"), arguments.size()));
  std::vector<int> uses(nodes_.size());
  for (const int result : results) ++uses[result];
  for (size_t i = nodes_.size(); i-- > 0;) {
    for (const int operand : nodes_[i].operands()) uses[operand] += uses[i] > 0 ? 1 : 0;
  }

  StepTyper typer(arguments);
  std::vector<TypedValue> values(nodes_.size());
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    if (i < input_count_) {
      values[i] = {arguments[i], static_cast<int>(i)};
    } else if (!node.op) {
      values[i] = {{.number = node.number}};
    } else if (uses[i] > 0) {
      // A step that only one output takes is computed for that output's type, as a single call would be.
      const auto taker = std::ranges::find(results, static_cast<int>(i)) - results.begin();
      const bool takes_output_type = node.type == DType::None && uses[i] == 1 && taker < std::ssize(results);
      std::array<const TypedValue*, kMaxArity> operands{};
      std::ranges::transform(node.operands(), operands.begin(), [&](int value) { return &values[value]; });
      values[i] = typer.add_step(op_of(*node.op), operands, node.extras,
                                 takes_output_type ? outputs[taker] : node.type);
    }
  }
  for (size_t i = 0; i < results.size(); ++i) typer.add_output(values[results[i]], outputs[i]);
  return std::move(typer).finish();
}

}  // namespace dyad::detail
