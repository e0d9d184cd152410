#include "cpu/threads.h"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <new>
#include <string_view>

#include "cpu/burst.h"
#include "cpu/pool/cores.h"
#include "cpu/pool/pool.h"
#include "cpu/scratch.h"
#include "engine/cgroup.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {
namespace {

// Nothing here takes a lock or has a guarded initialiser, which a forked child could find held for ever.
constexpr int kUnread = -1;
std::atomic<int> requested_threads = kUnread;
std::atomic<int> quota_threads = kUnread;
std::atomic<Pool*> shared_pool = nullptr;
Burst burst;
std::atomic<int> counted_cores = 0;
std::atomic<double> nanoseconds_until_core_count = 0;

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
  return static_cast<int>(std::min<int64_t>(read_cpu_quota().value_or(INT64_MAX), Pool::kMaxThreads));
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
  Pool* const made = new (std::nothrow) Pool(sched_getcpu, [] { thread_scratch(); });
  if (shared_pool.compare_exchange_strong(pool, made)) return made;
  delete made;  // It has no workers yet.
  return pool;
}

// How many of the wanted threads have a core. A pinned caller may use workers but starts none beyond its own
// cores, since they would stay pinned with it. So no worker starts on an old count.
int threads_with_cores(int wanted, int started, double nanoseconds) {
  int cores = counted_cores.load(std::memory_order_relaxed);
  double until_count = nanoseconds_until_core_count.load(std::memory_order_relaxed) - nanoseconds;
  if (until_count < 0 || std::min(wanted, cores) > started) {
    const Cores now = count_cores();
    cores = std::min(now.of_process, std::max(now.of_caller, started));
    counted_cores.store(cores, std::memory_order_relaxed);
    until_count = kNanosecondsBetweenCoreCounts;
  }
  nanoseconds_until_core_count.store(until_count, std::memory_order_relaxed);
  return std::min(wanted, cores);
}

// Powers of two give most ops on one array the same slices, which they then find in the same cores' caches.
int threads_that_pay(double nanoseconds, int64_t units) {
  const double slices = std::min<double>(nanoseconds / kLeastSliceNanoseconds, Pool::kMaxThreads);
  if (slices < 2) return 1;
  return static_cast<int>(
      std::min<int64_t>({std::bit_floor(static_cast<uint32_t>(slices)), units, allowed_threads()}));
}

int64_t parts_per_slice(double nanoseconds) {
  return static_cast<int64_t>(std::clamp<double>(nanoseconds / kLeastPartNanoseconds, 1, kPartsPerThread));
}

}  // namespace

int thread_limit() {
  const int allowed = allowed_threads();
  return allowed == 1 ? 1 : std::min(allowed, count_cores().of_process);
}

void set_thread_limit(int count) {
  if (count <= 0) quota_threads = kUnread;
  requested_threads = std::max(count, 0);
  nanoseconds_until_core_count = 0;
}

int usual_threads() {
  const int cores = counted_cores.load(std::memory_order_relaxed);
  return cores > 1 ? std::min(cores, allowed_threads()) : 1;
}

void share_work(int64_t total, int64_t unit, double nanoseconds, RunStretch run) {
  const int64_t units = (total + unit - 1) / unit;
  const int wanted = threads_that_pay(nanoseconds, units);
  Pool* const pool = wanted > 1 ? find_pool() : nullptr;
  // A long call may yet get the workers that another caller has now.
  if (pool == nullptr || (pool->is_in_use() && nanoseconds < kWorthWakingNanoseconds)) return run(0, total);

  const Clock::time_point start = Clock::now();
  int threads = burst.repays_waking(start, nanoseconds) ? wanted : pool->awake_threads(wanted);
  if (threads > 1) threads = threads_with_cores(threads, pool->started_threads(), nanoseconds);
  if (threads > 1) {
    const int64_t parts = std::min(units, threads * parts_per_slice(nanoseconds / threads));
    pool->run(parts, threads, [=](int64_t part) {
      const auto start_of = [&](int64_t i) {
        return std::min(total, (units / parts * i + units % parts * i / parts) * unit);
      };
      const DefaultFloatEnvironment environment;
      run(start_of(part), start_of(part + 1) - start_of(part));
    });
  } else {
    run(0, total);
  }
  burst.add_call(start, Clock::now());
}

}  // namespace dyad::detail::cpu
