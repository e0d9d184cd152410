#include "formula/plain_passes.h"

#include <algorithm>
#include <utility>

#include "engine/fused_task.h"

namespace dyad::detail {
namespace {

// Lists the steps that the targets need, each after its operands. Taking the deepest operand first keeps few
// values alive, even if the caller made a thousand terms before adding any.
std::vector<int> steps_in_order(const TypedFormula& formula, const std::vector<bool>& is_stored,
                                std::span<const int> targets) {
  const std::vector<TypedValue>& values = formula.values;
  std::vector<int> depth(values.size());  // It is 0 but for steps, and becomes 0 once a step is listed.
  const auto depth_of = [&](int value) { return value < 0 ? 0 : depth[value]; };
  for (size_t i = 0; i < values.size(); ++i) {
    if (!is_stored[i]) depth[i] = 1 + depth_of(std::ranges::max(values[i].operand, {}, depth_of));
  }
  std::vector<int> order;
  for (std::vector<int> waiting(targets.rbegin(), targets.rend()); !waiting.empty();) {
    const int step = waiting.back();
    if (const int deepest = std::ranges::max(values[step].operand, {}, depth_of);
        depth[step] > 0 && depth_of(deepest) > 0) {
      waiting.push_back(deepest);
      continue;
    }
    if (std::exchange(depth[step], 0) > 0) order.push_back(step);
    waiting.pop_back();
  }
  // A short formula keeps the order in which it was written.
  if (order.size() <= kMaxPassSteps) std::ranges::sort(order);
  return order;
}

// The work is a list of jobs: the steps in order, and then the write of each output.
class Cutter {
 public:
  Cutter(const TypedFormula& formula, std::vector<int> steps, std::span<const int> keeps,
         std::span<const int> outputs)
      : formula_(formula),
        steps_(std::move(steps)),
        outputs_(outputs),
        job_count_(static_cast<int>(steps_.size() + outputs.size())),
        made_by_(formula.values.size(), -1),
        last_use_(formula.values.size(), -1) {
    for (int job = 0; job < job_count_; ++job) {
      if (is_step(job)) made_by_[steps_[job]] = job;
      for (const int value : operands_of(job)) last_use_[value] = job;
    }
    for (const int value : keeps) last_use_[value] = job_count_;
  }

  [[nodiscard]] std::vector<PassOutline> cut() const {
    std::vector<PassOutline> passes;
    for (int start = 0; start < job_count_;) {
      const int stop = best_stop(start);
      PassOutline& pass = passes.emplace_back();
      while (start < stop) add_job(start++, pass);
    }
    return passes;
  }

 private:
  [[nodiscard]] bool is_step(int job) const { return job < std::ssize(steps_); }

  [[nodiscard]] std::span<const int> operands_of(int job) const {
    if (is_step(job)) return formula_.values[steps_[job]].operands();
    return {&formula_.results[outputs_[job - steps_.size()]], 1};
  }

  // Adds the next job to a pass.
  void add_job(int job, PassOutline& pass) const {
    const auto start = job - std::ssize(pass.steps) - std::ssize(pass.outputs);
    for (const int value : operands_of(job)) {
      if (made_by_[value] < start && std::ranges::count(pass.reads, value) == 0) pass.reads.push_back(value);
      if (last_use_[value] == job) std::erase(pass.keeps, value);
    }
    if (is_step(job)) {
      pass.steps.push_back(steps_[job]);
      pass.keeps.push_back(steps_[job]);
    } else {
      pass.outputs.push_back(outputs_[job - steps_.size()]);
    }
  }

  // Gives the end of the work if a pass can reach it, and otherwise the stop that moves the fewest arrays for
  // each job.
  [[nodiscard]] int best_stop(int start) const {
    PassOutline pass;
    int best = start + 1;
    double least_cost = kInfinity;
    for (int stop = start + 1; stop <= job_count_; ++stop) {
      add_job(stop - 1, pass);
      if (pass.reads.size() > kMaxPassInputs || pass.steps.size() > kMaxPassSteps ||
          pass.outputs.size() > kMaxPassOutputs)
        break;
      if (pass.keeps.size() + pass.outputs.size() > kMaxPassOutputs) continue;
      // A kept value is written, and then read.
      const double cost =
          stop == job_count_ ? 0 : static_cast<double>(1 + 2 * pass.keeps.size()) / (stop - start);
      if (cost <= least_cost) std::tie(best, least_cost) = std::pair(stop, cost);
    }
    return best;
  }

  const TypedFormula& formula_;
  std::vector<int> steps_;
  std::span<const int> outputs_;
  int job_count_;
  std::vector<int> made_by_, last_use_;  // These have a job for each value, or -1.
};

}  // namespace

std::vector<PassOutline> cut_plain_passes(const TypedFormula& formula, const std::vector<bool>& is_stored,
                                          std::span<const int> keeps, std::span<const int> outputs) {
  std::vector<int> targets(keeps.begin(), keeps.end());
  for (const int output : outputs) targets.push_back(formula.results[output]);
  std::vector<PassOutline> passes =
      Cutter(formula, steps_in_order(formula, is_stored, targets), keeps, outputs).cut();
  for (PassOutline& pass : passes) pass.shape = formula.values[targets.front()].shape;
  return passes;
}

}  // namespace dyad::detail
