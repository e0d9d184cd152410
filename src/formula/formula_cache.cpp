#include "formula/formula_cache.h"

#include <algorithm>

#include "engine/cache_mutex.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail {

struct FormulaCache::Key {
  const Graph& graph;
  std::vector<int64_t> layouts;
  size_t hash;

  Key(const Graph& formula, const CallOperands& operands) : graph(formula) {
    constexpr size_t kUsualWords = 8;
    layouts.reserve(1 + kUsualWords * (operands.inputs.size() + operands.outputs.size()));
    // The last two words of a shape info follow from the others.
    const auto add = [&](const int64_t* info) {
      layouts.insert(layouts.end(), info, info + word_count(info) - 2);
    };
    layouts.push_back(static_cast<int64_t>(operands.new_type));
    for (const ArrayOrNumber& input : operands.inputs) {
      if (input.array != nullptr) {
        add(input.array->shape_info());
      } else {
        layouts.push_back(-1 - static_cast<int64_t>(input.number.type));  // No rank is negative.
      }
    }
    for (const AnyArray* output : operands.outputs) add(output->shape_info());
    hash = graph.hash_of_structure() ^ hash_of<int64_t>(layouts);
  }
};

std::shared_ptr<const PreparedFormula> FormulaCache::find(const Key& key) {
  const auto found = by_hash_.find(key.hash);
  if (found == by_hash_.end()) return nullptr;
  const Entry& entry = *found->second;
  if (entry.layouts != key.layouts || !entry.formula->graph().has_structure_of(key.graph)) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return entry.formula;
}

std::vector<std::shared_ptr<const PreparedFormula>> FormulaCache::keep(
    const Key& key, std::shared_ptr<const PreparedFormula> formula) {
  std::vector<std::shared_ptr<const PreparedFormula>> dropped;
  const auto drop = [&](std::list<Entry>::iterator entry) {
    bytes_ -= dropped.emplace_back(entry->formula)->bytes();
    by_hash_.erase(entry->hash);
    entries_.erase(entry);
  };
  if (const auto same = by_hash_.find(key.hash); same != by_hash_.end()) drop(same->second);
  while (!entries_.empty() && bytes_ + formula->bytes() > most_bytes_) drop(std::prev(entries_.end()));
  std::list<Entry> added{{key.hash, key.layouts, std::move(formula)}};
  by_hash_.emplace(key.hash, added.begin());
  bytes_ += added.front().formula->bytes();
  entries_.splice(entries_.begin(), added);
  return dropped;
}

namespace {

// This is about two thousand passes. Most of a pass's memory is room for axes, which is never touched.
constexpr size_t kMostCachedBytes = 64 << 20;

// It is never freed, since a thread may call while the process exits. The caller holds the mutex.
FormulaCache& process_cache() {
  static constinit FormulaCache* cache = nullptr;
  if (cache == nullptr) cache = new FormulaCache(kMostCachedBytes);
  return *cache;
}

// Gives the formula with this call's constants, or no formula if the call's numbers need other steps.
FormulaForCall with_numbers(std::shared_ptr<const PreparedFormula> formula, const Graph& graph,
                            std::span<const ArrayOrNumber> inputs) {
  if (formula == nullptr) return {};
  const auto for_each_source = [&](auto visit) {
    for (const Number& number : graph.numbers()) visit(number);
    for (const ArrayOrNumber& input : inputs) {
      if (input.array == nullptr) visit(input.number);
    }
  };
  const Number* known = formula->numbers().sources().data();
  bool are_known = true;
  for_each_source([&](const Number& number) { are_known = are_identical(number, *known++) && are_known; });
  if (are_known) return {std::move(formula), {}};

  std::vector<Number> sources;
  sources.reserve(formula->numbers().sources().size());
  for_each_source([&](const Number& number) { sources.push_back(number); });
  auto constants = formula->numbers().constants_for(sources);
  return constants ? FormulaForCall{std::move(formula), std::move(*constants)} : FormulaForCall{};
}

}  // namespace

FormulaForCall prepare(const Graph& graph, const CallOperands& operands, FormulaCache* of_batch) {
  graph.require_input_count(operands.inputs.size());
  const FormulaCache::Key key(graph, operands);
  std::unique_lock lock(cache_mutex);
  auto known = process_cache().find(key);
  lock.unlock();
  if (known == nullptr && of_batch != nullptr) known = of_batch->find(key);
  if (FormulaForCall call = with_numbers(std::move(known), graph, operands.inputs); call.formula) return call;

  const auto formula = std::make_shared<const PreparedFormula>(graph, operands);
  if (of_batch != nullptr) of_batch->keep(key, formula);
  lock.lock();
  const auto dropped = process_cache().keep(key, formula);
  lock.unlock();  // Other threads need not wait while the dropped formulas are freed.
  return {formula, {}};
}

}  // namespace dyad::detail
