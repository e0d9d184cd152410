// The compiled part of the C++ interface's functions, fused expressions and batches.
#include <dyad/detail/calls.h>

#include "api/dispatch.h"
#include "core/errors.h"
#include "core/op_lookup.h"
#include "core/shapes.h"

namespace dyad::detail {
namespace {

Device device_for(std::span<const AnyView* const> inputs, const Options& options) {
  Placement placement;
  for (const AnyView* input : inputs) placement.add(input);
  placement.add(options.z);
  return placement.device(options.stream);
}

}  // namespace

void Placement::add(const AnyView* view) {
  if (view == nullptr || !view->device.is_gpu()) return;
  streams_differ_ = streams_differ_ || (device_.is_gpu() && device_.stream() != view->device.stream());
  device_ = view->device;
}

Device Placement::device(std::optional<cudaStream_t> stream) const {
  if (stream && device_.is_gpu()) return Device::gpu(*stream);
  if (streams_differ_)
    refuse("the arrays belong to different streams; order those streams, and pass the one to use");
  return device_;
}

AnyArray allocate_result(DType type, std::span<const AnyView* const> inputs, const Options& options) {
  std::vector<const int64_t*> infos;
  infos.reserve(inputs.size());
  for (const AnyView* input : inputs)
    infos.push_back(input != nullptr ? input->info.data() : scalar_shape_info(type));
  return allocate_array(result_shape_info(type, infos), device_for(inputs, options));
}

void run_op(OpId op, const Argument& x, const Argument& y, const Options& options) {
  refuse_surplus_extras(op, options.extras.size());
  const Settled settled = settle_types(op, x.side(), y.side(), options.z->type(), !options.extras.empty());
  dispatch_op(device_for(std::array{x.view, y.view}, options), op, settled.input(kX, x.side()),
              settled.input(kY, y.side()), options.z->input(), options.extras);
}

void run_formula(const BoundFormula& formula, std::span<const AnyView* const> inputs,
                 const Options& options) {
  std::vector<dyad_input> given(inputs.size());
  std::ranges::transform(inputs, given.begin(), &AnyView::input);
  dispatch_formula(device_for(inputs, options), formula, std::move(given), options.z->input());
}

int value_in(Formula& formula, const AnyTerm& term) {
  if (term.formula == nullptr) return formula.add_number(term.number);
  if (term.formula.get() != &formula) refuse("a term of one fused expression is used in another");
  return term.value;
}

AnyTerm record_op(OpId op, const AnyTerm& x, const AnyTerm& y, std::span<const double> extras) {
  const std::shared_ptr<Formula>& formula = x.formula != nullptr ? x.formula : y.formula;
  return {formula, formula->add_step(op, value_in(*formula, x), value_in(*formula, y), extras)};
}

AnyTerm record_cast(const AnyTerm& term, DType type) {
  return {term.formula, term.formula->add_cast(term.value, type)};
}

AnyBatch::AnyBatch(OpId op, std::vector<double> extras) : op_(op), extras_(std::move(extras)) {
  if (op == OpId::Custom) refuse("the batch's op is in none of the tables");
  refuse_surplus_extras(op, extras_.size());
}

void AnyBatch::add(const Argument& x, const Argument& y, const AnyView& z) {
  const Settled settled = settle_types(op_, x.side(), y.side(), z.type(), !extras_.empty());
  for (const AnyView* view : {x.view, y.view, &z}) placement_.add(view);

  // One block holds what the item points to: a constant or a shape info for each operand.
  const Argument arguments[] = {x, y, {&z}};
  const auto words_of = [](const Argument& argument) {
    return argument.view == nullptr ? 1 : word_count(argument.view->info);
  };
  auto& block = blocks_.emplace_back(new int64_t[words_of(x) + words_of(y) + words_of(arguments[kZ])]);
  int64_t* next = block.get();
  dyad_input kept[kOperandCount];
  for (int i = 0; i < kOperandCount; next += words_of(arguments[i++])) {
    if (const AnyView* view = arguments[i].view) {
      kept[i] = {view->data, next};
      std::copy_n(view->info.data(), words_of(arguments[i]), next);
    } else {
      kept[i] = {next, settled.constant[i].input().shape_info};
      *next = static_cast<int64_t>(settled.constant[i].storage);
    }
  }
  items_.push_back(operands_of(kept[kX], kept[kY], kept[kZ]));
}

void AnyBatch::run(std::optional<cudaStream_t> stream) const {
  dispatch_batch(placement_.device(stream), op_, items_, extras_);
}

}  // namespace dyad::detail
