#include "pass.h"

#include <bit>

#include "call.h"
#include "plans.h"

namespace dyad::python {
namespace {

constexpr size_t kUsualCount = 16;

}  // namespace

Pass::Pass() {
  structure_->steps.reserve(2 * kUsualCount);
  inputs_.reserve(kUsualCount / 2);
  read_.reserve(kUsualCount);
}

void Pass::add_output(Value& value, Ref<Stored> array) {
  int result = add(value);
  // A reduction fills only an output of its own shape.
  const auto reduction = std::ranges::find(reductions_, result, &Value::finding);
  if (reduction != reductions_.end() && !(*reduction)->shape.equals(array->view().array.shape())) {
    structure_->steps.push_back({Function(OpId::CopyPws).id(), value.type, 2, 0, {result, result}});
    result = static_cast<int>(structure_->steps.size()) - 1;
  }
  structure_->results.push_back(result);
  outputs_.push_back(&array->view().array);
  written_.push_back(std::move(array));
}

int Pass::add(Value& value) {
  if (std::exchange(value.walk, walk_) == walk_) return value.finding;
  if (value.is_step()) return value.finding = add_step(value);
  if (value.is_number()) return value.finding = add_number(value);
  read_.push_back(value.stored);
  return value.finding = add_input(value.stored->view().array);
}

int Pass::add_number(const Value& value) {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i].array != nullptr || !are_identical(inputs_[i].number, value.number)) continue;
    const auto own = std::ranges::find(blanks_, i, &BlankInput::input);
    if (own == blanks_.end() ? value.blank < 0 : own->blank == value.blank && own->type == value.blank_type)
      return ~static_cast<int>(i);
  }
  if (value.blank >= 0) blanks_.push_back({inputs_.size(), value.blank, value.blank_type});
  return add_input(value.number);
}

bool Pass::fill_blanks(std::span<const double> floats) {
  return std::ranges::all_of(blanks_, [&](const BlankInput& each) {
    const Number given = Number::of(floats[each.blank]);
    const std::optional<Number> number = each.type == DType::None ? given : number_as(each.type, given);
    if (number) inputs_[each.input].number = *number;
    return number.has_value();
  });
}

PooledVector<Ref<Stored>> Pass::take_arrays() {
  PooledVector<Ref<Stored>> arrays = std::exchange(read_, {});
  for (Ref<Stored>& each : std::exchange(written_, {})) arrays.push_back(std::move(each));
  reductions_.clear();
  return arrays;
}

int Pass::add_input(const ArrayOrNumber& input) {
  inputs_.push_back(input);
  return ~static_cast<int>(structure_->input_count++);
}

int Pass::add_step(const Value& value) {
  Structure::Step step{
      value.function.id(), value.stated_type, 0, static_cast<uint8_t>(value.extras.size()), {}};
  for (const ValuePtr& operand : value.operands) {
    if (operand) step.operands[step.arity++] = add(*operand);
  }
  const Value& last = *value.operands[step.arity - 1];
  if (value.function == OpId::CopyPws && !last.is_number() && last.type == value.type)
    return step.operands[1];
  if (value.is_reduction()) {
    reductions_.push_back(&value);
    reduced_elements_ = std::max(reduced_elements_, last.shape.size());
  }
  for (const double extra : value.extras) structure_->extras.push_back(std::bit_cast<uint64_t>(extra));
  structure_->steps.push_back(step);
  return static_cast<int>(structure_->steps.size()) - 1;
}

AnyFused Pass::Structure::to_formula() const {
  const auto renumbered = [&](int value) {
    return value < 0 ? ~value : static_cast<int>(input_count) + value;
  };
  Formula formula(static_cast<int>(input_count));
  auto next_extra = extras.begin();
  for (const Step& step : steps) {
    std::array<int, 3> operands{};
    std::ranges::transform(step.operands, operands.begin(), renumbered);
    std::vector<double> own_extras(step.extra_count);
    for (double& extra : own_extras) extra = std::bit_cast<double>(*next_extra++);
    formula.add_step(Function::from_id(step.function), std::span(operands).first(step.arity), own_extras,
                     step.type);
  }
  std::vector<int> outputs(results.size());
  std::ranges::transform(results, outputs.begin(), renumbered);
  return {formula, outputs};
}

