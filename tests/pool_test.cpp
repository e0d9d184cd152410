// The pool on its own. It takes any number of threads, so these run the same on a machine of one core.
#include "cpu/pool/pool.h"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "cpu/pool/cores.h"
#include "cpu/tuning.h"
#include "support/catch.h"
#include "support/threads.h"

namespace dyad::test {
namespace {

using detail::cpu::Pool;
using ThreadIds = std::vector<std::thread::id>;

int on_unknown_core() { return -1; }

// A pool is never destroyed. The list keeps a leak checker content.
Pool& new_pool(int (*find_core)() = on_unknown_core, void (*equip)() = nullptr) {
  static auto& pools = *new std::vector<Pool*>;
  return *pools.emplace_back(new Pool(find_core, equip));
}

// Runs one part for each thread, none of which ends until all have begun. Gives each part's thread.
ThreadIds meet_in(Pool& pool, int threads) {
  Meeting meeting(threads);
  ThreadIds ids(threads);
  pool.run(threads, threads, [&](int64_t part) {
    if (meeting.attend()) ids[part] = std::this_thread::get_id();
  });
  REQUIRE(std::ranges::count(ids, std::thread::id()) == 0);
  return ids;
}

// The counts are not atomic, so ThreadSanitizer checks that the pool orders them.
bool runs_each_part_once(Pool& pool, int64_t parts, int threads) {
  std::vector<int> runs(parts);
  pool.run(parts, threads, [&](int64_t part) { ++runs[part]; });
  return std::ranges::count(runs, 1) == parts;
}

TEST_CASE("a pool runs each part once", "[threads]") {
  Pool& pool = new_pool();
  for (const int threads : {1, 2, 3, 8}) {
    for (const int64_t parts : {0, 1, 2, 3, 7, 8, 9, 1000, 65'535, 65'536, 140'000}) {
      CAPTURE(threads, parts);
      CHECK(runs_each_part_once(pool, parts, threads));
    }
  }
}

TEST_CASE("a pool's threads run at once, and each keeps its slice", "[threads]") {
  constexpr int kThreads = 5;
  constexpr int kPartsEach = 3;
  Pool& pool = new_pool();
  const auto owners_of_slices = [&] {
    Meeting meeting(kThreads);
    ThreadIds ids(kThreads);
    // Nobody can steal before everybody has taken a first part.
    pool.run(kThreads * kPartsEach, kThreads, [&](int64_t part) {
      if (part % kPartsEach == 0 && meeting.attend()) ids[part / kPartsEach] = std::this_thread::get_id();
    });
    return ids;
  };
  const ThreadIds first = owners_of_slices();
  REQUIRE(std::set(first.begin(), first.end()).size() == kThreads);
  CHECK(first[0] == std::this_thread::get_id());
  for (int job = 0; job < 20; ++job) CHECK(owners_of_slices() == first);
}

TEST_CASE("a straggler's parts are stolen", "[threads]") {
  constexpr int kParts = 16;
  Pool& pool = new_pool();
  for (const int slow_part : {0, kParts / 2}) {
    std::atomic<int> finished = 0;
    bool others_finished = false;
    Meeting meeting(2);
    pool.run(kParts, 2, [&](int64_t part) {
      if (part % (kParts / 2) == 0) meeting.attend();
      if (part == slow_part) others_finished = eventually([&] { return finished == kParts - 1; });
      ++finished;
    });
    CHECK(others_finished);
  }
}

TEST_CASE("idle workers sleep, and a job wakes them all", "[threads]") {
  Pool& pool = new_pool();
  const ThreadIds first = meet_in(pool, 6);
  for (int round = 0; round < 3; ++round) {
    CHECK(eventually([&] { return pool.awake_threads(6) == 1 && are_workers_asleep(); }));
    CHECK(meet_in(pool, 6) == first);
  }
}

TEST_CASE("a caller that fell asleep is woken by its last part", "[threads]") {
  const pid_t caller = gettid();
  Meeting meeting(2);
  bool saw_caller_asleep = false;
  new_pool().run(2, 2, [&](int64_t part) {
    meeting.attend();
    if (part == 1) saw_caller_asleep = eventually([&] { return is_asleep(caller); });
  });
  CHECK(saw_caller_asleep);
}

TEST_CASE("a job has no more threads than it asks for", "[threads]") {
  Pool& pool = new_pool();
  const ThreadIds all = meet_in(pool, 6);
  for (int round = 0; round < 200; ++round) {
    pool.run(6, 6, [](int64_t) {});
    ThreadIds ids(64);
    pool.run(std::ssize(ids), 2, [&](int64_t part) { ids[part] = std::this_thread::get_id(); });
    CHECK(std::ranges::count(ids, all[0]) + std::ranges::count(ids, all[1]) == std::ssize(ids));
  }
  CHECK(pool.started_threads() == 6);
}

TEST_CASE("a worker serves a job whose serial number has wrapped to its last one's", "[threads]") {
  Pool& pool = new_pool();
  const ThreadIds first = meet_in(pool, 3);
  for (int job = 0; job < UINT16_MAX; ++job) pool.run(2, 2, [](int64_t) {});
  CHECK(meet_in(pool, 3) == first);
}

TEST_CASE("a worker on its caller's core hands its seat to a new thread, if there is another core",
          "[threads]") {
  Pool& pool = new_pool([] { return 0; });
  const auto find_worker = [&] {
    Meeting meeting(2);
    pid_t worker = 0;
    pool.run(2, 2, [&](int64_t part) {
      if (meeting.attend() && part == 1) worker = gettid();
    });
    REQUIRE(worker != 0);
    return worker;
  };
  const pid_t first = find_worker();
  std::this_thread::sleep_for(2 * detail::cpu::kPauseBetweenMoves);
  const bool has_another_core = detail::cpu::count_cores().of_caller > 1;
  CHECK((find_worker() != first) == has_another_core);
  CHECK(eventually([&] { return read_thread_file(first, "comm").empty() == has_another_core; }));
  CHECK(pool.started_threads() == 2);
}

TEST_CASE("many callers share a pool's workers", "[threads]") {
  Pool& pool = new_pool();
  std::atomic<int> wrong = 0;
  {
    std::vector<std::jthread> callers(16);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int job = 0; job < 200; ++job) wrong += runs_each_part_once(pool, 1 + job % 37, 4) ? 0 : 1;
      });
    }
  }
  CHECK(wrong == 0);
  CHECK(pool.started_threads() == 4);
}

