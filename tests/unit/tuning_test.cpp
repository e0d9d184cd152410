// How the CPU path follows the machine and the pace of the calls. No test here reads a clock.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <mutex>

#include "cpu/burst.h"
#include "cpu/caches.h"
#include "cpu/threads.h"
#include "unit/support.h"

namespace dyad::test {
namespace {

using namespace std::chrono_literals;

// Each cache is its level and its size, as Linux writes them.
cpu::Caches caches_with(const std::vector<std::pair<int, std::string>>& listed) {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("dyad-caches-" + std::to_string(getpid()));
  for (size_t i = 0; i < listed.size(); ++i) {
    const fs::path cache = root / ("index" + std::to_string(i));
    fs::create_directories(cache);
    std::ofstream(cache / "level") << listed[i].first << '\n';
    std::ofstream(cache / "size") << listed[i].second << '\n';
  }
  const cpu::Caches found = cpu::read_caches(root);
  fs::remove_all(root);
  return found;
}

TEST_CASE("the caches' sizes are the machine's, or else typical ones") {
  const cpu::Caches server = caches_with({{1, "48K"}, {1, "32K"}, {2, "2048K"}, {3, "107520K"}});
  CHECK(server.second_level == 2 << 20);
  CHECK(server.last_level == 105 << 20);
  const cpu::Caches partly_known = caches_with({{1, "64K"}, {2, "512K"}, {3, ""}});
  CHECK(partly_known.second_level == 512 << 10);
  CHECK(partly_known.last_level == cpu::kTypicalLastLevelBytes);
  CHECK(caches_with({}).second_level == cpu::kTypicalSecondLevelBytes);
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
