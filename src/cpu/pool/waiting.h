// The two ways in which a thread waits for another: spinning, which answers within a microsecond but holds a
// core, and sleeping, which costs nothing but takes tens of microseconds to end.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>

#include "engine/processor.h"

namespace dyad::detail::cpu {

using Clock = std::chrono::steady_clock;

// Returns whether the condition came to hold within the time.
template <class Condition>
bool spin_until(Condition holds, Clock::duration patience) {
  constexpr int kPollsPerClockReading = 16;
  if (holds()) return true;
  const Clock::time_point deadline = Clock::now() + patience;
  do {
    for (int poll = 0; poll < kPollsPerClockReading; ++poll) {
      pause_core();
      if (holds()) return true;
    }
  } while (Clock::now() < deadline);
  return false;
}

// Where one thread sleeps until another wakes it. No wake-up is lost if the waker makes the condition true
// before it calls wake(), and both threads' accesses to the condition are sequentially consistent.
class Sleeper {
 public:
  template <class Condition>
  void sleep_until(Condition holds) {
    for (asleep_ = 1; !holds(); asleep_ = 1) futex(FUTEX_WAIT_PRIVATE);
    asleep_ = 0;
  }

  [[nodiscard]] bool is_asleep() const { return asleep_ != 0; }

  // Returns whether the thread was asleep. If it was not, this makes no system call.
  bool wake() {
    if (!is_asleep() || asleep_.exchange(0) == 0) return false;
    futex(FUTEX_WAKE_PRIVATE);
    return true;
  }

 private:
  // Waits while the word is 1, or wakes 1 thread. std::atomic::wait would spin and yield on its own terms.
  void futex(int operation) { syscall(SYS_futex, &asleep_, operation, 1, nullptr); }

  std::atomic<uint32_t> asleep_ = 0;
};

}  // namespace dyad::detail::cpu
