#include "array/numbers.h"

#include <fmt/format.h>
#include <ops/extras.h>
#include <ops/promotion.h>

#include <cmath>
#include <cstring>

#include "engine/errors.h"
#include "engine/float_environment.h"

namespace dyad::detail {
namespace {

// Whether this integer or bool type holds the number exactly.
bool fits(const Number& number, DType type) {
  const bool is_signed = is_signed_integer(type);
  const Number::Int128 limit =
      type == DType::Bool ? 2 : Number::Int128{1} << (8 * size_of(type) - (is_signed ? 1 : 0));
  return number.type != DType::Float64 && number.integer < limit &&
         number.integer >= (is_signed ? -limit : 0);
}

std::string describe_misfit(const Number& number, DType type) {
  const std::string text = number.type != DType::Float64 && !number.is_huge()
                               ? fmt::format("{}", number.integer)
                               : fmt::format("{}", number.real);
  return fmt::format("{} does not fit in {}", text, name_of(type));
}

// Rounds the number once, to a float type.
template <DType kType>
Constant rounded_to(const Number& number) {
  Constant constant{0, kType};
  if (fits(number, DType::Int64)) {
    convert<kType, DType::Int64>(Scalar<int64_t>(static_cast<int64_t>(number.integer))).store(&constant.bits);
  } else if (fits(number, DType::UInt64)) {
    convert<kType, DType::UInt64>(Scalar<uint64_t>(static_cast<uint64_t>(number.integer)))
        .store(&constant.bits);
  } else {
    convert<kType, DType::Float64>(Scalar<double>(number.real)).store(&constant.bits);
  }
  return constant;
}

Constant rounded(const Number& number, DType type) {
  switch (type) {
    case DType::Float16: return rounded_to<DType::Float16>(number);
    case DType::BFloat16: return rounded_to<DType::BFloat16>(number);
    case DType::Float32: return rounded_to<DType::Float32>(number);
    default: return rounded_to<DType::Float64>(number);
  }
}

double widened(DType type, const void* element) {
  switch (type) {
    case DType::Float16:
      return ieee::bit_cast<double>(converted_bits<DType::Float16>(element, DType::Float64));
    case DType::BFloat16:
      return ieee::bit_cast<double>(converted_bits<DType::BFloat16>(element, DType::Float64));
    case DType::Float32: return Scalar<float>::load(element).value;
    default: return Scalar<double>::load(element).value;
  }
}

double value_of(const Constant& real) { return widened(real.type, &real.bits); }

// The number fits the type.
Constant integer_constant(const Number& number, DType type) {
  const uint64_t mask = ~uint64_t{0} >> (64 - 8 * size_of(type));
  return {static_cast<uint64_t>(number.integer) & mask, type};
}

// Rounding to the array's type makes an array that was set to 0.1 equal 0.1. A number that would become zero
// or infinite is out of that type's range, and is compared as it is.
Constant compared_with_floats(const Number& number, DType array) {
  const Constant near = rounded(number, array);
  const Constant exact = rounded(number, DType::Float64);
  const auto is_extreme = [](const Constant& real) {
    return value_of(real) == 0 || std::isinf(value_of(real));
  };
  return is_extreme(near) == is_extreme(exact) ? near : exact;
}

Constant float32_constant(const Number& number, DType nominal) {
  const Constant single = rounded(number, DType::Float32);
  if (!is_short_float(nominal)) return single;
  // A short float that holds the value gives the same bits, from a faster kernel.
  const Constant narrow = rounded(number, nominal);
  return value_of(narrow) == value_of(single) ? narrow : single;
}

Constant choose_constant(const Number& number, const NumberRole& role) {
  const Op& op = op_of(role.op);
  const auto [types, compute] = role.call;
  const DType nominal = role.operand == kX ? types.x : types.y;
  const DType z = types.z;
  if (op.arity == 3) {
    Constant choice{0, nominal};
    number.store(nominal, &choice.bits);
    return choice;
  }
  if (role.is_numpys && op.id == OpId::Pow && role.operand == kY && !is_float(compute) && number.integer < 0)
    refuse(op.id, "integers to a negative power would be truncated; write the exponent as a float",
           Error::Cause::Value);
  if (keeps_digits(op, types) && fits(number, number.type))
    return integer_constant(number, fits(number, nominal) ? nominal : number.type);
  if (op.family == Family::Bool && is_float(nominal)) return compared_with_floats(number, nominal);
  if (compute == DType::Float32) return float32_constant(number, nominal);
  if (is_float(compute) || is_float(nominal)) return rounded(number, DType::Float64);
  if (fits(number, nominal)) return integer_constant(number, nominal);
  if (op.family != Family::Bool) {
    if (!fits(number, z) && op.rule == Rule::Copy) refuse(describe_misfit(number, z), Error::Cause::Value);
    if (!fits(number, z))
      refuse(op.id, describe_misfit(number, size_of(z) > size_of(nominal) ? z : nominal),
             Error::Cause::Value);
    return integer_constant(number, z);
  }
  if (fits(number, number.type)) return integer_constant(number, number.type);
  // Twice a number past 64 bits is clear of every integer, even after rounding.
  return {ieee::bit_cast<uint64_t>(2 * number.real), DType::Float64};
}

// Gives the type that an operand counts as, beside the other.
DType nominal_type(const TypeOrNumber& operand, const TypeOrNumber& other) {
  const bool is_weak = operand.is_number() && (!other.is_number() || own_type(other) == DType::UInt64);
  return is_weak ? weak_type(own_type(operand), own_type(other)) : own_type(operand);
}

}  // namespace

double to_double(DType type, const void* element) {
  const DefaultFloatEnvironment environment;
  return settled(widened(type, element));
}

double to_double(long double value) {
  // x87 arithmetic has modes of its own, which only the C library's functions set.
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetenv(FE_DFL_ENV);
  const double result = settled(static_cast<double>(settled(value)));
  std::fesetenv(&saved);
  return result;
}

const int64_t* scalar_shape_info(DType type) {
  static constexpr int64_t kInfos[][4] = {
#define DYAD_ROW(id, T, name, bits) {0, bits, 1, 'c'},
      DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
  };
  return kInfos[static_cast<size_t>(type)];
}

Constant constant_beside(const Number& number, DType type) {
  if (type == DType::Float32) return settled(rounded_to<DType::Float32>(number));
  if (type == DType::Float64) return settled(rounded_to<DType::Float64>(number));
  if (is_float(type)) return settled(float32_constant(number, type));
  return is_integer(type) && fits(number, type) ? integer_constant(number, type) : Constant{0, DType::None};
}

CallTypes choose_types(const Op& op, const TypeOrNumber& x, const TypeOrNumber& y, DType z, bool has_extras) {
  Types types{nominal_type(x, y), nominal_type(y, x), z};
  if (z == DType::None) types.z = result_type(op, types.x, types.y);
  // A copy ignores x, so a float x must not round an integer on its way to an integer z.
  if (op.rule == Rule::Copy && is_float(types.x) && !is_float(types.z)) types.y = own_type(y);
  // Only an array wraps when it is converted. A plain integer must fit.
  if (op.rule == Rule::Copy && x.is_number() && y.is_number() && !is_float(own_type(y)) && is_integer(z))
    types.y = z;
  return {types, op.family == Family::Int ? types.x : compute_type(op.rule, types, has_extras)};
}

Constant constant_for(const Number& number, const NumberRole& role) {
  const DefaultFloatEnvironment environment;
  const Constant constant = choose_constant(number, role);
  // A short float helps a single op to a faster kernel, but a formula would only have to convert it.
  if (!role.is_in_formula || !is_short_float(constant.type)) return settled(constant);
  return settled(rounded_to<DType::Float32>(Number::of(value_of(constant))));
}

}  // namespace dyad::detail