TEST_CASE("a part may run a job of its own", "[threads]") {
  Pool& pool = new_pool();
  Meeting meeting(3);
  std::atomic<int> right = 0;
  pool.run(3, 3, [&](int64_t) { right += meeting.attend() && runs_each_part_once(pool, 10, 3) ? 1 : 0; });
  CHECK(right == 3);
}

TEST_CASE("a worker's exception reaches the caller, and the pool goes on", "[threads]") {
  Pool& pool = new_pool();
  Meeting meeting(3);
  const auto throw_on_workers = [&](int64_t part) {
    if (meeting.attend() && part > 0) throw std::runtime_error("from a worker");
  };
  CHECK_THROWS_WITH(pool.run(3, 3, throw_on_workers), "from a worker");
  CHECK_NOTHROW(meet_in(pool, 3));
}

TEST_CASE("workers take no signals but their own faults", "[threads]") {
  Meeting meeting(2);
  sigset_t masks[2];
  new_pool().run(2, 2, [&](int64_t part) {
    meeting.attend();
    pthread_sigmask(SIG_BLOCK, nullptr, &masks[part]);
  });
  CHECK(sigismember(&masks[0], SIGTERM) == 0);
  CHECK(sigismember(&masks[1], SIGTERM) == 1);
  CHECK(sigismember(&masks[1], SIGSEGV) == 0);
}

TEST_CASE("a worker that cannot be equipped takes no part, and jobs still end", "[threads]") {
  static std::atomic<int> failures = 0;
  Pool& pool = new_pool(on_unknown_core, [] {
    ++failures;
    throw std::bad_alloc();
  });
  ThreadIds ids(64);
  pool.run(std::ssize(ids), 3, [&](int64_t part) {
    if (eventually([] { return failures == 2; })) ids[part] = std::this_thread::get_id();
  });
  CHECK(std::ranges::count(ids, std::this_thread::get_id()) == std::ssize(ids));
  CHECK(runs_each_part_once(pool, 100, 3));
}

// Makes every new thread ask for a stack that no address space holds, while it lives.
class NoRoomForThreads {
 public:
  NoRoomForThreads() {
    pthread_getattr_default_np(&saved_);
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, size_t{1} << 60);
    pthread_setattr_default_np(&huge);
    pthread_attr_destroy(&huge);
  }
  NoRoomForThreads(const NoRoomForThreads&) = delete;
  NoRoomForThreads& operator=(const NoRoomForThreads&) = delete;
  ~NoRoomForThreads() {
    pthread_setattr_default_np(&saved_);
    pthread_attr_destroy(&saved_);
  }

 private:
  pthread_attr_t saved_{};
};

TEST_CASE("a pool goes on with the workers that started, and starts the rest later", "[threads]") {
  for (const int started : {1, 2}) {
    Pool& pool = new_pool();
    meet_in(pool, started);
    {
      const NoRoomForThreads no_room;
      CHECK(runs_each_part_once(pool, 100, 4));
      CHECK(pool.started_threads() == started);
    }
    CHECK(eventually([&] { return runs_each_part_once(pool, 100, 4) && pool.started_threads() == 4; }));
    meet_in(pool, 4);
  }
}

}  // namespace
}  // namespace dyad::test
