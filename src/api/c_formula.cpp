// The functions of dyad.h for reductions, formulas and batches. Each records a graph, prepares it and runs
// it.
#include <fmt/format.h>
#include <loops/plan/check.h>

#include "api/status.h"
#include "cpu/short_reduction.h"
#include "cpu/shortcut.h"
#include "engine/op_lookup.h"
#include "engine/shape_info_builder.h"
#include "formula/formula_cache.h"
#include "formula/functions.h"
#include "formula/run_formula.h"

namespace dyad::detail {
namespace {

using StreamOrCpu = std::optional<cudaStream_t>;  // The CPU has none.

StreamOrCpu on_gpu(void* cuda_stream) { return static_cast<cudaStream_t>(cuda_stream); }

template <class T>
std::span<const T> list_of(const T* first, int count, const char* plural) {
  if (count < 0) refuse(fmt::format("there cannot be {} {}", count, plural));
  if (count > 0 && first == nullptr) refuse(fmt::format("the list of {} is null", plural));
  return {first, static_cast<size_t>(count)};
}

// C ignores the extras that an op does not take.
std::span<const double> extras_for(const Op& op, const double* extra, int count) {
  return {extra, static_cast<size_t>(extras_used(op, {extra, count}))};
}

Reduction require_reduction(int number) {
  if (number < 0 || number >= kReductionCount) refuse(fmt::format("{} is not a dyad_reduction", number));
  return static_cast<Reduction>(number);
}

void add_step(Graph& graph, const dyad_formula_step& step, int most_operands) {
  with_error_prefix("step", std::ssize(graph.nodes()), [&] {
    const bool reduces = step.family == DYAD_REDUCTION;
    const Op* op = reduces ? nullptr : &require_op(step.family, step.op_num, most_operands);
    const Function function = reduces ? Function(require_reduction(step.op_num)) : op->id;
    DType type = DType::None;
    if (step.type != 0 && read_type(step.type, DType::None, kZ, type)) {
      refuse(fmt::format("{}: its type {:#x} is not the shape-info bits of a supported type",
                         definition_of(function).name, step.type));
    }
    graph.add_step(function, std::span(step.operand).first(definition_of(function).arity),
                   reduces ? list_of(step.extra, step.extra_count, "extras")
                           : extras_for(*op, step.extra, step.extra_count),
                   type);
  });
}

// There is a shape info for each input, and then for each output.
std::shared_ptr<const PreparedFormula> prepare_for(const Graph& graph,
                                                   std::span<const int64_t* const> shape_infos,
                                                   FormulaCache* of_batch = nullptr) {
  alignas(uint64_t) static constexpr char kNeverRead[sizeof(uint64_t)] = {};
  std::vector<AnyArray> arrays;
  std::vector<ArrayOrNumber> inputs;
  std::vector<const AnyArray*> outputs;
  arrays.reserve(shape_infos.size());
  for (const int64_t* info : shape_infos) {
    ShapeRef shape{};
    if (const Fault bad = read_shape_info(info, DType::None, kX, shape))
      refuse(describe(bad, text_of(graph.name_of_operand(arrays.size()))));
    const AnyArray& array = arrays.emplace_back(AnyArray::from_shape_info(kNeverRead, DType::None, info));
    if (arrays.size() <= graph.input_count()) {
      inputs.emplace_back(array);
    } else {
      outputs.push_back(&array);
    }
  }
  return prepare(graph, {inputs, outputs}, of_batch).formula;
}

FormulaCall call_of(const dyad_prepared* prepared, const void* const* data) {
  if (prepared == nullptr) refuse("the prepared formula is null");
  if (data == nullptr) refuse("the list of data pointers is null");
  return {*prepared->formula, data};
}

void run_items(const dyad_run_item* items, int count, StreamOrCpu stream) {
  std::vector<FormulaCall> calls;
  for (const dyad_run_item& item : list_of(items, count, "items"))
    with_error_prefix("item", std::ssize(calls), [&] { calls.push_back(call_of(item.prepared, item.data)); });
  run_formulas(calls, stream);
}

void exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count, void* z,
                const int64_t* z_shape_info, StreamOrCpu stream) {
  Graph graph(input_count, Rules::C);
  for (const dyad_step& step : list_of(steps, step_count, "steps")) {
    const int64_t type =
        &step == &steps[step_count - 1] ? 0 : step.type;  // The last step has z's type, whatever it says.
    add_step(graph, {step.family, step.op_num, {step.x, step.y, 0}, step.extra, step.extra_count, type}, 2);
  }
  if (step_count == 0) refuse("a fused call needs a step");
  graph.set_results(std::array{input_count + step_count - 1});
  std::vector<const int64_t*> shape_infos;
  std::vector<const void*> data;
  for (const dyad_input& input : list_of(inputs, input_count, "inputs")) {
    shape_infos.push_back(input.shape_info);
    data.push_back(input.data);
  }
  shape_infos.push_back(z_shape_info);
  data.push_back(z);
  run_formula({*prepare_for(graph, shape_infos), data.data()}, stream);
}

bool try_short_reduction(Reduction reduction, const void* x, const int64_t* x_shape_info, void* z,
                         const int64_t* z_shape_info) {
  if (x_shape_info == nullptr || z_shape_info == nullptr || z_shape_info[0] != 0) return false;
  const cpu::Contiguous input = cpu::as_contiguous(x_shape_info, DType::None);
  const cpu::Contiguous result = cpu::as_contiguous(z_shape_info, DType::None);
  return input.length > 0 && result.length == 1 && result.type == input.type &&
         cpu::try_short_reduction(reduction, input.type, x, static_cast<int64_t>(input.length), z);
}

// z's rank tells whether the reduced axes stay.
void reduce(Reduction reduction, const void* x, const int64_t* x_shape_info, const int* axes, int axis_count,
            double ddof, void* z, const int64_t* z_shape_info, StreamOrCpu stream) {
  const Axes listed = axes == nullptr ? Axes::all() : Axes(list_of(axes, axis_count, "axes"));
  if (axes == nullptr && axis_count != 0) refuse("the list of axes is null");
  const bool keeps_axes = x_shape_info != nullptr && z_shape_info != nullptr && z_shape_info[0] > 0 &&
                          x_shape_info[0] == z_shape_info[0];
  const Graph graph =
      Graph::of_one(reduction, (keeps_axes ? listed.kept() : listed).as_extras(ddof), Rules::C);
  run_formula(
      {*prepare_for(graph, std::array{x_shape_info, z_shape_info}), std::array<const void*, 2>{x, z}.data()},
      stream);
}

// A batch of one op is a batch of a formula of one step.
void exec_batch(const Op& op, std::span<const dyad_operands> items, std::span<const double> extras,
                StreamOrCpu stream) {
  const Graph graph = Graph::of_one(op.id, extras, Rules::C);
  FormulaCache cache;
  std::vector<std::shared_ptr<const PreparedFormula>> formulas;
  std::vector<std::array<const void*, kOperandCount>> data(items.size());
  std::vector<FormulaCall> calls;
  for (const dyad_operands& item : items) {
    with_error_prefix("item", std::ssize(calls), [&] {
      const bool has_y = op.arity == 2;
      const int64_t* const shape_infos[] = {item.x_shape_info, has_y ? item.y_shape_info : item.z_shape_info,
                                            item.z_shape_info};
      data[calls.size()] = {item.x, has_y ? item.y : item.z, item.z};
      formulas.push_back(prepare_for(graph, std::span(shape_infos).first(op.arity + 1), &cache));
      calls.push_back({*formulas.back(), data[calls.size()].data()});
    });
  }
  run_formulas(calls, stream);
}

}  // namespace
}  // namespace dyad::detail

