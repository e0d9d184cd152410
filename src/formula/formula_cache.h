// Remembers prepared formulas by their structure and their operands' types and layouts, so that a repeated
// call only binds pointers and numbers. The process has one such cache, of bounded size, which a forked child
// can use.
#pragma once

#include <list>
#include <unordered_map>

#include "formula/prepared_formula.h"

namespace dyad::detail {

// A prepared formula, with the constants of one call.
struct FormulaForCall {
  std::shared_ptr<const PreparedFormula> formula;
  // This is empty if the call has the numbers that the formula was prepared with.
  std::vector<Constant> changed;

  [[nodiscard]] const Constant* constants() const {
    return changed.empty() ? formula->numbers().constants().data() : changed.data();
  }
};

// It keeps the formulas that were used most recently. One thread at a time may use it.
class FormulaCache {
 public:
  struct Key;

  explicit FormulaCache(size_t most_bytes = SIZE_MAX) : most_bytes_(most_bytes) {}

  // Returns null if there is none.
  std::shared_ptr<const PreparedFormula> find(const Key& key);
  // The formula replaces any that has the key. Gives those that it pushed out.
  std::vector<std::shared_ptr<const PreparedFormula>> keep(const Key& key,
                                                           std::shared_ptr<const PreparedFormula> formula);

 private:
  struct Entry {
    size_t hash;
    std::vector<int64_t> layouts;
    std::shared_ptr<const PreparedFormula> formula;
  };

  size_t most_bytes_, bytes_ = 0;
  std::list<Entry> entries_;  // The most recently used comes first.
  std::unordered_map<size_t, std::list<Entry>::iterator> by_hash_;
};

// Finds or prepares the formula for these operands, or throws a dyad::Error. A batch passes a cache of its
// own, since it may have more layouts than the process's cache keeps.
FormulaForCall prepare(const Graph& graph, const CallOperands& operands, FormulaCache* of_batch = nullptr);

}  // namespace dyad::detail
