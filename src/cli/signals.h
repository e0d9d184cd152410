// Lets a write clean up after itself when the command is told to stop.
#pragma once

#include <vector>

namespace dyad::cli {

// While this object lives, a signal such as SIGINT or SIGTERM is only noted. Its destructor then ends the
// process by that signal, so the caller sees the usual status. A signal that was ignored stays so.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  // Throws if a signal has come, so that the work unwinds.
  static void stop_if_signalled();

 private:
  std::vector<int> deferred_;
};

}  // namespace dyad::cli
