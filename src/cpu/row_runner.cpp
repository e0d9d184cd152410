#include "cpu/row_runner.h"

#include "cpu/threads.h"
#include "cpu/tiles.h"
#include "engine/processor.h"

namespace dyad::detail::cpu {
namespace {

// Calls run(first, count) over [0, total), in parts that are multiples of `unit`.
template <class Run>
void share(int64_t total, int64_t unit, double nanoseconds, Threads threads, bool streams, Run run) {
  const auto run_part = [=](int64_t first, int64_t count) {
    run(first, count);
    if (streams) finish_streaming();
  };
  if (threads == Threads::Caller) return run_part(0, total);
  share_work(total, unit, nanoseconds, run_part);
}

}  // namespace

Stage make_stage(DType in_memory, DType in_kernel, bool is_input) {
  const Target& code = target();
  const RowKernel convert = share_bits(in_memory, in_kernel) ? nullptr
                            : is_input                       ? code.find_converter(in_kernel, in_memory)
                                                             : code.find_converter(in_memory, in_kernel);
  return {size_of(in_memory), size_of(in_kernel), convert, code.find_copy(size_of(in_memory))};
}

void run_plan(const RowRunner& runner, const PlanView& plan, Threads threads) {
  const double nanoseconds = static_cast<double>(plan.length) * runner.nanoseconds;
  // A z that is an input has been fetched anyway, and streaming it would only evict lines that are in use.
  const bool may_stream = runner.streams && std::count(plan.data, plan.data + plan.axes.size(),
                                                       plan.data[plan.axes.size() - 1]) == 1;
  if (plan.tiled) {
    const TiledPlan tiles(runner, plan, may_stream);
    share(tiles.count(), 1, 2 * nanoseconds, threads, may_stream,
          [&](int64_t first, int64_t count) { tiles.run(first, count); });
  } else {
    const OperandAxes& z = plan.axes.back();
    const bool streams =
        may_stream && (z.rank == 1 || z.axis[0].extent * z.axis[0].stride >= kShortestStreamedRunBytes);
    // A worker fetches each line that it reads here from the caller's cache, so the plan is copied, not
    // shared.
    share(plan.length, kCacheLine, nanoseconds, threads, streams,
          [&runner, plan, streams](int64_t first, int64_t count) {
            runner.run_rows(plan.axes.data(), plan.data, plan.first + first, count, streams);
          });
  }
}

}  // namespace dyad::detail::cpu
