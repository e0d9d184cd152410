// A fused call that has been checked and planned for given types and layouts, on either device.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "cpu/fused/runner.h"
#include "cuda/fused.h"

namespace dyad::detail {

// Any number of threads may use one. It keeps nothing of its request's.
class PreparedFormula {
 public:
  // Throws dyad::Error.
  explicit PreparedFormula(const FusedRequest& request);

  [[nodiscard]] const Prepared<FusedTask>& prepared() const { return *prepared_; }
  [[nodiscard]] const FusedTask& task() const { return prepared_->task; }

  // Each device's code is made when it is first needed.
  [[nodiscard]] const cpu::FusedRunner& on_cpu() const { return cpu_.get(*prepared_); }
  [[nodiscard]] const gpu::FusedRunner& on_gpu() const { return gpu_.get(*prepared_); }

 private:
  template <class Runner>
  class Lazy {
   public:
    const Runner& get(const Prepared<FusedTask>& prepared) {
      if (!is_made_.load(std::memory_order_acquire)) [[unlikely]] {
        const std::lock_guard lock(mutex_);
        if (!runner_) runner_.emplace(prepared);
        is_made_.store(true, std::memory_order_release);
      }
      return *runner_;
    }

   private:
    std::atomic<bool> is_made_ = false;
    std::mutex mutex_;
    std::optional<Runner> runner_;
  };

  std::unique_ptr<Prepared<FusedTask>> prepared_;
  std::vector<int64_t> extents_and_strides_;
  mutable Lazy<cpu::FusedRunner> cpu_;
  mutable Lazy<gpu::FusedRunner> gpu_;
};

}  // namespace dyad::detail

// This is the handle of dyad.h.
struct dyad_prepared : dyad::detail::PreparedFormula {
  using PreparedFormula::PreparedFormula;
};
