// The record behind a dyad::Formula: an expression over inputs and numbers, whose types are not chosen yet.
#pragma once

#include <dyad/dyad.h>

#include <optional>
#include <span>
#include <vector>

#include "array/numbers.h"

namespace dyad::detail {

// A graph in the form that the engine takes. It points into the graph.
struct TypedSteps {
  std::vector<Constant> constants;  // the inputs that follow the caller's
  std::vector<dyad_step> steps;
  DType result;
  bool drops_fractions;  // The last step gives floats, but the result holds none.
};

// Each function throws dyad::Error. Values are numbered as they are added, after the inputs.
class Graph {
 public:
  explicit Graph(int input_count);

  int add_number(const Number& number);
  // It has the type that its operands promote to.
  int add_step(OpId op, int x, int y, std::span<const double> extras);
  int add_cast(int value, DType type);

  // The steps that `result` needs, for inputs of these types. `z` overrides the last one's type, or
  // follows it if that step is a cast.
  [[nodiscard]] TypedSteps typed_for(int result, std::span<const DType> inputs, DType z = DType::None) const;

 private:
  struct Node {
    std::optional<OpId> op{};  // An input or a number has none.
    int x = 0, y = 0;
    DType cast_to = DType::None;
    std::vector<double> extras{};
    Number number{};
  };

  void require_value(int value) const;

  size_t input_count_;
  std::vector<Node> nodes_;
};

}  // namespace dyad::detail
