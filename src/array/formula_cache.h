// Remembers how a formula was typed and prepared for its recent calls, so that a repeated call only binds
// pointers.
#pragma once

#include <dyad/any_calls.h>

#include "array/graph.h"
#include "array/prepared_formula.h"

namespace dyad::detail {

// Any number of threads may use one. Each function throws dyad::Error.
class FormulaCache {
 public:
  // These are the steps for one list of types and numbers.
  struct Typing {
    std::vector<TypeOrNumber> arguments;
    std::vector<DType> outputs;
    TypedSteps typed;
  };

  // A call that is ready for the engine. Its constants are in its typing.
  struct BoundCall {
    std::shared_ptr<const Typing> typing;
    std::shared_ptr<const PreparedFormula> formula;
    std::array<const void*, FusedTask::kMaxOperands> data;
  };

  FormulaCache(Graph graph, std::span<const int> results);

  [[nodiscard]] size_t output_count() const { return results_.size(); }

  // `outputs` has a type for each result, or None for its own.
  std::shared_ptr<const Typing> typing_for(AnyFused::Arguments arguments, std::span<const DType> outputs);
  BoundCall bind(std::shared_ptr<const Typing> typing, AnyFused::Arguments arguments,
                 AnyFused::Outputs outputs);

  // Throws if the formula cannot take arrays of these types.
  void check(std::span<const DType> types) const;

 private:
  struct Entry {
    std::shared_ptr<const Typing> typing;
    std::shared_ptr<const PreparedFormula> formula;
  };

  const Graph graph_;
  const std::vector<int> results_;
  std::mutex mutex_;
  std::shared_ptr<const Typing> latest_typing_;
  std::vector<Entry> entries_;  // The most recently used comes first.
};

}  // namespace dyad::detail
