#include "cpu/execute.h"

#include <fmt/format.h>

#include "cpu/backend.h"
#include "cpu/fused/runner.h"
#include "cpu/op_runner.h"
#include "cpu/scratch.h"
#include "engine/boxes.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {
namespace {

// A range follows C order, which may cut across memory. Each of its boxes can be planned in memory order.
[[gnu::noinline]] void run_range(const OpRunner& runner, const Plan& in_c_order, const Binding& binding) {
  SharedAxes shared;
  if (is_in_memory_order(in_c_order) || !find_shared_axes(in_c_order, shared))
    return run_plan(runner, PlanView(in_c_order, binding), Threads::Caller);
  Plan plan;
  plan.inputs = in_c_order.inputs;
  plan.outputs = in_c_order.outputs;
  for_each_box(shared, in_c_order.first, in_c_order.first + in_c_order.length, [&](SharedAxes& box) {
    plan_in_memory_order(box, plan);
    run_plan(runner, PlanView(plan, binding), Threads::Caller);
  });
}

}  // namespace

void Backend::launch(const Prepared<PairwiseTask>& prepared, const Binding& binding) const {
  thread_scratch();  // It may fail, so it comes before the first write.
  const OpRunner runner(prepared.task, prepared.task.op.id == kCustomOpId ? custom : nullptr);
  if (!prepared.is_whole()) return run_range(runner, prepared.plan, binding);
  run_plan(runner, PlanView(prepared.plan, binding), threads);
}

void Backend::launch(const Prepared<FusedTask>& prepared, const BindingFor<FusedTask>& binding) const {
  // A task that reads copies of its inputs has another plan.
  if (&prepared != &fused->prepared()) return FusedRunner(prepared).launch(binding, threads);
  fused->launch(binding, threads);
}

void prepare_and_run(const Op& op, const Request& request, const Range* range, RowKernel custom) {
  const DefaultFloatEnvironment environment;
  Prepared<PairwiseTask> prepared;
  check_task(op, request, prepared.task);

  const auto length = static_cast<uint64_t>(prepared.task.length());
  if (length == 0) return;
  const auto [start, stop] = range != nullptr ? *range : Range{0, length};
  if (start > stop || stop > length)
    refuse(op.id, fmt::format("the range [{}, {}) is not within z's {} elements", start, stop, length));
  if (start == stop) return;
  prepared.make_plan(static_cast<int64_t>(start), static_cast<int64_t>(stop - start));

  const Backend backend{threads_for(range), custom};
  run(backend, prepared, request.data);
}

void prepare_and_run(const Op& op, const StridedRequest& request, const Range* range, RowKernel custom) {
  const auto info = [&](int operand) {
    return std::array<int64_t, 6>{1, request.length, request.stride[operand], 0, 0, 'c'};
  };
  const std::array infos{info(kX), info(kY), info(kZ)};
  const Request shaped{.data = {request.data[kX], request.data[kY], request.data[kZ]},
                       .shape_info = {infos[kX].data(), infos[kY].data(), infos[kZ].data()},
                       .extras = request.extras,
                       .stated = {request.type[kX], request.type[kY], request.type[kZ]}};
  prepare_and_run(op, shaped, range, custom);
}

}  // namespace dyad::detail::cpu
