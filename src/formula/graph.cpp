#include "formula/graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "array/numbers.h"
#include "formula/functions.h"

namespace dyad::detail {
namespace {

// A new number is compared with only this many earlier ones, which keeps recording linear.
constexpr size_t kNumbersCompared = 64;

void require_at_most(size_t count, size_t limit, const char* noun) {
  if (count > limit)
    refuse(fmt::format("a formula takes up to {}, but this one has more", counted(limit, noun)));
}

}  // namespace

Graph::Graph(int input_count, Rules rules) : input_count_(static_cast<size_t>(input_count)), rules_(rules) {
  if (input_count < 0) refuse(fmt::format("a formula cannot have {} inputs", input_count));
  require_at_most(input_count_, DYAD_MAX_INPUTS, "input");
}

Graph Graph::of_one(Function function, std::span<const double> extras, Rules rules) {
  constexpr int kInputs[kMaxArity] = {0, 1, 2};
  const int arity = definition_of(function).arity;
  Graph graph(arity, rules);
  graph.is_one_call_ = true;
  graph.set_results(
      std::array{graph.add_step(function, std::span(kInputs).first(arity), extras, DType::None)});
  return graph;
}

void Graph::require_input_count(size_t given) const {
  if (given != input_count_)
    refuse(fmt::format("the formula takes {}, but got {}", counted(input_count_, "input"), given));
}

OperandName Graph::name_of_operand(size_t operand) const {
  const auto index = static_cast<int>(operand);
  if (operand >= input_count_) {
    if (results_.size() == 1) return {index, "z"};
    return {index, "output", static_cast<int>(operand - input_count_)};
  }
  if (!is_one_call_ || input_count_ > 2) return {index, "input", index};
  return pairwise_name(index);
}

template <class Name>
void Graph::require_value(int value, Name name) const {
  if (static_cast<size_t>(value) >= value_count()) {
    refuse(fmt::format("{} is value {}, but the inputs and earlier steps are values 0 to {}", name(), value,
                       static_cast<int>(value_count()) - 1));
  }
}

int Graph::add_number(const Number& number) {
  for (size_t i = numbers_.size() - std::min(numbers_.size(), kNumbersCompared); i < numbers_.size(); ++i) {
    if (are_identical(numbers_[i], number)) return values_of_numbers_[i];
  }
  require_at_most(numbers_.size() + 1, size_t{kMaxArity} * DYAD_MAX_STEPS, "number");
  nodes_.push_back({Node::kNumber, number.type, 0, {static_cast<int>(numbers_.size()), -1, -1}});
  numbers_.push_back(number);
  return values_of_numbers_.emplace_back(static_cast<int>(value_count()) - 1);
}

int Graph::add_step(Function function, std::span<const int> operands, std::span<const double> extras,
                    DType type) {
  require_counts(definition_of(function), operands.size(), extras.size());
  require_at_most(nodes_.size() - numbers_.size() + 1, DYAD_MAX_STEPS, "step");
  if (type > DType::None)
    refuse("a step's type must be one of the thirteen element types", Error::Cause::Type);
  Node node{static_cast<int16_t>(function.id()), type, static_cast<uint8_t>(extras.size()), {-1, -1, -1}};
  for (int i = 0; i < std::ssize(operands); ++i) {
    require_value(operands[i], [&] {
      return definition_of(function).name +
             (": " + text_of(operands.size() > 2 ? OperandName{i, "operand", i} : pairwise_name(i)));
    });
    node.operand[i] = operands[i];
  }
  extras_.insert(extras_.end(), extras.begin(), extras.end());
  nodes_.push_back(node);
  has_reductions_ = has_reductions_ || function.reduction();
  return static_cast<int>(value_count()) - 1;
}

void Graph::set_results(std::span<const int> results) {
  if (results.empty()) refuse("a formula needs an output");
  require_at_most(results.size(), DYAD_MAX_OUTPUTS, "output");
  results_.assign(results.begin(), results.end());
  for (size_t i = 0; i < results.size(); ++i)
    require_value(results[i], [&] { return text_of(name_of_operand(input_count_ + i)); });
  static_assert(std::has_unique_object_representations_v<Node>);
  hash_ = hash_of(nodes()) + 3 * hash_of(extras()) + 5 * hash_of(results);
}

bool Graph::has_structure_of(const Graph& other) const {
  // Extras are compared by their bits, since -0 is not 0 to an op, and a NaN must match itself.
  const auto bits = [](double extra) { return std::bit_cast<uint64_t>(extra); };
  return input_count_ == other.input_count_ && rules_ == other.rules_ && is_one_call_ == other.is_one_call_ &&
         nodes_ == other.nodes_ && results_ == other.results_ &&
         std::ranges::equal(extras_, other.extras_, {}, bits, bits);
}

}  // namespace dyad::detail
