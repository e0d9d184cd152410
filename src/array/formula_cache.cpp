#include "array/formula_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

// A model's parameters have about this many shapes between them, and an entry takes about 30 KB.
constexpr size_t kMostEntries = 32;

bool is_same(const TypeOrNumber& known, const ArrayOrNumber& given) {
  if (given.array != nullptr) return known.type == given.array->type();
  return known.is_number() && known.number.type == given.number.type &&
         known.number.integer == given.number.integer &&
         std::bit_cast<uint64_t>(known.number.real) == std::bit_cast<uint64_t>(given.number.real);
}

// Two typings of one formula may differ only in their constants' values, and then one prepared call serves
// both.
bool have_same_steps(const TypedSteps& a, const TypedSteps& b) {
  const auto same_step = [](const dyad_formula_step& first, const dyad_formula_step& second) {
    return first.family == second.family && first.op_num == second.op_num &&
           std::ranges::equal(first.operand, second.operand) && first.extra == second.extra &&
           first.type == second.type;
  };
  return &a == &b || (a.inputs.size() == b.inputs.size() && a.results == b.results &&
                      std::ranges::equal(a.steps, b.steps, same_step));
}

// The shape info is one that Dyad wrote, so its flags follow its strides.
bool has_layout(const ShapeRef& known, const int64_t* info) {
  if (info[0] != known.rank) return false;
  for (int axis = 0; axis < known.rank; ++axis) {
    if (info[1 + axis] != known.extents[axis] || info[1 + known.rank + axis] != known.strides[axis])
      return false;
  }
  return info[2 * known.rank + 1] == (shape_info_bits(known.type) | (known.length == 0 ? kEmptyBit : 0));
}

}  // namespace

FormulaCache::FormulaCache(Graph graph, std::span<const int> results)
    : graph_(std::move(graph)), results_(results.begin(), results.end()) {
  if (results.empty() || results.size() > kMaxOutputs)
    refuse(fmt::format("a fused expression has 1 to {} outputs, not {}", kMaxOutputs, results.size()));
  for (const int result : results) graph_.require_value(result);
}

void FormulaCache::check(std::span<const DType> types) const {
  std::vector<TypeOrNumber> arguments;
  for (const DType type : types) arguments.push_back({type});
  static_cast<void>(graph_.typed_for(results_, arguments, std::vector(results_.size(), DType::None)));
}

std::shared_ptr<const FormulaCache::Typing> FormulaCache::typing_for(AnyFused::Arguments arguments,
                                                                     std::span<const DType> outputs) {
  {
    const std::lock_guard lock(mutex_);
    if (latest_typing_ && std::ranges::equal(latest_typing_->arguments, arguments, is_same) &&
        std::ranges::equal(latest_typing_->outputs, outputs))
      return latest_typing_;
  }
  const auto typing = std::make_shared<Typing>();
  typing->arguments.resize(arguments.size());
  std::ranges::transform(arguments, typing->arguments.begin(), TypeOrNumber::of);
  typing->outputs.assign(outputs.begin(), outputs.end());
  typing->typed = graph_.typed_for(results_, typing->arguments, outputs);
  const std::lock_guard lock(mutex_);
  return latest_typing_ = typing;
}

FormulaCache::BoundCall FormulaCache::bind(std::shared_ptr<const Typing> typing,
                                           AnyFused::Arguments arguments, AnyFused::Outputs outputs) {
  BoundCall call;
  call.typing = std::move(typing);
  const TypedSteps& typed = call.typing->typed;
  std::array<const int64_t*, FusedTask::kMaxOperands>
      infos;  // NOLINT(*-member-init): only the first are used
  size_t count = 0;
  const auto add = [&](dyad_input operand) {
    call.data[count] = operand.data;
    infos[count++] = operand.shape_info;
  };
  const auto operand_of = [](const AnyArray& array) { return dyad_input{array.data(), array.shape_info()}; };
  for (const auto& constant : typed.inputs)
    add(constant ? constant->input() : operand_of(*arguments[count].array));
  for (const AnyArray* output : outputs) add(operand_of(*output));

  const std::lock_guard lock(mutex_);
  auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    const FusedTask& task = entry.formula->task();
    return std::ranges::equal(std::span(task.operand, task.count()), std::span(infos).first(count),
                              has_layout) &&
           have_same_steps(entry.typing->typed, typed);
  });
  if (found == entries_.end()) {
    std::vector<dyad_output> written;
    for (size_t i = 0; i < outputs.size(); ++i)
      written.push_back({typed.results[i], outputs[i]->shape_info()});
    const Entry entry{call.typing, std::make_shared<PreparedFormula>(FusedRequest{
                                       std::span(infos).first(typed.inputs.size()), typed.steps, written})};
    if (entries_.size() == kMostEntries) entries_.pop_back();
    found = entries_.insert(entries_.end(), entry);
  }
  std::rotate(entries_.begin(), found, found + 1);
  call.formula = entries_.front().formula;
  return call;
}

}  // namespace dyad::detail
