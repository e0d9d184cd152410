#include "cpu/work.h"

#include <algorithm>

#include "core/float_environment.h"
#include "cpu/threads.h"
#include "cpu/tiles.h"

namespace dyad::detail::cpu {
namespace {

constexpr double kLeastPartNanoseconds = 10'000;
constexpr int kPartsPerThread = 16;

// Orders streaming stores before whatever tells another thread that z is ready.
void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

// Calls run(first, count) over [0, total), in parts that are multiples of `unit`.
template <class Run>
void share(int64_t total, int64_t unit, double nanoseconds, Threads threads, const Work& work, Run run) {
  const auto run_part = [&](int64_t first, int64_t count) {
    run(first, count);
    if (work.streams) finish_streaming();
  };
  const int64_t part = threads == Threads::Caller ? total : pieces_per_part(total, unit, nanoseconds);
  if (part >= total) return run_part(0, total);
  run_in_parallel((total + part - 1) / part, [&](int64_t index) {
    const DefaultFloatEnvironment environment;
    run_part(index * part, std::min(part, total - index * part));
  });
}

}  // namespace

int64_t pieces_per_part(int64_t total, int64_t unit, double nanoseconds) {
  if (nanoseconds < kLeastParallelNanoseconds || thread_limit() == 1) return total;
  const double most_parts =
      std::min<double>(nanoseconds / kLeastPartNanoseconds, thread_limit() * kPartsPerThread);
  return (total / static_cast<int64_t>(most_parts) / unit + 1) * unit;
}

void run_route(const Work& work, Route route, Threads threads) {
  const double nanoseconds = static_cast<double>(route.length) * work.nanoseconds;
  if (route.tiled) {
    const Tiling tiling(work, route);
    share(tiling.count(), 1, 2 * nanoseconds, threads, work,
          [&](int64_t first, int64_t count) { tiling.run(first, count); });
  } else {
    share(route.length, kCacheLine, nanoseconds, threads, work, [&](int64_t first, int64_t count) {
      work.run_rows(route.walks, route.first + first, count, work.streams);
    });
  }
}

}  // namespace dyad::detail::cpu
