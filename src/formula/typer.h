// Chooses the type of each step of a graph, for given inputs and outputs. Equal steps become one, arithmetic
// among numbers is done at once, and short formulas become their ops.
#pragma once

#include <algorithm>

#include "engine/fused_task.h"
#include "formula/formula_numbers.h"
#include "formula/graph.h"
#include "formula/value_shapes.h"

namespace dyad::detail {

// An input, a constant, or the result of a step.
struct TypedValue {
  enum class Kind : uint8_t { Input, Constant, Step };

  Kind kind;
  DType type;
  int index = 0;  // This says which input or constant it is.
  Step step{};    // A pass fills in the step's inputs, since it has its own numbering.
  // These are values, in the order that the kernel takes them.
  std::array<int, kMaxArity> operand{-1, -1, -1};
  int shape = 0;
  StepKind step_kind = StepKind::Op;
  int domain = -1;  // A reduction or a search has this one of the formula's domains.

  [[nodiscard]] bool reduces() const { return step_kind != StepKind::Op; }
  [[nodiscard]] std::span<const int> operands() const {
    return {operand.begin(), std::ranges::find(operand, -1)};
  }
};

struct TypedFormula {
  FormulaNumbers numbers;
  std::vector<TypedValue> values{};  // A step's operands come before it.
  std::vector<int> results{};        // Each is a step.
  std::vector<DType> result_types{};
  // Only a formula with reductions tells its values' shapes apart. In any other, they all have z's.
  bool has_shapes = false;
  ValueShapes shapes{};
  std::vector<Domain> domains{};
};

// `outputs` has a type for each result, or None for the result's own. `layouts` has the inputs', and then the
// outputs' unless those are new. Without it, only the types are right. Throws dyad::Error.
TypedFormula type_formula(const Graph& graph, std::span<const TypeOrNumber> inputs,
                          std::span<const DType> outputs, std::span<const ShapeRef> layouts = {});

// What a value of the graph has become: a value of the typed formula, or the slot of a number.
struct TypedTerm {
  TypeOrNumber what;
  int index = 0;
  bool may_truncate = false;  // It is an input or a copy, so writing it to an integer output is a conversion.
};

// Adds typed steps to a formula. Each function throws dyad::Error.
class Typer {
 public:
  Typer(TypedFormula& formula, Rules rules) : formula_(formula), rules_(rules) {}

  // `type` is None for the one that the operands promote to. A step on numbers alone is then a number too, so
  // that `1 - rate` widens no array.
  TypedTerm add_step(Function function, std::span<const TypedTerm> operands, std::span<const double> extras,
                     DType type);
  void add_output(const TypedTerm& term, DType type);

  // These four are for short formulas.
  TypedTerm apply(OpId op, std::initializer_list<TypedTerm> operands) {
    return add_op(op_of(op), true, operands, {}, DType::None);
  }
  TypedTerm cast(const TypedTerm& term, DType type) {
    return add_op(kOp<OpId::CopyPws>, false, std::array{term, term}, {}, type);
  }
  TypedTerm number(auto value) { return number_in(formula_.numbers.add_fixed(Number::of(value))); }
  void rely_on_whether_zero(const TypedTerm& number) { formula_.numbers.rely_on_whether_zero(number.index); }

  // These are for reductions.
  TypedTerm tree(OpId op, const Params& params, const TypedTerm& term, const Domain& domain, int shape);
  TypedTerm search(const TypedTerm& term, const TypedTerm& wanted, DType type, const Domain& domain,
                   int shape);
  // Gives the term converted, and broadcast to the shape.
  TypedTerm filled(const TypedTerm& term, DType type, int shape);
  [[nodiscard]] bool knows_shapes() const { return formula_.has_shapes; }
  [[nodiscard]] ValueShapes& shapes() { return formula_.shapes; }
  [[nodiscard]] int shape_of(const TypedTerm& term) const {
    return term.what.is_number() ? 0 : formula_.values[term.index].shape;
  }

  [[nodiscard]] TypedTerm number_in(int slot) const { return {{.number = formula_.numbers[slot]}, slot}; }

 private:
  TypedTerm add_op(const Op& op, bool is_numpys, std::span<const TypedTerm> operands,
                   std::span<const double> extras, DType type);
  TypedTerm add_choice(std::span<const TypedTerm> operands, DType type);
  TypedTerm converted(const TypedTerm& term, DType type);
  int value_of(const TypedTerm& term, const NumberRole& role);
  TypedTerm share(const Step& step, std::array<int, kMaxArity> values, std::span<const TypedTerm> operands);
  TypedTerm share(const TypedValue& value);
  int number_of(const Domain& domain);

  using StepKey = std::tuple<OpId, std::array<int, kMaxArity>, std::array<DType, 4>,
                             std::array<uint64_t, Params::kValues + 2>, int, StepKind, int>;

  TypedFormula& formula_;
  Rules rules_;
  std::vector<int> value_of_constant_;
  std::map<StepKey, int> value_of_step_;
};

}  // namespace dyad::detail
