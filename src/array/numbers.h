// Chooses the types of a call whose operands may be plain numbers.
#pragma once

#include <dyad/any_array.h>
#include <ops/catalogue.h>

namespace dyad::detail {

// Gives the shape info of a rank-0 array. It is never freed.
const int64_t* scalar_shape_info(DType type);

// A number as the one element of an array.
struct Constant {
  uint64_t bits;
  DType type;

  [[nodiscard]] dyad_input input() const { return {&bits, scalar_shape_info(type)}; }
  bool operator==(const Constant&) const = default;
};

// One operand of an op: an array of this type, or else a number.
struct TypeOrNumber {
  DType type = DType::None;
  Number number{};

  static TypeOrNumber of(const ArrayOrNumber& operand) {
    return operand.array != nullptr ? TypeOrNumber{operand.array->type()}
                                    : TypeOrNumber{.number = operand.number};
  }

  [[nodiscard]] bool is_number() const { return type == DType::None; }
};

// Gives the constant that choose_types would, if the other operand and z have this type and the op computes
// in it. It is only good for that if it has this type too. The floating-point modes must be the default ones.
Constant constant_beside(const Number& number, DType type);

struct CallTypes {
  DType z;
  Constant constant[2];  // These are for the operands that are numbers.
  bool drops_fractions;  // The op gives floats, but z holds none.
};

// Chooses z's type if it is None, and the types in which the numbers go to the engine. Throws a dyad::Error
// for an integer that the arithmetic cannot hold.
CallTypes choose_types(const Op& op, const TypeOrNumber& x, const TypeOrNumber& y, DType z, bool has_extras);

}  // namespace dyad::detail
