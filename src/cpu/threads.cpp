#include "cpu/threads.h"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <new>
#include <string_view>

#include "cpu/pool/cores.h"
#include "cpu/pool/cpu_quota.h"
#include "cpu/pool/pool.h"

namespace dyad::detail::cpu {
namespace {

// Nothing here takes a lock or has a guarded initialiser, which a forked child could find held for ever.
constexpr int kUnread = -1;
std::atomic<int> requested_threads = kUnread;
std::atomic<int> quota_threads = kUnread;
std::atomic<Pool*> shared_pool = nullptr;

// A forked child has none of its parent's workers, so it abandons their pool and makes its own.
[[gnu::constructor]] void forget_pool_in_forked_children() {
  pthread_atfork(nullptr, nullptr, [] { shared_pool = nullptr; });
}

int threads_from_environment() {
  const char* setting = std::getenv("DYAD_THREADS");  // NOLINT(concurrency-mt-unsafe): read once
  const std::string_view text = setting == nullptr ? "" : setting;
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (text.empty() || (error == std::errc() && end == text.end() && count >= 0)) return count;
  fmt::print(stderr, "dyad: ignoring DYAD_THREADS={}; it takes a count, or 0 for all cores\n", text);
  return 0;
}

int threads_from_quota() noexcept try {
  return read_cpu_quota().value_or(Pool::kMaxThreads);
} catch (const std::bad_alloc&) {
  return kUnread;
}

int read_once(std::atomic<int>& setting, int (*read)()) {
  int unread = kUnread;
  if (setting == kUnread) setting.compare_exchange_strong(unread, read());
  return setting;
}

// The limit before the affinity masks have their say.
int allowed_threads() {
  const int requested = read_once(requested_threads, threads_from_environment);
  const int allowed = requested > 0 ? requested : read_once(quota_threads, threads_from_quota);
  return std::clamp(allowed, 1, Pool::kMaxThreads);
}

// Null if there is no memory for it.
Pool* find_pool() {
  Pool* pool = shared_pool;
  if (pool != nullptr) return pool;
  Pool* const made = new (std::nothrow) Pool;
  if (shared_pool.compare_exchange_strong(pool, made)) return made;
  delete made;  // It has no workers yet.
  return pool;
}

// A pinned caller may use workers but starts none beyond its own cores, since they would stay pinned with it.
int usable_threads(const Pool& pool) {
  const Cores cores = count_cores();
  return std::min({allowed_threads(), cores.of_process, std::max(cores.of_caller, pool.started_threads())});
}

}  // namespace

int thread_limit() {
  const int allowed = allowed_threads();
  return allowed == 1 ? 1 : std::min(allowed, count_cores().of_process);
}

void set_thread_limit(int count) {
  if (count <= 0) quota_threads = kUnread;
  requested_threads = std::max(count, 0);
}

void run_in_parallel(int64_t parts, FunctionRef<int64_t> run) {
  if (Pool* const pool = find_pool()) return pool->run(parts, usable_threads(*pool), run);
  for (int64_t part = 0; part < parts; ++part) run(part);
}

}  // namespace dyad::detail::cpu
