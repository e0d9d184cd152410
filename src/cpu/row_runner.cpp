#include "cpu/row_runner.h"

#include <algorithm>

#include "cpu/threads.h"
#include "cpu/tiles.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {
namespace {

// Orders streaming stores before whatever tells another thread that z is ready.
void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

// Calls run(first, count) over [0, total), in parts that are multiples of `unit`.
template <class Run>
void share(int64_t total, int64_t unit, double nanoseconds, Threads threads, const RowRunner& runner,
           Run run) {
  const auto run_part = [&](int64_t first, int64_t count) {
    run(first, count);
    if (runner.streams) finish_streaming();
  };
  const int64_t part = threads == Threads::Caller ? total : pieces_per_part(total, unit, nanoseconds);
  if (part >= total) return run_part(0, total);
  run_in_parallel((total + part - 1) / part, [&](int64_t index) {
    const DefaultFloatEnvironment environment;
    run_part(index * part, std::min(part, total - index * part));
  });
}

}  // namespace

Stage make_stage(DType in_memory, DType in_kernel, bool is_input) {
  const Target& code = target();
  const RowKernel convert = share_bits(in_memory, in_kernel) ? nullptr
                            : is_input                       ? code.find_converter(in_kernel, in_memory)
                                                             : code.find_converter(in_memory, in_kernel);
  return {size_of(in_memory), size_of(in_kernel), convert, code.find_copy(size_of(in_memory))};
}

int64_t pieces_per_part(int64_t total, int64_t unit, double nanoseconds) {
  if (nanoseconds < kLeastParallelNanoseconds || thread_limit() == 1) return total;
  const double most_parts =
      std::min<double>(nanoseconds / kLeastPartNanoseconds, thread_limit() * kPartsPerThread);
  return (total / static_cast<int64_t>(most_parts) / unit + 1) * unit;
}

void run_plan(const RowRunner& runner, const PlanView& plan, Threads threads) {
  const double nanoseconds = static_cast<double>(plan.length) * runner.nanoseconds;
  if (plan.tiled) {
    const TiledPlan tiles(runner, plan);
    share(tiles.count(), 1, 2 * nanoseconds, threads, runner,
          [&](int64_t first, int64_t count) { tiles.run(first, count); });
  } else {
    share(plan.length, kCacheLine, nanoseconds, threads, runner, [&](int64_t first, int64_t count) {
      runner.run_rows(plan.axes.data(), plan.data, plan.first + first, count, runner.streams);
    });
  }
}

}  // namespace dyad::detail::cpu
