// An expression over inputs and numbers, as the C++ and Java builders record it.
#pragma once

#include <dyad/detail/number.h>
#include <dyad/dyad.h>

#include <span>
#include <vector>

namespace dyad::detail {

// A formula in the form that dyad_exec_fused takes. It points into the formula and itself.
struct BoundFormula {
  std::vector<Constant> constants;  // the inputs that follow the caller's
  std::vector<dyad_step> steps;
  DType result;
};

// Each function throws dyad::Error. Values are numbered as they are added, after the inputs.
class DYAD_EXPORT Formula {
 public:
  explicit Formula(int input_count);

  int add_number(const Number& number);
  // It has the type that its operands promote to.
  int add_step(OpId op, int x, int y, std::span<const double> extras);
  int add_cast(int value, DType type);

  // The steps that `result` needs, for inputs of these types. `z` overrides the last one's type, or
  // follows it if that step is a cast.
  [[nodiscard]] BoundFormula bind(int result, std::span<const DType> inputs, DType z = DType::None) const;

 private:
  struct Node {
    OpId op = OpId::Custom;  // for an input or a number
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
