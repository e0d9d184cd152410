// Lets tests see that threads run, without timing them.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace dyad::test {

// Whether the condition comes to hold. The deadline only turns a hang into a failure.
template <class Condition>
bool eventually(Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

// It succeeds only if that many threads attend at once.
class Meeting {
 public:
  explicit Meeting(int threads) : missing_(threads) {}

  bool attend() {
    --missing_;
    return eventually([&] { return missing_ <= 0; });
  }

 private:
  std::atomic<int> missing_;
};

// The first line of one of the files that Linux keeps for a thread of this process.
inline std::string read_thread_file(pid_t thread, const std::string& name) {
  std::string line;
  std::getline(std::ifstream("/proc/self/task/" + std::to_string(thread) + "/" + name), line);
  return line;
}

inline bool is_asleep(pid_t thread) {
  return read_thread_file(thread, "stat").find(") S ") != std::string::npos;
}

inline ptrdiff_t count_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// The workers of every pool in this process.
inline std::vector<pid_t> find_workers() {
  std::vector<pid_t> workers;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    const pid_t thread = std::stoi(entry.path().filename());
    if (read_thread_file(thread, "comm") == "dyad-worker") workers.push_back(thread);
  }
  return workers;
}

inline bool are_workers_asleep() {
  const std::vector<pid_t> workers = find_workers();
  return !workers.empty() && std::ranges::all_of(workers, is_asleep);
}

}  // namespace dyad::test
