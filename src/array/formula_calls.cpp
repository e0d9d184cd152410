#include "array/formula_calls.h"

#include <fmt/format.h>

#include "array/placement.h"
#include "array/shapes.h"
#include "formula/formula_cache.h"
#include "formula/run_formula.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

// Puts the caller's names in an error that `work` throws.
template <class Work>
auto with_names(const CallOptions& options, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    if (options.names.empty()) throw;
    rethrow_reworded(error, "", [&](int operand, std::string_view name) {
      return mention(operand, operand < std::ssize(options.names) ? options.names[operand] : name);
    });
  }
}

FormulaForCall prepare_call(const Graph& graph, const AnyFused::Call& call,
                            FormulaCache* of_batch = nullptr) {
  if (call.outputs.size() != graph.results().size())
    refuse(fmt::format("the formula has {}, but got {}", counted(graph.results().size(), "output"),
                       call.outputs.size()));
  if (std::ranges::count(call.outputs, nullptr) > 0) refuse("an output of the formula is null");
  return prepare(graph, {call.arguments, call.outputs}, of_batch);
}

bool are_laid_out_alike(const AnyArray* a, const AnyArray* b) {
  return a != nullptr && b != nullptr && a->type() == b->type() &&
         std::ranges::equal(a->shape(), b->shape(), std::equal_to<>()) &&
         std::ranges::equal(a->strides(), b->strides(), std::equal_to<>());
}

// Prepares the items of a batch. Most have the layouts and the numbers of a recent one, which is far quicker
// to see than to look up.
class BatchFormulas {
 public:
  explicit BatchFormulas(const Graph& graph) : graph_(graph) {}

  const FormulaForCall& prepare(const AnyFused::Call& call) {
    constexpr size_t kMostRecent = 16;
    for (size_t i = calls_.size(); i > 0 && calls_.size() - i < kMostRecent; --i) {
      if (are_alike(call, calls_[i - 1])) return formulas_[i - 1];
    }
    formulas_.push_back(prepare_call(graph_, call, &cache_));
    calls_.push_back(call);
    return formulas_.back();
  }

 private:
  static bool are_alike(const AnyFused::Call& a, const AnyFused::Call& b) {
    const auto is_like = [](const ArrayOrNumber& x, const ArrayOrNumber& y) {
      return x.array == nullptr && y.array == nullptr ? are_identical(x.number, y.number)
                                                      : are_laid_out_alike(x.array, y.array);
    };
    return std::ranges::equal(a.outputs, b.outputs, are_laid_out_alike) &&
           std::ranges::equal(a.arguments, b.arguments, is_like);
  }

  const Graph& graph_;
  FormulaCache cache_;
  std::vector<AnyFused::Call> calls_;  // This has the first call of each formula.
  std::deque<FormulaForCall> formulas_;
};

// Collects the addresses and the devices of the arrays of some calls.
struct CallArrays {
  std::vector<const void*> addresses;
  Placement placement;

  CallArrays(const Graph& graph, std::span<const AnyFused::Call> calls) {
    addresses.reserve(calls.size() * (graph.input_count() + graph.results().size()));
    for (const auto& [arguments, outputs] : calls) {
      for (const ArrayOrNumber& argument : arguments)
        addresses.push_back(argument.array != nullptr ? argument.array->data() : nullptr);
      for (const AnyArray* output : outputs) addresses.push_back(output->data());
      for (const AnyArray* output : outputs) placement.add(output);
      for (const ArrayOrNumber& argument : arguments) placement.add(argument.array);
    }
  }

  // Calls work(stream), where the stream is nothing for the CPU.
  template <class Work>
  void run(const CallOptions& options, Work work) const {
    placement.run(options.stream, [&] { work(std::nullopt); }, work);
  }
};

void run_prepared(const FormulaForCall& prepared, const AnyFused::Call& call, const CallOptions& options) {
  const CallArrays arrays(prepared.formula->graph(), {&call, 1});
  arrays.run(options, [&](std::optional<cudaStream_t> stream) {
    run_formula({*prepared.formula, arrays.addresses.data(), prepared.constants(), options.trusts_devices},
                stream);
  });
}

}  // namespace

std::vector<AnyArray> detail::run_graph(const Graph& graph, AnyFused::Arguments arguments,
                                        const CallOptions& options) {
  return with_names(options, [&] {
    const FormulaForCall prepared = prepare(graph, {arguments, {}, options.type});
    std::vector<AnyArray> results;
    std::vector<const AnyArray*> outputs;
    results.reserve(graph.results().size());
    bool is_as_planned = true;
    for (const ShapeRef& planned : prepared.formula->outputs()) {
      const Order order = is_dense(extents_of(planned), planned.strides, 'c') ? Order::C : Order::Fortran;
      const AnyArray& result =
          results.emplace_back(allocate_result(planned.type, extents_of(planned), order, arguments, options));
      outputs.push_back(&result);
      // A caller's allocator may choose other strides.
      is_as_planned = is_as_planned && std::ranges::equal(result.strides(), layout_of(planned).strides);
    }
    const AnyFused::Call call{arguments, outputs};
    run_prepared(is_as_planned ? prepared : prepare_call(graph, call), call, options);
    return results;
  });
}

void detail::run_graph(const Graph& graph, const AnyFused::Call& call, const CallOptions& options) {
  with_names(options, [&] { run_prepared(prepare_call(graph, call), call, options); });
}

Formula::Formula(int input_count) : graph_(std::make_shared<Graph>(input_count)) {}
int Formula::add_number(const Number& number) { return graph_->add_number(number); }
int Formula::add_step(Function function, std::span<const int> operands, std::span<const double> extras,
                      DType type) {
  return graph_->add_step(function, operands, extras, type);
}
int Formula::add_cast(int value, DType type) {
  if (type >= DType::None) refuse("a cast needs one of the thirteen element types", Error::Cause::Type);
  return add_step(OpId::CopyPws, std::array{value, value}, {}, type);
}

AnyFused::AnyFused(const Formula& formula, std::span<const int> results, std::span<const DType> usual_types) {
  const auto graph = std::make_shared<Graph>(*formula.graph_);
  graph->set_results(results);
  graph_ = graph;
  if (usual_types.empty()) return;
  std::vector<TypeOrNumber> inputs;
  for (const DType type : usual_types) inputs.push_back({type});
  type_formula(*graph_, inputs, std::vector(results.size(), DType::None));
}

std::vector<AnyArray> AnyFused::run(Arguments arguments, const CallOptions& options) const {
  return run_graph(*graph_, arguments, options);
}

void AnyFused::run(Arguments arguments, Outputs outputs, const CallOptions& options) const {
  run_graph(*graph_, {arguments, outputs}, options);
}

void AnyFused::run_batch(std::span<const Call> calls, const CallOptions& options) const {
  with_names(options, [&] {
    BatchFormulas formulas(*graph_);
    std::vector<const FormulaForCall*> prepared;
    prepared.reserve(calls.size());
    for (const Call& call : calls)
      with_error_prefix("item", std::ssize(prepared), [&] { prepared.push_back(&formulas.prepare(call)); });

    const CallArrays arrays(*graph_, calls);
    std::vector<FormulaCall> items;
    items.reserve(calls.size());
    for (const FormulaForCall* each : prepared)
      items.push_back({*each->formula, &arrays.addresses[items.size() * each->formula->operands().size()],
                       each->constants(), options.trusts_devices});
    arrays.run(options, [&](std::optional<cudaStream_t> stream) { run_formulas(items, stream); });
  });
}

}  // namespace dyad::inline DYAD_ABI
