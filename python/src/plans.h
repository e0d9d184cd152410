// Decides how a step is recorded, so that it has the type and the values that its library would give it.
#pragma once

#include "value.h"

namespace dyad::python {

struct Plan {
  Function function = OpId::CopyPws;
  size_t arity = 0;  // It is 0 if the library must do the step. Operands past it are dropped.
  // Each operand is first converted to this type, unless that is None.
  std::array<DType, 3> operand_types{DType::None, DType::None, DType::None};
  DType stated_type = DType::None;
  DType type = DType::None;
};

// Without a library, the function has Dyad's meaning. `type` is the one that the caller asks for, if any.
Plan plan_for(const Library* library, Function function, std::span<const ValuePtr> operands,
              std::span<const double> extras, DType type);

// Gives the number as an element of this type has it, or nothing if the type cannot hold it.
std::optional<Number> number_as(DType type, const Number& number);

}  // namespace dyad::python
