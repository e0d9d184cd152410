// The functions of dyad.h for fused calls.
#include <fmt/format.h>

#include <functional>

#include "api/status.h"
#include "array/prepared_formula.h"
#include "engine/op_lookup.h"

namespace dyad::detail {
namespace {

template <class T>
std::span<const T> list_of(const T* first, int count, const char* plural) {
  if (count < 0) refuse(fmt::format("there cannot be {} {}", count, plural));
  if (count > 0 && first == nullptr) refuse(fmt::format("the list of {} is null", plural));
  return {first, static_cast<size_t>(count)};
}

const dyad_prepared& checked(const dyad_prepared* prepared, const void* const* data) {
  if (prepared == nullptr) refuse("the prepared formula is null");
  if (data == nullptr) refuse("the list of data pointers is null");
  return *prepared;
}

// Restates a call of dyad_exec_fused as a formula, and calls run(prepared, data).
template <class Run>
void prepare_and_run(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                     void* z, const int64_t* z_shape_info, Run run) {
  check_fused_counts(input_count, step_count, 1);
  std::array<const int64_t*, kMaxInputs> shape_infos{};
  std::array<const void*, kMaxInputs + 1> data{};
  std::ranges::transform(list_of(inputs, input_count, "inputs"), shape_infos.begin(),
                         &dyad_input::shape_info);
  std::ranges::transform(std::span(inputs, input_count), data.begin(), &dyad_input::data);
  data[input_count] = z;
  std::vector<dyad_formula_step> restated;
  restated.reserve(static_cast<size_t>(step_count));
  for (const dyad_step& step : list_of(steps, step_count, "steps")) {
    with_error_prefix("step", std::ssize(restated), [&] { require_op(step.family, step.op_num); });
    restated.push_back(
        {step.family, step.op_num, {step.x, step.y, 0}, step.extra, step.extra_count, step.type});
  }
  restated.back().type = 0;  // The last step has z's type, whatever it says.
  const dyad_output output{input_count + step_count - 1, z_shape_info};
  run(*prepare({std::span(shape_infos).first(input_count), restated, {&output, 1}}), data.data());
}

// `runner_of` picks a prepared formula's runner for one device.
template <class Item, class RunnerOf>
std::vector<Item> items_of(const dyad_run_item* items, int count, RunnerOf runner_of) {
  std::vector<Item> list;
  for (const dyad_run_item& item : list_of(items, count, "items")) {
    with_error_prefix("item", std::ssize(list), [&] {
      list.push_back({&std::invoke(runner_of, checked(item.prepared, item.data)), item.data});
    });
  }
  return list;
}

}  // namespace
}  // namespace dyad::detail

using namespace dyad::detail;

int dyad_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                    void* z, const int64_t* z_shape_info) {
  return guarded([&] {
    prepare_and_run(
        inputs, input_count, steps, step_count, z, z_shape_info,
        [](const auto& prepared, const void* const* data) { cpu::FusedRunner(prepared).run(data); });
  });
}

int dyad_cuda_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                         void* z, const int64_t* z_shape_info, void* cuda_stream) {
  return guarded([&] {
    prepare_and_run(inputs, input_count, steps, step_count, z, z_shape_info,
                    [&](const auto& prepared, const void* const* data) {
                      gpu::FusedRunner(prepared).run(data, static_cast<cudaStream_t>(cuda_stream));
                    });
  });
}

int dyad_prepare(const int64_t* const* input_shape_infos, int input_count, const dyad_formula_step* steps,
                 int step_count, const dyad_output* outputs, int output_count, dyad_prepared** prepared) {
  return guarded([&] {
    if (prepared == nullptr) refuse("the place for the prepared formula is null");
    *prepared = nullptr;
    *prepared =
        new dyad_prepared({list_of(input_shape_infos, input_count, "inputs"),
                           list_of(steps, step_count, "steps"), list_of(outputs, output_count, "outputs")});
  });
}

void dyad_release(dyad_prepared* prepared) { delete prepared; }

int dyad_run(const dyad_prepared* prepared, const void* const* data) {
  return guarded([&] { checked(prepared, data).on_cpu().run(data); });
}

int dyad_cuda_run(const dyad_prepared* prepared, const void* const* data, void* cuda_stream) {
  return guarded([&] { checked(prepared, data).on_gpu().run(data, static_cast<cudaStream_t>(cuda_stream)); });
}

int dyad_run_batch(const dyad_run_item* items, int item_count) {
  return guarded(
      [&] { cpu::execute_batch(items_of<cpu::FusedItem>(items, item_count, &PreparedFormula::on_cpu)); });
}

int dyad_cuda_run_batch(const dyad_run_item* items, int item_count, void* cuda_stream) {
  return guarded([&] {
    gpu::execute_batch(items_of<gpu::FusedItem>(items, item_count, &PreparedFormula::on_gpu),
                       static_cast<cudaStream_t>(cuda_stream));
  });
}
