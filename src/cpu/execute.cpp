#include "cpu/execute.h"

#include <fmt/format.h>

#include "core/boxes.h"
#include "core/errors.h"
#include "core/float_environment.h"
#include "core/op_lookup.h"
#include "cpu/pipeline.h"

namespace dyad::detail::cpu {
namespace {

void run_range(const Pipeline& pipeline, const Call& call, int64_t start, int64_t stop) {
  Plan plan;
  Grid grid;
  plan_in_c_order(call, plan);
  if (is_in_memory_order(plan) || !find_grid(plan, grid)) {
    plan.first = start;
    plan.length = stop - start;
    return run_route(pipeline, Route(plan), Threads::Caller);
  }
  for_each_box(grid, start, stop, [&](Grid& box) {
    plan_in_memory_order(box, plan);
    run_route(pipeline, Route(plan), Threads::Caller);
  });
}

// `range` is null for all of z.
void run_request(const Request& request, const Range* range, RowKernel custom, Threads threads);

// Runs the request on a copy of one input.
[[gnu::noinline]] void run_on_copy(Request request, const ArrayRef& array, int input, const Range* range,
                                   RowKernel custom, Threads threads) {
  const InputCopy copy(array);
  const auto storage = make_copy(copy, operand_name(input), threads);
  request.data[input] = storage.get();
  request.shape_info[input] = copy.shape_info();
  run_request(request, range, custom, threads);
}

void run_request(const Request& request, const Range* range, RowKernel custom, Threads threads) {
  const DefaultFloatEnvironment environment;
  const Op op = custom != nullptr ? kCustomOp : require_op(request);
  Call call;
  check_call(request, op, call);

  const auto length = static_cast<uint64_t>(call.array[kZ].length);
  if (length == 0) return;
  const auto [start, stop] = range != nullptr ? *range : Range{0, length};
  if (start > stop || stop > length) {
    refuse(op.id, fmt::format("the range [{}, {}) is not within z's {} elements", start, stop, length));
  }
  if (start == stop) return;

  for (const int input : {kX, kY}) {
    if (must_copy(call, input)) return run_on_copy(request, call.array[input], input, range, custom, threads);
  }
  const Pipeline pipeline(call, custom);
  if (stop - start < length)
    return run_range(pipeline, call, static_cast<int64_t>(start), static_cast<int64_t>(stop));
  Grid grid;
  Plan plan;
  make_plan(call, grid, plan);
  run_route(pipeline, Route(plan), threads);
}

}  // namespace

HostMemory make_copy(const InputCopy& copy, std::string_view name, Threads threads) {
  HostMemory storage = allocate_on_host(copy.bytes(), fmt::format("a copy of {}, which overlaps z", name));
  run_request(copy.request(storage.get()), nullptr, nullptr, threads);
  return storage;
}

void execute(const Request& request) { run_request(request, nullptr, nullptr, Threads::Pool); }

void execute(const Request& request, Range range, RowKernel custom) {
  run_request(request, &range, custom, Threads::Caller);
}

}  // namespace dyad::detail::cpu
