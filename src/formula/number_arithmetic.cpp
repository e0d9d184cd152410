#include "formula/number_arithmetic.h"

#include <fmt/format.h>
#include <ops/promotion.h>

#include <cmath>
#include <optional>

#include "array/rules.h"
#include "cpu/execute.h"

namespace dyad::detail {
namespace {

using Integer = Number::Int128;

Number run_on_engine(const Op& op, const Number& x, const Number& y, std::span<const double> extras) {
  const CallTypes call = choose_types(op, {.number = x}, {.number = y}, DType::None, !extras.empty());
  require_sensible_types(op, call, extras);
  const Constant first = constant_for(x, {op.id, call, kX});
  const Constant second = constant_for(y, {op.id, call, kY});
  const DType type = call.types.z;
  uint64_t bits = 0;
  cpu::execute(op, request_of({&first.bits, scalar_shape_info(first.type), &second.bits,
                               scalar_shape_info(second.type), &bits, scalar_shape_info(type)},
                              {extras.data(), static_cast<int>(extras.size())}));
  if (type == DType::Float64) return Number::of(ieee::bit_cast<double>(bits));
  if (type == DType::Bool) return Number::of(bits != 0);
  return type == DType::UInt64 ? Number::of(bits) : Number::of(static_cast<int64_t>(bits));
}

Number as_float(const Number& number) {
  double real = 0;
  number.store(DType::Float64, &real);
  return Number::of(real);
}

std::optional<Integer> product(Integer x, Integer y) {
  Integer result = 0;
  return __builtin_mul_overflow(x, y, &result) ? std::nullopt : std::optional(result);
}

std::optional<Integer> power(Integer base, Integer exponent) {
  if (base >= -1 && base <= 1) return exponent == 0 ? 1 : exponent % 2 == 0 ? base * base : base;
  std::optional<Integer> result = 1;
  for (; result && exponent > 0; --exponent) result = product(*result, base);
  return result;
}

// Gives nothing if the result is too large. x and y are smaller than Number::kHuge, so a sum cannot overflow.
std::optional<Integer> integer_result(OpId op, Integer x, Integer y) {
  const bool divides = op == OpId::FloorDiv || op == OpId::FloorMod || op == OpId::FMod;
  if (divides && y == 0) refuse(op, "an integer is divided by zero", Error::Cause::Value);
  if ((op == OpId::ShiftLeft || op == OpId::ShiftRight) && y < 0)
    refuse(op, "the count is negative", Error::Cause::Value);
  const auto floored = [&] { return x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0); };
  switch (op) {
    case OpId::Add: return x + y;
    case OpId::Subtract: return x - y;
    case OpId::Multiply: return product(x, y);
    case OpId::FloorDiv: return floored();
    case OpId::FloorMod: return x - floored() * y;
    case OpId::FMod: return x % y;
    case OpId::Pow: return power(x, y);
    case OpId::Negative: return -x;
    case OpId::Abs: return x < 0 ? -x : x;
    case OpId::MaxPairwise: return std::max(x, y);
    case OpId::MinPairwise: return std::min(x, y);
    case OpId::LogicalAnd: return x & y;
    case OpId::LogicalOr: return x | y;
    case OpId::LogicalXor: return x ^ y;
    case OpId::ShiftLeft: return x == 0 ? 0 : y < 127 ? product(x, Integer{1} << y) : std::nullopt;
    case OpId::ShiftRight: return x >> std::min<Integer>(y, 127);
    default: DYAD_ASSERT(op == OpId::Floor || op == OpId::Ceil || op == OpId::Rint); return x;
  }
}

// Only the nearest float of a huge integer is known, so it may go only where its last digits do not matter.
Number compute_on_huge(const Op& op, const Number& x, const Number& y) {
  const bool sign_needs_last_digit = op.id == OpId::Pow && x.integer < 0 && y.is_huge();
  if ((op.id != OpId::Multiply && op.id != OpId::Pow && op.arity != 1) || sign_needs_last_digit) {
    refuse(op.id, "the exact result needs integers of over 126 bits; write a float, such as 1e40 for 10**40",
           Error::Cause::Value);
  }
  const double real = run_on_engine(op, as_float(x), as_float(y), {}).real;
  return std::abs(real) <= 1 ? Number::of(static_cast<int>(real)) : Number::huge(real);
}

Number compute_as_python(const Op& op, const Number& x, const Number& y) {
  if (op.id == OpId::Pow && y.integer < 0) return run_on_engine(op, as_float(x), as_float(y), {});
  if (x.is_huge() || y.is_huge()) return compute_on_huge(op, x, y);
  const bool is_connective = op.id == OpId::And || op.id == OpId::Or || op.id == OpId::Xor;
  if (is_connective) return run_on_engine(op, x, y, {});
  // The engine compares integers of up to 64 bits, so it gets only the sign of the difference.
  if (op.family == Family::Bool)
    return run_on_engine(op, Number::of(int{x.integer > y.integer}), Number::of(int{x.integer < y.integer}),
                         {});
  const std::optional<Integer> result = integer_result(op.id, x.integer, y.integer);
  if (!result) return compute_on_huge(op, x, y);
  const bool stays_bool = is_bitwise(op.id) && x.type == DType::Bool && y.type == DType::Bool;
  return stays_bool ? Number::of(*result != 0) : Number::of_integer(*result);
}

}  // namespace

Number compute_on_numbers(const Op& op, bool is_numpys, const Number& x, const Number& y,
                          std::span<const double> extras) {
  const DefaultFloatEnvironment environment;
  const auto is_past_floats = [](const Number& number) {
    return number.is_huge() && std::isinf(number.real);
  };
  if (op.id != OpId::Negative && (is_past_floats(x) || is_past_floats(y)))
    refuse(op.id, "an integer is too large even for a float64; write inf if you mean infinity",
           Error::Cause::Value);
  const bool are_integers = x.type != DType::Float64 && y.type != DType::Float64 && op.rule != Rule::Real;
  return settled(is_numpys && are_integers ? compute_as_python(op, x, y) : run_on_engine(op, x, y, extras));
}

}  // namespace dyad::detail