using namespace dyad::detail;

int dyad_reduce(int reduction, const void* x, const int64_t* x_shape_info, const int* axes, int axis_count,
                double ddof, void* z, const int64_t* z_shape_info) {
  return guarded([&] {
    const dyad::Reduction checked = require_reduction(reduction);
    if (axes != nullptr || axis_count != 0 || !try_short_reduction(checked, x, x_shape_info, z, z_shape_info))
      reduce(checked, x, x_shape_info, axes, axis_count, ddof, z, z_shape_info, std::nullopt);
  });
}

int dyad_cuda_reduce(int reduction, const void* x, const int64_t* x_shape_info, const int* axes,
                     int axis_count, double ddof, void* z, const int64_t* z_shape_info, void* cuda_stream) {
  return guarded([&] {
    reduce(require_reduction(reduction), x, x_shape_info, axes, axis_count, ddof, z, z_shape_info,
           on_gpu(cuda_stream));
  });
}

int dyad_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                    void* z, const int64_t* z_shape_info) {
  return guarded([&] { exec_fused(inputs, input_count, steps, step_count, z, z_shape_info, std::nullopt); });
}

int dyad_cuda_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                         void* z, const int64_t* z_shape_info, void* cuda_stream) {
  return guarded(
      [&] { exec_fused(inputs, input_count, steps, step_count, z, z_shape_info, on_gpu(cuda_stream)); });
}

