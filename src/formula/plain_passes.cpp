#include "formula/plain_passes.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "engine/fused_task.h"

namespace dyad::detail {
namespace {

// Lists the steps that the targets need, each after its operands. Taking the deepest operand first keeps few
// values alive, even if the caller made a thousand terms before adding any.
std::vector<int> steps_in_order(const TypedFormula& formula, const std::vector<bool>& is_stored,
                                std::span<const int> targets) {
  std::vector<int> order = steps_for(formula, is_stored, targets);
  if (order.size() <= kMaxPassSteps) return order;
  std::unordered_map<int, int> depth;  // It is 0 but for steps, and becomes 0 once a step is listed.
  const auto deepest_operand = [&](int step) {
    return std::ranges::max(formula.values[step].operands(), {}, [&](int value) { return depth[value]; });
  };
  for (const int step : order) depth[step] = 1 + depth[deepest_operand(step)];
  order.clear();
  for (std::vector<int> waiting(targets.rbegin(), targets.rend()); !waiting.empty();) {
    const int step = waiting.back();
    if (depth[step] > 0 && depth[deepest_operand(step)] > 0) {
      waiting.push_back(deepest_operand(step));
      continue;
    }
    if (std::exchange(depth[step], 0) > 0) order.push_back(step);
    waiting.pop_back();
  }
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
        job_count_(static_cast<int>(steps_.size() + outputs.size())) {
    for (int job = 0; job < job_count_; ++job) {
      if (is_step(job)) lives_[steps_[job]].made_by = job;
      for (const int value : operands_of(job)) lives_[value].last_use = job;
    }
    for (const int value : keeps) lives_[value].last_use = job_count_;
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
  // These are a value's jobs. No job makes a value that is in memory already.
  struct Life {
    int made_by = -1, last_use = -1;
  };

  [[nodiscard]] bool is_step(int job) const { return job < std::ssize(steps_); }

  [[nodiscard]] std::span<const int> operands_of(int job) const {
    if (is_step(job)) return formula_.values[steps_[job]].operands();
    return {&formula_.results[outputs_[job - steps_.size()]], 1};
  }

  // Adds the next job to a pass.
  void add_job(int job, PassOutline& pass) const {
    const auto start = job - std::ssize(pass.steps) - std::ssize(pass.outputs);
    for (const int value : operands_of(job)) {
      const auto [made_by, last_use] = lives_.at(value);
      if (made_by < start && std::ranges::count(pass.reads, value) == 0) pass.reads.push_back(value);
      if (last_use == job) std::erase(pass.keeps, value);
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
  std::unordered_map<int, Life> lives_;
};

}  // namespace

std::vector<int> steps_for(const TypedFormula& formula, const std::vector<bool>& is_stored,
                           std::span<const int> values) {
  std::vector<int> steps;
  // A step comes after its operands, so the last of the waiting values cannot come up again.
  for (std::set<int> waiting(values.begin(), values.end()); !waiting.empty();) {
    const int value = waiting.extract(std::prev(waiting.end())).value();
    if (is_stored[value]) continue;
    steps.push_back(value);
    for (const int operand : formula.values[value].operands()) waiting.insert(operand);
  }
  std::ranges::reverse(steps);
  return steps;
}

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
