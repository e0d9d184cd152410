// How the CPU path follows the machine and the pace of the calls. No test here reads a clock.
#include <mutex>

#include "cpu/burst.h"
#include "cpu/caches.h"
#include "cpu/threads.h"
#include "unit/support.h"

namespace dyad::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("only operands that pass the caches are prefetched and streamed") {
  CHECK_FALSE(cpu::is_worth_prefetching(64 << 10));
  CHECK_FALSE(cpu::is_worth_streaming(64 << 10));
  CHECK(cpu::is_worth_prefetching(1e10));
  CHECK(cpu::is_worth_streaming(1e10));
}

// How many of 1000 calls run before one wakes the workers.
int calls_before_waking(cpu::Burst& burst, cpu::Clock::time_point& now, std::chrono::nanoseconds length,
                        std::chrono::nanoseconds pause) {
  int calls = 0;
  for (; calls < 1000; ++calls, now += length) {
    now += pause;
    if (burst.repays_waking(now, static_cast<double>(length.count()))) break;
    burst.add_call(now, now + length);
  }
  return calls;
}

TEST_CASE("a long call or a burst of short ones wakes the workers, and scattered short ones never do") {
  cpu::Burst burst;
  cpu::Clock::time_point now{1h};
  CHECK(calls_before_waking(burst, now, 1ms, 10ms) == 0);
  CHECK(calls_before_waking(burst, now, 50us, 10ms) == 1000);
  CHECK(calls_before_waking(burst, now, 5us, 50us) == 1000);
  const int calls = calls_before_waking(burst, now, 10us, 1us);
  CHECK(calls > 1);
  CHECK(calls < 100);
  CHECK(calls_before_waking(burst, now, 10us, 10ms) == 1000);
}

TEST_CASE("shared work is covered once, in stretches that start at whole units") {
  for (const int64_t total : {1, 63, 64, 65, 1000, 123'457}) {
    for (const double nanoseconds : {10.0, 1e4, 1e6, 1e9}) {
      CAPTURE(total, nanoseconds);
      std::mutex mutex;
      std::vector<std::pair<int64_t, int64_t>> stretches;
      cpu::share_work(total, 64, nanoseconds, [&](int64_t first, int64_t count) {
        const std::lock_guard lock(mutex);
        stretches.emplace_back(first, count);
      });
      std::ranges::sort(stretches);
      int64_t covered = 0;
      for (const auto& [first, count] : stretches) {
        CHECK((first == covered && first % 64 == 0 && count > 0));
        covered += count;
      }
      CHECK(covered == total);
      if (nanoseconds < 1e3 || total <= 64 || cpu::thread_limit() == 1) {
        CHECK(stretches.size() == 1);
      } else if (nanoseconds >= 1e6) {
        CHECK(stretches.size() > 1);
      }
    }
  }
}

}  // namespace
}  // namespace dyad::test