int dyad_exec_batch(int family, int op_num, const dyad_operands* items, int item_count, const double* extra,
                    int extra_count) {
  return guarded([&] {
    const Op& op = require_op(family, op_num);
    exec_batch(op, list_of(items, item_count, "items"), extras_for(op, extra, extra_count), std::nullopt);
  });
}

int dyad_cuda_exec_batch(int family, int op_num, const dyad_operands* items, int item_count,
                         const double* extra, int extra_count, void* cuda_stream) {
  return guarded([&] {
    const Op& op = require_op(family, op_num);
    exec_batch(op, list_of(items, item_count, "items"), extras_for(op, extra, extra_count),
               on_gpu(cuda_stream));
  });
}

int dyad_prepare(const int64_t* const* input_shape_infos, int input_count, const dyad_formula_step* steps,
                 int step_count, const dyad_output* outputs, int output_count, dyad_prepared** prepared) {
  return guarded([&] {
    if (prepared == nullptr) refuse("the place for the prepared formula is null");
    *prepared = nullptr;
    Graph graph(input_count, Rules::C);
    for (const dyad_formula_step& step : list_of(steps, step_count, "steps"))
      add_step(graph, step, kMaxArity);
    const std::span inputs = list_of(input_shape_infos, input_count, "inputs");
    std::vector<const int64_t*> shape_infos(inputs.begin(), inputs.end());
    std::vector<int> results;
    for (const dyad_output& output : list_of(outputs, output_count, "outputs")) {
      results.push_back(output.value);
      shape_infos.push_back(output.shape_info);
    }
    graph.set_results(results);
    *prepared = new dyad_prepared{prepare_for(graph, shape_infos)};
  });
}

void dyad_release(dyad_prepared* prepared) { delete prepared; }

int dyad_run(const dyad_prepared* prepared, const void* const* data) {
  return guarded([&] { run_formula(call_of(prepared, data), std::nullopt); });
}

int dyad_cuda_run(const dyad_prepared* prepared, const void* const* data, void* cuda_stream) {
  return guarded([&] { run_formula(call_of(prepared, data), on_gpu(cuda_stream)); });
}

int dyad_run_batch(const dyad_run_item* items, int item_count) {
  return guarded([&] { run_items(items, item_count, std::nullopt); });
}

int dyad_cuda_run_batch(const dyad_run_item* items, int item_count, void* cuda_stream) {
  return guarded([&] { run_items(items, item_count, on_gpu(cuda_stream)); });
}