void dyad::Number::store(DType element_type, void* element) const {
  using namespace detail;
  const DefaultFloatEnvironment environment;
  if (element_type >= DType::None) refuse("a number can be stored only as one of the thirteen element types");
  if (!is_float(element_type) && !fits(*this, element_type))
    refuse(describe_misfit(*this, element_type), Error::Cause::Value);
  const Constant constant =
      settled(is_float(element_type) ? rounded(*this, element_type) : integer_constant(*this, element_type));
  std::memcpy(element, &constant.bits, static_cast<size_t>(size_of(element_type)));
}

dyad::Number dyad::Number::of_integer(Int128 value) {
  if (value >= INT64_MIN && value <= INT64_MAX) return of(static_cast<int64_t>(value));
  if (value > 0 && value <= UINT64_MAX) return of(static_cast<uint64_t>(value));
  const detail::DefaultFloatEnvironment environment;
  return {value < 0 ? DType::Int64 : DType::UInt64, value,
          detail::settled(static_cast<double>(detail::settled(value)))};
}

double dyad::Number::as_extra() const {
  double extra = 0;
  store(DType::Float64, &extra);
  if (type != DType::Float64 && (is_huge() || static_cast<Int128>(extra) != integer)) {
    detail::refuse(fmt::format("the extra parameter {} would be rounded, since extra parameters are doubles",
                               is_huge() ? fmt::format("{}", real) : fmt::format("{}", integer)),
                   Error::Cause::Value);
  }
  return extra;
}
