#include "cpu/threads.h"

#include <fmt/core.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <mutex>
#include <string_view>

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
  if (next < parts) pool_of(thread_limit()).execute([&] { tbb::parallel_for(next, parts, run); });
}

}  // namespace dyad::detail::cpu
