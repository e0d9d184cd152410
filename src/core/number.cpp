#include <dyad/detail/number.h>
#include <dyad/detail/promotion.h>
#include <dyad/float16.h>
#include <fmt/format.h>

#include <cstring>

#include "core/errors.h"
#include "core/float_environment.h"
#include "core/op_lookup.h"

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
  const std::string text =
      fits(number, number.type) ? fmt::format("{}", number.integer) : fmt::format("{}", number.real);
  return fmt::format("{} does not fit in {}", text, name_of(type));
}

template <class T>
Constant constant_of(T value, DType type) {
  Constant constant{0, type};
  std::memcpy(&constant.storage, &value, sizeof value);
  return constant;
}

template <class Real>
Real rounded(const Number& number) {
  if (fits(number, DType::Int64)) return static_cast<Real>(static_cast<int64_t>(number.integer));
  if (fits(number, DType::UInt64)) return static_cast<Real>(static_cast<uint64_t>(number.integer));
  return static_cast<Real>(number.real);
}

// A short float that holds the value gives the same bits, from a faster kernel.
Constant float_constant(float value, DType nominal) {
  if (nominal == DType::Float16 && float16(value) == value) return constant_of(float16(value), nominal);
  if (nominal == DType::BFloat16 && bfloat16(value) == value) return constant_of(bfloat16(value), nominal);
  return constant_of(value, DType::Float32);
}

Constant integer_constant(const Number& number, DType type) {
  switch (size_of(type)) {
    case 1: return constant_of(static_cast<uint8_t>(number.integer), type);
    case 2: return constant_of(static_cast<uint16_t>(number.integer), type);
    case 4: return constant_of(static_cast<uint32_t>(number.integer), type);
    default: return constant_of(static_cast<uint64_t>(number.integer), type);
  }
}

Constant settle(const Number& number, DType nominal, Op op, DType compute) {
  if (compute == DType::Float32) return float_constant(rounded<float>(number), nominal);
  if (is_float(compute) || is_float(nominal)) return constant_of(rounded<double>(number), DType::Float64);
  if (fits(number, nominal)) return integer_constant(number, nominal);
  if (op.family != Family::Bool) refuse(op.id, describe_misfit(number, nominal));
  // Twice a number past 64 bits is clear of every integer, even after rounding.
  return fits(number, number.type) ? integer_constant(number, number.type)
                                   : constant_of(2 * number.real, DType::Float64);
}

DType own_type(const Side& side) { return side.is_number() ? side.number.type : side.type; }

// The type that an operand counts as, beside the other.
DType nominal_type(const Side& side, const Side& other) {
  const bool is_weak = side.is_number() && (!other.is_number() || own_type(other) == DType::UInt64);
  return is_weak ? weak_type(own_type(side), own_type(other)) : own_type(side);
}

}  // namespace

void require_fit(const Number& number, DType type) {
  if (!fits(number, type)) refuse(describe_misfit(number, type));
}

const int64_t* scalar_shape_info(DType type) {
  static constexpr int64_t kInfos[][4] = {
#define DYAD_ROW(id, T, name, bits) {0, bits, 1, 'c'},
      DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
  };
  return kInfos[static_cast<size_t>(type)];
}

Settled settle_types(OpId id, const Side& x, const Side& y, DType z, bool has_extras) {
  const DefaultFloatEnvironment environment;
  const Op op = row_of(id).op;
  Types types{nominal_type(x, y), nominal_type(y, x), z};
  if (z == DType::None) types.z = result_type(op, types.x, types.y);
  // A copy ignores x, so a float x must not round an integer on its way to an integer z.
  if (op.rule == Rule::Copy && is_float(types.x) && !is_float(types.z)) types.y = own_type(y);
  const DType compute = op.family == Family::Int ? types.x : compute_type(op.rule, types, has_extras);

  Settled settled{types.z, {}};
  if (x.is_number()) settled.constant[kX] = settle(x.number, types.x, op, compute);
  if (y.is_number()) settled.constant[kY] = settle(y.number, types.y, op, compute);
  return settled;
}

}  // namespace dyad::detail
