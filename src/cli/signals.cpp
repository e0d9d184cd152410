#include "signals.h"

#include <atomic>
#include <csignal>
#include <stdexcept>

namespace dyad::cli {
namespace {

// Any thread may run the handler.
std::atomic<int> noted_signal = 0;
static_assert(decltype(noted_signal)::is_always_lock_free);

}  // namespace

DeferredSignals::DeferredSignals() {
  struct sigaction note{};
  note.sa_handler = [](int number) { noted_signal = number; };
  note.sa_flags = SA_RESTART;
  // Job schedulers send the last four when a job's time is up.
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2}) {
    struct sigaction before{};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_DFL) continue;
    deferred_.push_back(number);
    sigaction(number, &note, nullptr);
  }
}

DeferredSignals::~DeferredSignals() {
  for (const int number : deferred_) static_cast<void>(std::signal(number, SIG_DFL));
  if (noted_signal != 0) static_cast<void>(std::raise(noted_signal));
}

void DeferredSignals::stop_if_signalled() {
  if (noted_signal != 0) throw std::runtime_error("interrupted");
}

}  // namespace dyad::cli
