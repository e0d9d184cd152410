// The record behind a dyad::Formula: an expression over inputs and numbers, whose types are not chosen yet.
#pragma once

#include <dyad/dyad.h>

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "array/numbers.h"

namespace dyad::detail {

// A graph in the form that the engine takes. It points into the graph.
struct TypedSteps {
  // These are the engine's inputs. The caller's arrays keep their places, and are empty here.
  std::vector<std::optional<Constant>> inputs;
  std::vector<dyad_formula_step> steps;
  std::vector<int> results;
  std::vector<DType> result_types;
  DType truncated_to =
      DType::None;  // If some step gives floats to a type that holds none, this is that type.
};

// Each function throws dyad::Error. Values are numbered as they are added, after the inputs.
class Graph {
 public:
  struct Node {
    std::optional<OpId> op{};  // An input or a number has none.
    std::array<int, kMaxArity> operand{};
    DType type = DType::None;  // Without this, the step has the type that its operands promote to.
    std::vector<double> extras{};
    Number number{};

    [[nodiscard]] std::span<const int> operands() const {
      return {operand.data(), op ? op_of(*op).arity : 0U};
    }
  };

  explicit Graph(int input_count);

  int add_number(const Number& number);
  int add_step(OpId op, std::span<const int> operands, std::span<const double> extras, DType type);
  void require_value(int value) const;

  // Gives the steps that the results need. `outputs` has a type for each result, or None for its own.
  [[nodiscard]] TypedSteps typed_for(std::span<const int> results, std::span<const TypeOrNumber> arguments,
                                     std::span<const DType> outputs) const;

 private:
  size_t input_count_;
  std::vector<Node> nodes_;
};

}  // namespace dyad::detail
