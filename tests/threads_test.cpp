// The library's own pool, seen from outside: its workers do run, and they follow the host's affinity and
// forks.
#include <dyad/dyad.h>
#include <sched.h>
#include <sys/wait.h>

#include <dyad/dyad.hpp>

#include "support/catch.h"
#include "support/threads.h"

namespace dyad::test {
namespace {

cpu_set_t own_cores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

int count_of(const cpu_set_t& cores) { return CPU_COUNT(&cores); }

void pin_to_current_core() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

bool large_call_is_right() {
  constexpr int64_t kLength = 1 << 20;
  const std::vector<float> x(kLength, 3);
  std::vector<float> z(kLength);
  dyad::pow(dyad::View(x.data(), {kLength}), dyad::View(x.data(), {kLength}),
            dyad::View(z.data(), {kLength}));
  return std::ranges::count(z, 27.0F) == kLength;
}

// Whether calls come to have a worker, as they should on any machine but one of a single core.
bool calls_start_a_worker() {
  dyad_set_threads(2);
  const size_t workers = count_of(own_cores()) > 1 ? 1 : 0;
  return large_call_is_right() && eventually([&] { return find_workers().size() == workers; });
}

// A child starts with no workers, whatever earlier tests did.
template <class Check>
bool holds_in_a_child(Check check) {
  const pid_t child = fork();
  if (child == 0) _exit(check() ? 0 : 1);
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST_CASE("a forked child starts workers of its own", "[threads][forks]") {
  REQUIRE(large_call_is_right());
  CHECK(holds_in_a_child(calls_start_a_worker));
}

TEST_CASE("a limit of one thread starts no worker", "[threads][forks][counts]") {
  CHECK(holds_in_a_child([] {
    dyad_set_threads(1);
    return large_call_is_right() && count_threads() == 1;
  }));
}

TEST_CASE("short calls with pauses between them start no worker, and a burst of them does",
          "[threads][forks][counts]") {
  CHECK(holds_in_a_child([] {
    dyad_set_threads(2);
    std::vector<float> values(1 << 16);
    const dyad::View x(values.data(), {std::ssize(values)});
    for (int call = 0; call < 20; ++call) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      dyad::add(x, x, x);
    }
    return count_threads() == 1 && eventually([&] {
             for (int call = 0; call < 1000; ++call) dyad::add(x, x, x);
             return count_threads() == std::min(2, count_of(own_cores()));
           });
  }));
}

TEST_CASE("a pinned main thread caps the threads only while it is pinned", "[threads][forks][counts]") {
  CHECK(holds_in_a_child([] {
    const cpu_set_t all = own_cores();
    dyad_set_threads(2);
    pin_to_current_core();
    const bool is_capped = dyad_threads() == 1 && large_call_is_right() && count_threads() == 1;
    sched_setaffinity(0, sizeof all, &all);
    return is_capped && dyad_threads() == std::min(2, count_of(all)) && calls_start_a_worker();
  }));
}

TEST_CASE("a pinned caller starts no worker, which would be pinned with it", "[threads][forks][counts]") {
  CHECK(holds_in_a_child([] {
    dyad_set_threads(2);
    bool started_none = false;
    std::thread([&] {
      pin_to_current_core();
      started_none = large_call_is_right() && count_threads() == 2;
    }).join();
    return started_none && calls_start_a_worker();
  }));
}

}  // namespace
}  // namespace dyad::test
