#include <dyad/any_calls.h>
#include <fmt/format.h>

#include <algorithm>

#include "formula/graph.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

AnyBatch::AnyBatch(Function function, std::span<const double> extras)
    : fused_(std::make_shared<const Graph>(Graph::of_one(function, extras))) {}

void AnyBatch::add(AnyFused::Arguments arguments, AnyFused::Outputs outputs) {
  const Graph& graph = *fused_.graph_;
  if (arguments.size() != graph.input_count() || outputs.size() != graph.results().size() ||
      std::ranges::count(outputs, nullptr) > 0) {
    refuse(fmt::format("each item of this batch has {} and {}", counted(graph.input_count(), "input"),
                       counted(graph.results().size(), "output")));
  }
  for (const ArrayOrNumber& argument : arguments)
    argument.array != nullptr ? operands_.emplace_back(*argument.array)
                              : operands_.emplace_back(argument.number);
  for (const AnyArray* output : outputs) operands_.emplace_back(*output);
}

void AnyBatch::run(std::optional<cudaStream_t> stream) const {
  const size_t input_count = fused_.graph_->input_count();
  const size_t output_count = fused_.graph_->results().size();
  std::vector<ArrayOrNumber> arguments;
  std::vector<const AnyArray*> outputs;
  std::vector<AnyFused::Call> calls;
  // The calls point into these two, so they must not grow.
  arguments.reserve(operands_.size());
  outputs.reserve(operands_.size());
  for (auto next = operands_.begin(); next != operands_.end();) {
    for (size_t i = 0; i < input_count; ++i)
      std::visit([&](const auto& operand) { arguments.emplace_back(operand); }, *next++);
    for (size_t i = 0; i < output_count; ++i) outputs.push_back(&std::get<AnyArray>(*next++));
    calls.push_back({std::span(arguments).last(input_count), std::span(outputs).last(output_count)});
  }
  fused_.run_batch(calls, {.stream = stream});
}

}  // namespace dyad::inline DYAD_ABI
