#include "cpu/threads.h"

#include <fmt/format.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <thread>

namespace dyad::detail::cpu {
namespace {

int threads_from_environment() {
  const char* setting = std::getenv("DYAD_THREADS");  // NOLINT(concurrency-mt-unsafe): read once
  const std::string_view text = setting == nullptr ? "" : setting;
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (text.empty() || (error == std::errc() && end == text.end() && count >= 0)) return count;
  fmt::print(stderr, "dyad: ignoring DYAD_THREADS={}; it takes a count, or 0 for all cores\n", text);
  return 0;
}

std::atomic<int>& requested_threads() {
  static std::atomic<int> count = threads_from_environment();
  return count;
}

int available_cores() {
  static const int count = tbb::info::default_concurrency();  // follows the affinity mask
  return count;
}

// A forked child has none of its parent's workers, and their locks may be held.
std::atomic<bool> workers_are_lost = false;

// One call at a time has the workers. The others run on their own threads, which already fill the cores.
std::mutex pool_in_use;

// Needs pool_in_use. It is never destroyed, since a call may still run while the process exits.
tbb::task_arena& pool_of(int threads) {
  static tbb::task_arena& pool = *[] {
    pthread_atfork(nullptr, nullptr, [] { workers_are_lost = true; });
    return new tbb::task_arena;
  }();
  if (pool.is_active() && pool.max_concurrency() != threads) pool.terminate();
  if (!pool.is_active()) pool.initialize(threads);
  return pool;
}

// Linux wakes a worker on its waker's core if the others look busy, as they do while another library's idle
// threads spin, and is slow to move it. Leaving that core out of its mask for a moment moves it at once.
void leave_core(int core) {
  cpu_set_t allowed;
  if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace

int thread_limit() {
  const int requested = requested_threads().load(std::memory_order_relaxed);
  return requested > 0 ? std::min(requested, available_cores()) : available_cores();
}

void set_thread_limit(int count) { requested_threads() = count; }

void run_in_parallel(int64_t parts, const std::function<void(int64_t)>& run) {
  std::unique_lock lock(pool_in_use, std::defer_lock);
  int64_t next = 0;
  while (next < parts && (workers_are_lost || !lock.try_lock())) run(next++);
  if (next == parts) return;

  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> callers_core = sched_getcpu();
  const auto run_apart = [&](int64_t part) {
    if (std::this_thread::get_id() == caller) {
      callers_core = sched_getcpu();
    } else {
      leave_core(callers_core);
    }
    run(part);
  };
  pool_of(thread_limit()).execute([&] { tbb::parallel_for(next, parts, run_apart); });
}

}  // namespace dyad::detail::cpu
