#include "progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <condition_variable>

namespace dyad::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

const Clock::time_point command_start = Clock::now();

void replace_line(const std::string& text) {
  static_cast<void>(std::fprintf(stderr, "\r%s\033[K", text.c_str()));
}

}  // namespace

Progress::Progress(std::string stage) : stage_(std::move(stage)) {
  if (isatty(STDERR_FILENO) == 1)
    display_ = std::jthread([this](const std::stop_token& stop) { show_until(stop); });
}

void Progress::show_until(const std::stop_token& stop) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  const Clock::time_point start = Clock::now();
  bool has_shown = false;
  while (!timer.wait_for(lock, stop, 200ms, [&] { return stop.stop_requested(); })) {
    if (Clock::now() - command_start < 1s) continue;
    const int64_t percent = percent_;
    replace_line(percent >= 0 ? fmt::format("{}: {}%", stage_, percent)
                              : fmt::format("{}: {} s", stage_, (Clock::now() - start) / 1s));
    has_shown = true;
  }
  if (has_shown) replace_line("");
}

}  // namespace dyad::cli
