// Chooses the types of a call whose operands may be plain numbers.
#pragma once

#include <dyad/any_array.h>
#include <dyad/function.h>

#include "engine/errors.h"

namespace dyad::detail {

// Gives the shape info of a rank-0 array. It is never freed.
const int64_t* scalar_shape_info(DType type);

// A number as the one element of an array.
struct Constant {
  uint64_t bits;
  DType type;

  bool operator==(const Constant&) const = default;
};

inline TypeOrNumber type_or_number(const ArrayOrNumber& operand) {
  return operand.array != nullptr ? TypeOrNumber{operand.array->type()}
                                  : TypeOrNumber{.number = operand.number};
}

inline DType own_type(const TypeOrNumber& operand) {
  return operand.is_number() ? operand.number.type : operand.type;
}

// Gives the constant that constant_for would, if the other operand and z have this type and the op computes
// in it. It is only good for that if it has this type too. The floating-point modes must be the default ones.
Constant constant_beside(const Number& number, DType type);

struct CallTypes {
  Types types;  // A number has the type that it counts as, beside the other operand.
  DType compute;
};

// Chooses z's type too, if it is None. Only a number's kind matters, and never its value.
CallTypes choose_types(const Op& op, const TypeOrNumber& x, const TypeOrNumber& y, DType z, bool has_extras);

// How a call uses a number.
struct NumberRole {
  OpId op;
  CallTypes call;
  int operand = kX;
  bool is_numpys = false;  // NumPy refuses a negative exponent for an integer array.
  bool is_in_formula = false;
};

// Throws a dyad::Error for an integer that the arithmetic cannot hold.
Constant constant_for(const Number& number, const NumberRole& role);

}  // namespace dyad::detail
