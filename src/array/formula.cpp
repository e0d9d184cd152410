// Records formulas, and runs them on arrays.
#include <dyad/any_calls.h>
#include <fmt/format.h>

#include "array/formula_cache.h"
#include "array/op_call.h"
#include "array/placement.h"
#include "array/shapes.h"
#include "array/strict.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

// The arguments' arrays, with null for a number.
class ArraysOf {
 public:
  // The formula has taken these arguments, so there are not too many.
  explicit ArraysOf(AnyFused::Arguments arguments) : count_(arguments.size()) {
    DYAD_ASSERT(count_ <= arrays_.size());
    std::ranges::transform(arguments, arrays_.begin(), &ArrayOrNumber::array);
  }

  operator std::span<const AnyArray* const>() const { return {arrays_.data(), count_}; }  // NOLINT: converts

 private:
  std::array<const AnyArray*, kMaxInputs> arrays_;
  size_t count_;
};

void add_arrays(Placement& placement, const AnyFused::Call& call) {
  for (const AnyArray* output : call.outputs) placement.add(output);
  for (const ArrayOrNumber& argument : call.arguments) placement.add(argument.array);
}

FormulaCache::BoundCall bind_to_outputs(FormulaCache& cache, const AnyFused::Call& call) {
  if (call.outputs.size() != cache.output_count())
    refuse(fmt::format("the expression has {}, but got {}", counted(cache.output_count(), "output"),
                       call.outputs.size()));
  if (std::ranges::count(call.outputs, nullptr) > 0) refuse("an output of the expression is null");
  std::array<DType, kMaxOutputs> types{};
  std::ranges::transform(call.outputs, types.begin(), &AnyArray::type);
  auto typing = cache.typing_for(call.arguments, std::span(types).first(call.outputs.size()));
  if (typing->typed.truncated_to != DType::None) report_truncation(typing->typed.truncated_to);
  check_pairing(ArraysOf(call.arguments), *call.outputs.front());
  return cache.bind(std::move(typing), call.arguments, call.outputs);
}

void run_bound_call(const FormulaCache::BoundCall& bound, const AnyFused::Call& call,
                    const CallOptions& options) {
  Placement placement;
  add_arrays(placement, call);
  placement.run(
      options.stream, [&] { bound.formula->on_cpu().run(bound.data.data()); },
      [&](cudaStream_t stream) { bound.formula->on_gpu().run(bound.data.data(), stream); });
}

template <class Item, class RunnerOf>
std::vector<Item> items_for(std::span<const FormulaCache::BoundCall> calls, RunnerOf runner_of) {
  std::vector<Item> items;
  items.reserve(calls.size());
  for (const auto& call : calls) items.push_back({&(*call.formula.*runner_of)(), call.data.data()});
  return items;
}

// Where alone is a formula of one step. This is never freed, since a thread may call while the process exits.
// It takes no lock, since a child that was forked meanwhile would wait for that for ever.
const AnyFused& where_alone() {
  static constinit std::atomic<const AnyFused*> fused = nullptr;
  if (fused == nullptr) {
    Formula formula(kMaxArity);
    const auto* const own =
        new AnyFused(formula, std::array{formula.add_step(OpId::Where, std::array{0, 1, 2})});
    if (const AnyFused* none = nullptr; !fused.compare_exchange_strong(none, own)) delete own;
  }
  return *fused;
}

}  // namespace

Formula::Formula(int input_count) : graph_(std::make_shared<Graph>(input_count)) {}
int Formula::add_number(const Number& number) { return graph_->add_number(number); }
int Formula::add_step(OpId op, std::span<const int> operands, std::span<const double> extras, DType type) {
  return graph_->add_step(op, operands, extras, type);
}
int Formula::add_cast(int value, DType type) {
  if (type >= DType::None) refuse("a cast needs one of the thirteen element types");
  return add_step(OpId::CopyPws, std::array{value, value}, {}, type);
}

AnyFused::AnyFused(const Formula& formula, std::span<const int> results, std::span<const DType> usual_types)
    : cache_(std::make_shared<FormulaCache>(*formula.graph_, results)) {
  if (!usual_types.empty()) cache_->check(usual_types);
}

std::vector<AnyArray> AnyFused::run(Arguments arguments, const CallOptions& options) const {
  std::array<DType, kMaxOutputs> chosen{};
  chosen.fill(options.type);
  auto typing = cache_->typing_for(arguments, std::span(chosen).first(cache_->output_count()));
  if (typing->typed.truncated_to != DType::None) report_truncation(typing->typed.truncated_to);
  std::vector<AnyArray> results;
  results.reserve(cache_->output_count());
  std::array<const AnyArray*, kMaxOutputs> outputs{};
  for (size_t i = 0; i < cache_->output_count(); ++i)
    outputs[i] =
        &results.emplace_back(allocate_result(typing->typed.result_types[i], ArraysOf(arguments), options));
  const Call call{arguments, std::span(outputs).first(results.size())};
  run_bound_call(cache_->bind(std::move(typing), arguments, call.outputs), call, options);
  return results;
}

void AnyFused::run(Arguments arguments, Outputs outputs, const CallOptions& options) const {
  run_bound_call(bind_to_outputs(*cache_, {arguments, outputs}), {arguments, outputs}, options);
}

void AnyFused::run_batch(std::span<const Call> calls, const CallOptions& options) const {
  std::vector<FormulaCache::BoundCall> bound;
  bound.reserve(calls.size());
  Placement placement;
  for (const Call& call : calls) {
    with_error_prefix("item", std::ssize(bound), [&] { bound.push_back(bind_to_outputs(*cache_, call)); });
    add_arrays(placement, call);
  }
  placement.run(
      options.stream, [&] { cpu::execute_batch(items_for<cpu::FusedItem>(bound, &PreparedFormula::on_cpu)); },
      [&](cudaStream_t stream) {
        gpu::execute_batch(items_for<gpu::FusedItem>(bound, &PreparedFormula::on_gpu), stream);
      });
}

AnyArray evaluate(OpId op, std::span<const ArrayOrNumber> operands, const CallOptions& options) {
  if (checked_op(op, options.extras.size(), operands.size()).arity == kMaxArity)
    return where_alone().run(operands, options).front();
  return apply_checked(op_of(op), operands.front(), operands.back(), options);
}

void evaluate(OpId op, std::span<const ArrayOrNumber> operands, const AnyArray& z,
              const CallOptions& options) {
  if (checked_op(op, options.extras.size(), operands.size()).arity == kMaxArity)
    return where_alone().run(operands, std::array{&z}, options);
  apply_checked(op_of(op), operands.front(), operands.back(), z, options);
}

}  // namespace dyad::inline DYAD_ABI
