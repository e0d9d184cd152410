// The passes with reductions come first, and each takes as many other steps as it can. Plain passes then
// write the outputs that are left.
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
      : formula_(formula),
        most_held_bytes_(most_held_bytes),
        unwritten_(formula.results.size()),
        reads_left_(formula.values.size()) {
    for (const TypedValue& value : formula.values) is_stored_.push_back(value.kind != TypedValue::Kind::Step);
    std::iota(unwritten_.begin(), unwritten_.end(), 0);
    for (const int result : formula.results) ++reads_left_[result];
    for (const int step : steps_for(formula, is_stored_, formula.results)) {
      for (const int operand : operands_of(step)) ++reads_left_[operand];
    }
  }

  std::vector<PassOutline> cut() && {
    for (int value = 0; value < std::ssize(formula_.values); ++value) {
      while (is_due(value) && reduces(value)) add_reducing_pass(value);
    }
    write_the_rest();
    return std::move(passes_);
  }

 private:
  // Whether some pass must still compute the value.
  [[nodiscard]] bool is_due(int value) const { return reads_left_[value] > 0 && !is_stored_[value]; }
  [[nodiscard]] std::span<const int> operands_of(int value) const {
    return formula_.values[value].operands();
  }
  [[nodiscard]] bool reduces(int value) const { return formula_.values[value].reduces(); }
  [[nodiscard]] const std::vector<int64_t>& extents_of_value(int value) const {
    return formula_.shapes[formula_.values[value].shape].extents;
  }

  [[nodiscard]] std::vector<int> results_of(std::span<const int> outputs) const {
    std::vector<int> results;
    for (const int output : outputs) results.push_back(formula_.results[output]);
    return results;
  }

  [[nodiscard]] bool reads_an_input(std::span<const int> values) const {
    return std::ranges::any_of(steps_for(formula_, is_stored_, values), [&](int step) {
      return std::ranges::any_of(operands_of(step), [&](int operand) {
        return formula_.values[operand].kind == TypedValue::Kind::Input;
      });
    });
  }

  // `first` is the earliest reduction that is due.
  void add_reducing_pass(int first) {
    ReducingPass pass(formula_, is_stored_, first, most_held_bytes_);
    // Its operand may have too many steps to share the pass.
    if (!pass.try_add(first)) return store(operands_of(first).first(1));
    int misses = 0;
    const auto follows_reduction = [&](int value) { return pass.follows_reduction(value); };
    for (int step = first + 1; step < std::ssize(formula_.values) && misses < kMostMisses; ++step) {
      if (!is_due(step)) continue;
      if (reduces(step)) {
        misses += pass.try_add(step) ? 0 : 1;
      } else if (std::ranges::any_of(operands_of(step), follows_reduction)) {
        pass.try_add(step);
      }
    }
    if (misses == 0 && try_with_outputs(pass)) return;
    const std::optional<PassOutline> outline = pass.outline(reads_left_, {}, false);
    add(outline ? *outline : pass.outline(reads_left_, {}, true).value());
  }

  // Adds the pass with the outputs that it can write, unless another output would then have to read an input.
  bool try_with_outputs(ReducingPass pass) {
    std::vector<int> written;
    std::vector<int> others;
    for (const int output : unwritten_) {
      const bool fits = written.size() < kMaxPassOutputs && !is_stored_[formula_.results[output]];
      (fits && pass.try_add(formula_.results[output], true) ? written : others).push_back(output);
    }
    const std::optional<PassOutline> outline = pass.outline(reads_left_, written, false);
    if (!outline) return false;
    for (const int value : outline->keeps) is_stored_[value] = true;
    const bool is_safe = !reads_an_input(results_of(others));
    for (const int value : outline->keeps) is_stored_[value] = false;
    if (is_safe) {
      add(*outline);
      count_as_read(results_of(written));
      unwritten_ = others;
    }
    return is_safe;
  }

  // Adds passes that leave these values, which have one shape, in temporary arrays.
  void store(std::span<const int> values) {
    for (const int step : steps_for(formula_, is_stored_, values)) {
      if (extents_of_value(step) != extents_of_value(values.front())) continue;
      // These passes keep a smaller value only in broadcast form, which later passes cannot use. So each of
      // those would compute it again.
      for (const int operand : operands_of(step)) {
        if (extents_of_value(operand) != extents_of_value(step) &&
            steps_for(formula_, is_stored_, {&operand, 1}).size() > kMaxPassSteps)
          store({&operand, 1});
      }
    }
    for (const PassOutline& pass : cut_plain_passes(formula_, is_stored_, values, {})) add(pass);
  }

  void add(const PassOutline& pass) {
    for (const int value : passes_.emplace_back(pass).keeps) {
      const bool is_broadcast =
          pass.domain < 0 && extents_of_value(value) != formula_.shapes[pass.shape].extents;
      if (is_broadcast || !is_due(value)) continue;
      is_stored_[value] = true;
      count_as_read({operands_of(value).begin(), operands_of(value).end()});
    }
  }

  // A step that has no reads left will not read its own operands either.
  void count_as_read(std::vector<int> values) {
    while (!values.empty()) {
      const int value = values.back();
      values.pop_back();
      if (--reads_left_[value] == 0 && !is_stored_[value])
        std::ranges::copy(operands_of(value), std::back_inserter(values));
    }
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
  // This counts each value's reads by unwritten outputs and by steps that are due.
  std::vector<int> reads_left_;
  std::vector<bool> is_stored_;
  std::vector<PassOutline> passes_;
};

}  // namespace

std::vector<PassOutline> cut_into_passes(const TypedFormula& formula, int64_t most_held_bytes) {
  return Scheduler(formula, most_held_bytes).cut();
}

}  // namespace dyad::detail
