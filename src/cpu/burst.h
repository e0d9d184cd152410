// Decides when sleeping workers are worth waking. A short call cannot repay that, but a burst of them can.
#pragma once

#include <algorithm>
#include <atomic>

#include "cpu/pool/waiting.h"
#include "cpu/tuning.h"

namespace dyad::detail::cpu {

// Keeps the time that recent calls have taken. Callers that race may lose an
// update, which only moves a wake-up.
class Burst {
 public:
  // Whether a call that starts now, and would take this long alone, should wake the workers.
  [[nodiscard]] bool repays_waking(Clock::time_point now, double nanoseconds) const {
    return length_at(now) + nanoseconds >= kWorthWakingNanoseconds;
  }

  void add_call(Clock::time_point start, Clock::time_point end) {
    const double length = length_at(start) + Nanoseconds(end - start).count();
    length_.store(std::min(length, 2 * kWorthWakingNanoseconds), std::memory_order_relaxed);
    end_.store(end, std::memory_order_relaxed);
  }

 private:
  using Nanoseconds = std::chrono::duration<double, std::nano>;

  // A pause that the workers would not spin through ends the burst. A shorter one counts against it, since
  // they would hold their cores for nothing.
  [[nodiscard]] double length_at(Clock::time_point now) const {
    const Nanoseconds pause = now - std::min(now, end_.load(std::memory_order_relaxed));
    if (pause > kWorkerSpin) return 0;
    return std::max(0.0, length_.load(std::memory_order_relaxed) - pause.count() * kCostOfSpinning);
  }

  std::atomic<double> length_ = 0;  // in nanoseconds
  std::atomic<Clock::time_point> end_;
};

}  // namespace dyad::detail::cpu
