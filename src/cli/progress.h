// Says what a long run is doing, on one line of a terminal.
#pragma once

#include <atomic>
#include <string>
#include <thread>

namespace dyad::cli {

// One stage of the run. Nothing shows until the command has run for a second, or if standard error is not a
// terminal. The line is cleared when the stage ends.
class Progress {
 public:
  explicit Progress(std::string stage);

  // Until this is called, the line counts seconds.
  void report(int64_t done, int64_t total) { percent_ = total > 0 ? done * 100 / total : 100; }

 private:
  void show_until(const std::stop_token& stop) const;

  std::string stage_;
  std::atomic<int64_t> percent_ = -1;
  std::jthread display_;
};

}  // namespace dyad::cli
