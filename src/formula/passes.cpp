// Reductions come first, each pass taking as much along as it can. What is left needs none.
#include "formula/passes.h"

#include <algorithm>
#include <numeric>

#include "formula/plain_passes.h"
#include "formula/reducing_pass.h"

namespace dyad::detail {
namespace {

// The search for more to put in a pass ends after so many misses, which keeps a long formula's cutting quick.
constexpr int kMostMisses = 16;

class Scheduler {
 public:
  Scheduler(const TypedFormula& formula, int64_t most_held_bytes)
      : formula_(formula), most_held_bytes_(most_held_bytes), unwritten_(formula.results.size()) {
    for (const TypedValue& value : formula.values) is_stored_.push_back(value.kind != TypedValue::Kind::Step);
    std::iota(unwritten_.begin(), unwritten_.end(), 0);
  }

  std::vector<PassOutline> cut() && {
    for (;;) {
      const std::vector<int> steps = steps_for(results_of(unwritten_));
      const auto first = std::ranges::find_if(steps, [&](int step) { return reduces(step); });
      if (first == steps.end()) break;
      add_reducing_pass(*first, steps);
    }
    write_the_rest();
    return std::move(passes_);
  }

 private:
  [[nodiscard]] bool reduces(int value) const { return formula_.values[value].reduces(); }
  [[nodiscard]] const std::vector<int64_t>& extents_of_value(int value) const {
    return formula_.shapes[formula_.values[value].shape].extents;
  }

  [[nodiscard]] std::vector<int> results_of(std::span<const int> outputs) const {
    std::vector<int> results;
    for (const int output : outputs) results.push_back(formula_.results[output]);
    return results;
  }

  // Lists, in order, the steps that must still be computed for these values.
  [[nodiscard]] std::vector<int> steps_for(std::span<const int> values) const {
    std::vector<bool> is_needed(is_stored_.size());
    for (const int value : values) is_needed[value] = true;
    std::vector<int> steps;
    for (auto value = static_cast<int>(is_needed.size()); value-- > 0;) {
      if (!is_needed[value] || is_stored_[value]) continue;
      steps.push_back(value);
      for (const int operand : formula_.values[value].operands()) is_needed[operand] = true;
    }
    std::ranges::reverse(steps);
    return steps;
  }

  [[nodiscard]] bool reads_an_input(std::span<const int> values) const {
    return std::ranges::any_of(steps_for(values), [&](int step) {
      return std::ranges::any_of(formula_.values[step].operands(), [&](int operand) {
        return formula_.values[operand].kind == TypedValue::Kind::Input;
      });
    });
  }

  void add_reducing_pass(int first, const std::vector<int>& steps) {
    ReducingPass pass(formula_, is_stored_, first, most_held_bytes_);
    // Its operand may have too many steps to share the pass.
    if (!pass.try_add(first)) return store(formula_.values[first].operands().first(1));
    int misses = 0;
    const auto follows_reduction = [&](int value) { return pass.follows_reduction(value); };
    for (auto step = steps.begin(); step != steps.end() && misses < kMostMisses; ++step) {
      if (reduces(*step)) {
        misses += pass.try_add(*step) ? 0 : 1;
      } else if (std::ranges::any_of(formula_.values[*step].operands(), follows_reduction)) {
        pass.try_add(*step);
      }
    }
    if (misses == 0 && try_with_outputs(pass, steps)) return;
    const std::vector<bool> is_wanted = wanted_after(pass, steps, unwritten_);
    const std::optional<PassOutline> outline = pass.outline(is_wanted, {}, false);
    add(outline ? *outline : pass.outline(is_wanted, {}, true).value());
  }

  // Adds the pass with the outputs that it can write, unless another output would then have to read an input.
  bool try_with_outputs(ReducingPass pass, const std::vector<int>& steps) {
    std::vector<int> written;
    std::vector<int> others;
    for (const int output : unwritten_) {
      const bool fits = written.size() < kMaxPassOutputs && !is_stored_[formula_.results[output]];
      (fits && pass.try_add(formula_.results[output], true) ? written : others).push_back(output);
    }
    const std::optional<PassOutline> outline =
        pass.outline(wanted_after(pass, steps, others), written, false);
    if (!outline) return false;
    for (const int value : outline->keeps) is_stored_[value] = true;
    const bool is_safe = !reads_an_input(results_of(others));
    for (const int value : outline->keeps) is_stored_[value] = false;
    if (is_safe) {
      add(*outline);
      unwritten_ = others;
    }
    return is_safe;
  }

  // Marks the values that these outputs take, or that the steps outside the pass read.
  [[nodiscard]] std::vector<bool> wanted_after(const ReducingPass& pass, const std::vector<int>& steps,
                                               std::span<const int> outputs) const {
    std::vector<bool> is_wanted(is_stored_.size());
    for (const int result : results_of(outputs)) is_wanted[result] = true;
    for (const int step : steps) {
      if (pass.has(step)) continue;
      for (const int operand : formula_.values[step].operands()) is_wanted[operand] = true;
    }
    return is_wanted;
  }

  void store(std::span<const int> values) {
    std::ranges::move(cut_plain_passes(formula_, is_stored_, values, {}), std::back_inserter(passes_));
    for (const int value : values) is_stored_[value] = true;
  }

  void add(const PassOutline& pass) {
    for (const int value : passes_.emplace_back(pass).keeps) is_stored_[value] = true;
  }

  // Only one shape of output can be written straight from the inputs. That is the largest, and the others
  // wait in temporary arrays.
  void write_the_rest() {
    std::map<std::vector<int64_t>, std::vector<int>> by_extents;
    for (const int output : unwritten_)
      by_extents[extents_of_value(formula_.results[output])].push_back(output);
    std::vector<std::vector<int>> from_inputs;
    std::vector<std::vector<int>> others;
    for (const auto& [extents, outputs] : by_extents)
      (reads_an_input(results_of(outputs)) ? from_inputs : others).push_back(outputs);
    std::ranges::sort(from_inputs, std::greater(), [&](const std::vector<int>& outputs) {
      const std::vector<int64_t>& extents = extents_of_value(formula_.results[outputs.front()]);
      return std::accumulate(extents.begin(), extents.end(), 1.0,
                             [](double size, int64_t extent) { return size * static_cast<double>(extent); });
    });
    for (size_t i = 1; i < from_inputs.size(); ++i) {
      std::vector<int> results = results_of(from_inputs[i]);
      std::erase_if(results, [&](int result) { return bool{is_stored_[result]}; });
      store(results);
    }
    for (const auto* list : {&from_inputs, &others}) {
      for (const std::vector<int>& outputs : *list)
        std::ranges::move(cut_plain_passes(formula_, is_stored_, {}, outputs), std::back_inserter(passes_));
    }
  }

  const TypedFormula& formula_;
  int64_t most_held_bytes_;
  std::vector<int> unwritten_;  // These are outputs.
  std::vector<bool> is_stored_;
  std::vector<PassOutline> passes_;
};

}  // namespace

std::vector<PassOutline> cut_into_passes(const TypedFormula& formula, int64_t most_held_bytes) {
  return Scheduler(formula, most_held_bytes).cut();
}

}  // namespace dyad::detail
