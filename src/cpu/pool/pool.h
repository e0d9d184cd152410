// A fork-join pool. A job is a number of parts, which are dealt out in one contiguous slice for each thread.
// The caller has the first slice and worker i always has the next i-th, so a repeated job finds its data in
// the same cores' caches. A thread that has finished its slice steals from the back of the others'.
//
// The caller waits only for parts that have begun, never for a worker to arrive. So a job ends even if no
// worker can be started, woken or scheduled.
#pragma once

#include <sched.h>

#include <array>
#include <exception>

#include "cpu/pool/function_ref.h"
#include "cpu/pool/waiting.h"

namespace dyad::detail::cpu {

// Workers are never stopped, since a call may come while the process exits. So a pool must never be
// destroyed.
class Pool {
 public:
  static constexpr int kMaxThreads = 512;
  using RunPart = FunctionRef<int64_t>;

  // `find_core` tells a thread which core it is on, or gives a negative number.
  // Each new worker calls `equip` first, and takes no work if that throws.
  explicit Pool(int (*find_core)() = sched_getcpu, void (*equip)() = nullptr)
      : find_core_(find_core), equip_(equip) {}

  // Calls run(0) to run(parts - 1) once each, on at most `threads` threads, of which the caller is one.
  // If parts throw, others may be skipped, and one of the exceptions is rethrown once no part is running.
  // One job at a time has the workers. Any other runs on its caller until they are free.
  void run(int64_t parts, int threads, RunPart run);

  // How many threads a job can have without starting one. The caller counts.
  [[nodiscard]] int started_threads() const { return started_threads_; }

  // How many of `wanted` threads a job can have without waking one. The caller counts.
  [[nodiscard]] int awake_threads(int wanted) const;

  // Whether another job has the workers. That may change at any moment.
  [[nodiscard]] bool is_in_use() const { return in_use_.load(std::memory_order_relaxed); }

 private:
  // The parts of a slice that nobody has taken yet. It is one word, so one exchange takes a part.
  struct alignas(uint64_t) Slice {
    uint16_t job;      // a serial number, which keeps a late thief out of the next job
    uint16_t threads;  // of the job
    uint16_t first, end;
  };

  // One thread's share of the job. Cores fetch cache lines in pairs, so each seat has a pair to itself.
  struct alignas(128) Seat {
    std::atomic<Slice> slice{};
    std::atomic<int> unfinished = 0;
    std::atomic<int> core_of_caller = -1;
    // These two are valid for a thread that has taken a part and not yet counted it as finished.
    RunPart run;
    int64_t first_part = 0;
    // These two belong to the worker.
    Pool* pool = nullptr;
    Clock::time_point next_move;
  };

  enum class End { Front, Back };

  void run_job(int64_t first_part, int parts, int threads, RunPart run);
  void start_workers(int threads);
  bool start_worker(int index);
  void serve(int index);
  bool move_off_callers_core(int index, int threads);
  Slice wait_for_job(int index, uint16_t last_job);
  void take_part_in(Slice job, int index);
  void run_slice(Seat& seat, uint16_t job, End end);

  std::array<Seat, kMaxThreads> seats_;
  std::array<Sleeper, kMaxThreads> sleepers_;  // by seat
  int (*find_core_)();
  void (*equip_)();
  std::atomic<int> started_threads_ = 1;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;  // written by the thread that set has_failed_

  // The caller that sets in_use_ owns the members after it.
  alignas(128) std::atomic<bool> in_use_ = false;
  uint16_t last_job_ = 0;
  Clock::time_point next_start_;
};

}  // namespace dyad::detail::cpu