Extents Pass::shape() const {
  for (const Value* reduction : reductions_) {
    if (const Shape& reduced = reduction->operands[0]->shape; reduced.size() == reduced_elements_)
      return reduced;
  }
  return outputs_.front()->shape();
}

void Pass::add_to(Call& call) const {
  call.add_reduced_elements(reduced_elements_);
  for (const auto& array : written_) call.add_output(array->operand, &array == written_.data());
  for (const auto& array : read_) call.add_input(array->operand);
}

std::vector<std::string> Pass::names() const {
  std::vector<std::string> names(inputs_.size(), "an operand");
  for (const auto& array : written_) names.emplace_back(nb::str(array->name).c_str());
  return names;
}

void Pass::add_to(WriteNotes& notes) const {
  for (const auto& array : written_) {
    if (!std::exchange(array->is_new, false)) notes.add(array->operand);
  }
}

bool Pass::has_structure_of(const Pass& other) const {
  return structure_.get() == other.structure_.get() || *structure_ == *other.structure_;
}

// A loop makes the same few passes again and again, and building a formula would add a fifth to a small call.
AnyFused Pass::formula() const {
  static auto& recent = *new std::array<std::optional<std::pair<Ref<Structure>, AnyFused>>, 61>;
  size_t hash = structure_->input_count;
  for (const Structure::Step& step : structure_->steps) hash = 3 * hash + step.function;
  auto& known = recent[hash % recent.size()];
  if (!known || (known->first.get() != structure_.get() && *known->first != *structure_))
    known.emplace(structure_, structure_->to_formula());
  return known->second;
}

void Pass::run(std::optional<cudaStream_t> stream) const {
  const AnyFused fused = formula();
  const auto run_with = [&](std::span<const std::string> names) {
    Call call(stream);
    add_to(call);
    call.write([&](CallOptions options) {
      options.names = names;
      fused.run(inputs_, outputs_, options);
    });
  };
  try {
    run_with({});
  } catch (const Error& error) {
    if (error.status() != DYAD_BAD_ARGUMENT) throw;
    run_with(names());  // Nothing was written, and this gives the error with the caller's names.
  }
  WriteNotes notes;
  add_to(notes);
  notes.send();
}

void submit(Pass& pass, std::optional<cudaStream_t> stream, Batch* batch, bool may_wait) {
  if (batch != nullptr && may_wait) return batch->add(std::move(pass));
  if (batch != nullptr) batch->run_before(pass);
  pass.run(stream);
}

void Batch::run_before(Span span, bool is_write) {
  const auto overlaps = [&](const auto& array) { return array->span.overlaps(span); };
  const auto comes_first = [&](const Pass& pass) {
    return std::ranges::any_of(pass.written_, overlaps) ||
           (is_write && std::ranges::any_of(pass.read_, overlaps));
  };
  if (std::ranges::any_of(passes_, comes_first)) run();
}

void Batch::run_before(const Pass& pass) {
  for (const auto& array : pass.read_) run_before(array->span, false);
  for (const auto& array : pass.written_) run_before(array->span, true);
}

void Batch::run() {
  const std::vector<Pass> passes = std::exchange(passes_, {});
  for (auto first = passes.begin(), end = first; first != passes.end(); first = end) {
    Call call(stream_);
    std::vector<AnyFused::Call> items;
    for (; end != passes.end() && end->has_structure_of(*first); ++end) {
      end->add_to(call);
      items.push_back({end->inputs_, end->outputs_});
    }
    const std::vector<std::string> names = first->names();
    const AnyFused fused = first->formula();
    call.write([&](CallOptions options) {
      options.names = names;
      fused.run_batch(items, options);
    });
    WriteNotes notes;
    for (const Pass& pass : std::span(first, end)) pass.add_to(notes);
    notes.send();
  }
}

}  // namespace dyad::python
