#include "cpu/pool/pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "cpu/pool/cores.h"
#include "cpu/tuning.h"

namespace dyad::detail::cpu {
namespace {

constexpr int kCallerSeat = 0;

// Blocks signals while it lives. A new thread inherits the mask, so the host's signals never go to a worker.
// Faults stay unblocked, or they would end the process without running the host's handler.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }

 private:
  sigset_t saved_{};
};

}  // namespace

void Pool::run(int64_t parts, int threads, RunPart run) {
  for (int64_t next = 0; next < parts;) {
    const int count = static_cast<int>(std::min<int64_t>(parts - next, UINT16_MAX));
    const int seats = std::min({threads, count, kMaxThreads});
    if (seats <= 1 || is_in_use() || in_use_.exchange(true)) {
      run(next++);
      continue;
    }
    start_workers(seats);
    run_job(next, count, std::min(seats, started_threads()), run);
    next += count;

    std::exception_ptr failure;
    if (has_failed_) {
      failure = std::exchange(failure_, nullptr);
      has_failed_ = false;
    }
    in_use_.store(false, std::memory_order_release);
    if (failure) std::rethrow_exception(failure);
  }
}

int Pool::awake_threads(int wanted) const {
  const int most = std::min(wanted, started_threads());
  int awake = 1;
  while (awake < most && !sleepers_[awake].is_asleep()) ++awake;
  return awake;
}

void Pool::run_job(int64_t first_part, int parts, int threads, RunPart run) {
  const Slice job{.job = ++last_job_, .threads = static_cast<uint16_t>(threads), .first = 0, .end = 0};
  const int core = find_core_();
  for (int index = 0; index < threads; ++index) {
    Slice slice = job;
    slice.first = static_cast<uint16_t>(parts * index / threads);
    slice.end = static_cast<uint16_t>(parts * (index + 1) / threads);
    Seat& seat = seats_[index];
    seat.core_of_caller.store(core, std::memory_order_relaxed);
    seat.run = run;
    seat.first_part = first_part;
    seat.unfinished.store(slice.end - slice.first, std::memory_order_relaxed);
    seat.slice.store(slice, std::memory_order_release);
  }
  // One fence for all the seats lets their cache misses overlap.
  std::atomic_thread_fence(std::memory_order_seq_cst);

  // A wake-up costs the waker microseconds, so the caller wakes one worker, and that one wakes the rest.
  for (int index = 1; index < threads; ++index) {
    if (sleepers_[index].wake()) break;
  }
  take_part_in(job, kCallerSeat);

  const auto is_finished = [&] {
    int unfinished = 0;
    for (int index = 0; index < threads; ++index) unfinished += seats_[index].unfinished;
    return unfinished == 0;
  };
  // A straggler may have lost its core, and sleeping gives it this one.
  if (!spin_until(is_finished, kCallerSpin)) sleepers_[kCallerSeat].sleep_until(is_finished);
}

void Pool::start_workers(int threads) {
  if (started_threads() >= threads || Clock::now() < next_start_) return;
  const BlockedSignals blocked;
  while (started_threads() < threads && start_worker(started_threads())) ++started_threads_;
  if (started_threads() < threads) next_start_ = Clock::now() + kPauseAfterFailedStart;
}

bool Pool::start_worker(int index) {
  const auto main = [](void* argument) -> void* {
    Seat* const seat = static_cast<Seat*>(argument);
    pthread_setname_np(pthread_self(), "dyad-worker");
    seat->pool->serve(static_cast<int>(seat - seat->pool->seats_.data()));
    return nullptr;
  };
  seats_[index].pool = this;
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, main, &seats_[index]) != 0) return false;
  pthread_detach(thread);
  return true;
}

void Pool::serve(int index) {
  try {
    if (equip_ != nullptr) equip_();
  } catch (const std::exception&) {
    return;  // The other threads steal this seat's parts.
  }
  for (Slice job{};;) {
    job = wait_for_job(index, job.job);
    if (move_off_callers_core(index, job.threads)) return;
    take_part_in(job, index);
  }
}

// While another library's idle threads spin on the other cores, Linux leaves a worker on its caller's core,
// where it is of no use. But it starts a new thread on the least busy core that the mask allows, so such a
// worker hands its seat to one. Editing the mask would fight the operator, and some sandboxes kill a process
// for it.
bool Pool::move_off_callers_core(int index, int threads) {
  Seat& seat = seats_[index];
  const int core = find_core_();
  if (core < 0 || core != seat.core_of_caller.load(std::memory_order_relaxed) ||
      Clock::now() < seat.next_move)
    return false;
  seat.next_move = Clock::now() + kPauseBetweenMoves;
  return count_cores().of_caller >= threads && start_worker(index);
}

Pool::Slice Pool::wait_for_job(int index, uint16_t last_job) {
  Slice slice{};
  const auto has_job = [&] {
    slice = seats_[index].slice;
    // The serial number wraps, so a new job may bear the last one's.
    return slice.job != last_job || slice.first != slice.end;
  };
  const Clock::time_point bedtime = Clock::now() + kWorkerSpin;
  while (Clock::now() < bedtime) {
    if (spin_until(has_job, kSpinBetweenYields)) return slice;
    // The caller, or another library's pool, may be waiting for this core.
    sched_yield();
  }
  sleepers_[index].sleep_until(has_job);
  for (int other = 1; other < slice.threads; ++other) sleepers_[other].wake();
  return slice;
}

void Pool::take_part_in(Slice job, int index) {
  run_slice(seats_[index], job.job, End::Front);
  const auto has_next_job = [&] { return seats_[index].slice.load().job != job.job; };
  if (index != kCallerSeat && spin_until(has_next_job, kPatienceBeforeStealing)) return;
  for (int other = index + 1; other < job.threads; ++other) run_slice(seats_[other], job.job, End::Back);
  for (int other = 0; other < index; ++other) run_slice(seats_[other], job.job, End::Back);
}

void Pool::run_slice(Seat& seat, uint16_t job, End end) {
  int finished = 0;
  for (Slice slice = seat.slice; slice.job == job && slice.first != slice.end;) {
    Slice rest = slice;
    const int part = end == End::Front ? rest.first++ : --rest.end;
    if (!seat.slice.compare_exchange_weak(slice, rest)) continue;
    try {
      seat.run(seat.first_part + part);
    } catch (...) {
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    }
    ++finished;
    slice = seat.slice;
  }
  if (finished > 0 && seat.unfinished.fetch_sub(finished) == finished) sleepers_[kCallerSeat].wake();
}

}  // namespace dyad::detail::cpu
