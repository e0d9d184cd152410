#include "cpu/execute.h"

#include <fmt/core.h>

#include <memory>

#include "core/boxes.h"
#include "core/errors.h"
#include "core/input_copy.h"
#include "cpu/float_environment.h"
#include "cpu/rows.h"
#include "cpu/threads.h"
#include "cpu/tiles.h"

namespace dyad::detail::cpu {
namespace {

enum class Threads { Caller, Pool };

// Waking a worker costs the caller some microseconds, and the worker tens of them.
constexpr double kLeastParallelNanoseconds = 40'000;
constexpr double kLeastPartNanoseconds = 10'000;
constexpr int kPartsPerThread = 16;

// Calls run(first, count) over [0, total), in parts that are multiples of `unit`.
template <class Run>
void share(int64_t total, int64_t unit, double nanoseconds, Threads threads, const Pipeline& pipeline,
           Run run) {
  const auto run_part = [&](int64_t first, int64_t count) {
    run(first, count);
    if (pipeline.streams) finish_streaming();
  };
  if (threads == Threads::Caller || nanoseconds < kLeastParallelNanoseconds || thread_limit() == 1) {
    return run_part(0, total);
  }
  const double most_parts =
      std::min<double>(nanoseconds / kLeastPartNanoseconds, thread_limit() * kPartsPerThread);
  const int64_t part = (total / static_cast<int64_t>(most_parts) / unit + 1) * unit;
  run_in_parallel((total + part - 1) / part, [&](int64_t index) {
    const DefaultFloatEnvironment environment;
    run_part(index * part, std::min(part, total - index * part));
  });
}

void run_plan(const Pipeline& pipeline, const Plan& plan, Threads threads) {
  const double nanoseconds = static_cast<double>(plan.length) * pipeline.nanoseconds;
  if (plan.tiled) {
    const Tiling tiling(pipeline, plan);
    share(tiling.count(), 1, 2 * nanoseconds, threads, pipeline,
          [&](int64_t first, int64_t count) { tiling.run(first, count); });
  } else {
    share(plan.length, kCacheLine, nanoseconds, threads, pipeline,
          [&](int64_t first, int64_t count) { run_rows(pipeline, plan.walk, plan.first + first, count); });
  }
}

void run_range(const Pipeline& pipeline, const Call& call, int64_t start, int64_t stop) {
  Plan plan;
  Grid grid;
  plan_in_c_order(call, plan);
  if (is_in_memory_order(plan) || !find_grid(plan, grid)) {
    plan.first = start;
    plan.length = stop - start;
    return run_plan(pipeline, plan, Threads::Caller);
  }
  for_each_box(grid, start, stop, [&](Grid& box) {
    plan_in_memory_order(box, plan);
    run_plan(pipeline, plan, Threads::Caller);
  });
}

// `range` is null for all of z.
void run_request(const Request& request, const Range* range, RowKernel custom, Threads threads);

// Runs the request on a copy of one input.
[[gnu::noinline]] void run_on_copy(Request request, const Array& array, int input, const Range* range,
                                   RowKernel custom, Threads threads) {
  const InputCopy copy(array);
  const std::unique_ptr<char[]> storage(new (std::nothrow) char[copy.bytes()]);
  if (storage == nullptr) {
    throw Error(DYAD_OUT_OF_MEMORY,
                fmt::format("{} overlaps z, and there is no memory for a copy of its {} bytes",
                            operand_name(input), copy.bytes()));
  }
  run_request(copy.request(storage.get()), nullptr, nullptr, threads);
  request.data[input] = storage.get();
  request.shape_info[input] = copy.shape_info();
  run_request(request, range, custom, threads);
}

void run_request(const Request& request, const Range* range, RowKernel custom, Threads threads) {
  const DefaultFloatEnvironment environment;
  const Op op = custom != nullptr ? kCustomOp : require_op(request);
  Call call;
  throw_if(check_operands(request, op, call), op.id, &call);
  throw_if(check_extras(request, call), op.id);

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
  const Pipeline pipeline = make_pipeline(call, custom);
  if (stop - start < length)
    return run_range(pipeline, call, static_cast<int64_t>(start), static_cast<int64_t>(stop));
  Grid grid;
  Plan plan;
  make_plan(call, grid, plan);
  run_plan(pipeline, plan, threads);
}

}  // namespace

void execute(const Request& request) { run_request(request, nullptr, nullptr, Threads::Pool); }

void execute(const Request& request, Range range, RowKernel custom) {
  run_request(request, &range, custom, Threads::Caller);
}

}  // namespace dyad::detail::cpu
