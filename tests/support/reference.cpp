#include "support/reference.h"

#include <ops/extras.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <stdexcept>

#include "support/gamma_reference.h"

namespace dyad::test {
namespace {

using enum OpId;

template <class T>
using ExtrasOf = std::array<T, kMaxExtras>;

template <class T>
T size(T v) {
  return v < 0 ? -v : v;
}

template <class T>
bool condition(int mode, T v, T c, T eps) {
  const bool nan = std::isnan(static_cast<Value>(v));
  const bool infinite = std::isinf(static_cast<Value>(v));
  const std::array<bool, 16> modes{
      size(v - c) <= eps, size(v - c) > eps, (v < c), (v > c), v <= c, v >= c,       size(v) < c,
      size(v) > c,        infinite,          nan,     v == c,  v != c, size(v) >= c, size(v) <= c,
      !infinite && !nan,  infinite || nan};
  return modes.at(static_cast<size_t>(mode));
}

template <class T>
bool bool_op(OpId op, T x, T y, const ExtrasOf<T>& p) {
  switch (op) {
    case EqualTo: return x == y;
    case Not:
    case NotEqualTo: return x != y;
    case GreaterThan: return x > y;
    case GreaterThanOrEqual: return x >= y;
    case LessThan: return x < y;
    case LessThanOrEqual: return x <= y;
    case Epsilon: return size(x - y) <= std::max(p[0], static_cast<T>(1e-5));
    case MatchCondition: return condition(static_cast<int>(p[2]), x, y, p[1]);
    case And: return x != p[0] && y != p[0];
    case Or: return x != p[0] || y != p[0];
    case Xor: return (x != p[0]) != (y != p[0]);
    default: throw std::logic_error(std::string("no reference for ") + name_of(op));
  }
}

// The ops that read the same for floats and integers.
template <class T>
std::optional<T> common_op(OpId op, T x, T y, const ExtrasOf<T>& p) {
  const bool has_nan = std::isnan(static_cast<Value>(x)) || std::isnan(static_cast<Value>(y));
  switch (op) {
    case Add: return x + y;
    case Subtract: return x - y;
    case ReverseSubtract: return y - x;
    case CopyPws:
    case Copy2: return y;
    case ReplaceNans: return std::isnan(static_cast<Value>(x)) ? y : x;
    case AMaxPairwise: return has_nan ? x + y : size(x) > size(y) ? x : y;
    case AMinPairwise: return has_nan ? x + y : size(x) < size(y) ? x : y;
    case RELU: return x < y ? y : x;
    case RELU6: return (x < y ? y : x) < 6 ? (x < y ? y : x) : 6;
    case OpId::Step:
    case RELUDerivative: return x > y ? 1 : 0;
    case LeakyRELUDerivative: return x >= 0 ? 1 : y;
    case LstmClip: return x > y ? y : x < -y ? -y : x;
    case Negative: return -x;
    case CompareAndSet: return condition(static_cast<int>(p[3]), y, p[0], p[2]) ? y : x;
    case CompareAndReplace: return condition(static_cast<int>(p[3]), x, p[0], p[2]) ? y : x;
    default: return std::nullopt;
  }
}

// It wraps to 64 bits.
Int128 product(Int128 a, Int128 b) { return static_cast<uint64_t>(a) * static_cast<uint64_t>(b); }

Int128 integer_power(Int128 base, Int128 exponent) {
  if (exponent < 0) return size(base) == 1 ? integer_power(base, -exponent) : 0;
  if (exponent == 0) return 1;
  return product(integer_power(product(base, base), exponent / 2), exponent % 2 == 1 ? base : 1);
}

Int128 floor_quotient(Int128 x, Int128 y) { return x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0); }

Int128 nearest_remainder_of(Int128 x, Int128 y) {
  const Int128 q = floor_quotient(x, y);
  const Int128 under = x - q * y;
  const Int128 over = under - y;
  return size(under) < size(over) || (size(under) == size(over) && q % 2 == 0) ? under : over;
}

Int128 rotated_left(Int128 x, Int128 count, int width) {
  const Int128 bits = x & ((Int128{1} << width) - 1);
  const auto by = static_cast<int>((count % width + width) % width);
  return bits << by | bits >> (width - by);
}

std::optional<Int128> integer_op(OpId op, Int128 x, Int128 y, const ExtrasOf<Int128>& p, int width) {
  const bool in_width = y >= 0 && y < width;
  switch (op) {
    case Multiply: return product(x, y);
    case SquaredSubtract:
    case SquaredReverseSubtract: return product(x - y, x - y);
    case LeakyRELU: return x < 0 ? product(x, y) : x;
    case Abs: return size(x);
    case Floor:
    case Ceil:
    case Rint: return x;
    case Axpy: return product(p[0], x) + y;
    case MaxPairwise: return std::max(x, y);
    case MinPairwise: return std::min(x, y);
    case Divide:
    case IntDivide:
    case TruncateDiv:
    case SafeDivide:
    case DivideNoNan:
    case Xdivy: return y == 0 ? 0 : x / y;
    case ReverseDivide:
    case IntReverseDivide: return x == 0 ? 0 : y / x;
    case FMod:
    case TruncateMod:
    case Mod: return y == 0 ? 0 : x % y;
    case ReverseMod: return x == 0 ? 0 : y % x;
    case FloorDiv: return y == 0 ? 0 : floor_quotient(x, y);
    case FloorMod: return y == 0 ? 0 : x - floor_quotient(x, y) * y;
    case Remainder: return y == 0 ? 0 : nearest_remainder_of(x, y);
    case Pow:
    case IntPow: return integer_power(x, y);
    case ReversePow: return integer_power(y, x);
    case LogicalAnd:
    case IntAnd: return x & y;
    case LogicalOr:
    case IntOr: return x | y;
    case LogicalXor:
    case IntXor: return x ^ y;
    case LogicalNot: return x != 0 && y != 0 ? 0 : 1;
    case ShiftLeft: return in_width ? product(x, Int128{1} << y) : 0;
    case ShiftRight: return x >> (in_width ? y : 127);
    case CyclicShiftLeft: return rotated_left(x, y, width);
    case CyclicShiftRight: return rotated_left(x, -y, width);
    default: return common_op(op, x, y, p);
  }
}

template <class F>
F function_of(OpId op, F x) {
  switch (op) {
    case Negative: return -x;
    case Abs: return std::abs(x);
    case Floor: return std::floor(x);
    case Ceil: return std::ceil(x);
    case Rint: return std::rint(x);
    case Sqrt: return std::sqrt(x);
    case Exp: return std::exp(x);
    case Expm1: return std::expm1(x);
    case Log: return std::log(x);
    case Log1p: return std::log1p(x);
    case Tanh: return std::tanh(x);
    case Erf: return std::erf(x);
    case Erfc: return std::erfc(x);
    case Sin: return std::sin(x);
    case Cos: return std::cos(x);
    case Tan: return std::tan(x);
    case Asin: return std::asin(x);
    case Acos: return std::acos(x);
    case Atan: return std::atan(x);
    case Sinh: return std::sinh(x);
    case Cosh: return std::cosh(x);
    case Asinh: return std::asinh(x);
    case Acosh: return std::acosh(x);
    case Atanh: return std::atanh(x);
    case Exp2: return std::exp2(x);
    case Log2: return std::log2(x);
    case Log10: return std::log10(x);
    case Cbrt: return std::cbrt(x);
    case Sigmoid: return 1 / (1 + std::exp(-x));
    default: throw std::logic_error(std::string("no reference for ") + name_of(op));
  }
}

template <class F>
F floor_mod(F x, F y) {
  const F rest = std::fmod(x, y);
  return rest == 0 ? std::copysign(F{0}, y) : (rest < 0) != (y < 0) ? rest + y : rest;
}

template <class F>
std::optional<F> exact_float_op(OpId op, F x, F y, const ExtrasOf<F>& p) {
  const auto relative = [&] { return x == 0 && y == 0 ? 0 : std::abs(x - y) / (std::abs(x) + std::abs(y)); };
  const auto as_int64 = [](F v) { return static_cast<Int128>(from_real(v, DType::Int64)); };
  const auto x_is_lower = [&] { return x < y || (x == y && std::signbit(x)); };
  switch (op) {
    case Multiply: return x * y;
    case SquaredSubtract:
    case SquaredReverseSubtract: return (x - y) * (x - y);
    case LeakyRELU: return x < 0 ? x * y : x;
    case SXELogitsSmoother: return x * (1 - y) + F{0.5} * y;
    case Abs:
    case Floor:
    case Ceil:
    case Rint:
    case Sqrt: return function_of(op, x);
    case Axpy: return std::fma(p[0], x, y);
    case MaxPairwise: return std::isunordered(x, y) ? x + y : x_is_lower() ? y : x;
    case MinPairwise: return std::isunordered(x, y) ? x + y : x_is_lower() ? x : y;
    case Divide:
    case TrueDivide: return x / y;
    case ReverseDivide: return y / x;
    case TruncateDiv: return std::trunc(x / y);
    case SafeDivide:
    case DivideNoNan: return y == 0 ? 0 : x / y;
    case Xdivy: return x == 0 ? 0 : x / y;
    case FMod:
    case TruncateMod: return std::fmod(x, y);
    case ReverseMod: return std::fmod(y, x);
    case Mod:
    case FloorMod: return floor_mod(x, y);
    case Remainder: return static_cast<F>(std::remainder(Value{x}, Value{y}));
    case Ldexp:
      return std::isnan(y)
                 ? y
                 : static_cast<F>(std::ldexp(Value{x}, static_cast<int>(std::clamp<F>(y, -5000, 5000))));
    case RelativeError: return relative();
    case BinaryRelativeError: return relative() > p[0] ? 1 : 0;
    case BinaryMinimumAbsoluteRelativeError: return relative() > p[0] && !(std::abs(x - y) < p[1]) ? 1 : 0;
    case LogicalAnd:
    case LogicalOr:
    case LogicalXor:
    case LogicalNot: return static_cast<F>(*integer_op(op, as_int64(x), as_int64(y), {}, 64));
    default: return common_op(op, x, y, p);
  }
}

// Gives the true value of an inexact op and its bound. Wide has at least eleven bits more than F.
template <class F>
class Inexact {
 public:
  using Wide = std::conditional_t<std::is_same_v<F, float>, double, Value>;

  // Errors count in ULPs of this type.
  explicit Inexact(DType judged) : judged_(judged) {}

  [[nodiscard]] Expected evaluate(OpId op, Wide x, Wide y) const {
    switch (op) {
      case Pow: return power(x, y);
      case ReversePow: return power(y, x);
      case FloorDiv: return floor_divide(x, y);
      case Atan2: return y == 0 && !std::signbit(x) ? exactly(std::atan2(y, x)) : within(std::atan2(y, x), 2);
      case Xlogy: return x == 0 ? exactly(0) : within(x * Value{std::log(y)}, 4);
      case Xlog1py: return x == 0 ? exactly(0) : within(x * Value{std::log1p(y)}, 4);
      case PowDerivative: return power_derivative(x, y);
      case LogPoissonLoss: return sum_of({std::exp(y), -x * y}, 0, x, y);
      case LogPoissonLossFull:
        return sum_of(
            {std::exp(y), -x * y, x * std::log(x), -x, std::log(2 * std::numbers::pi_v<Wide> * x) / 2}, 1, x,
            y);
      case ELU: return x >= 0 ? exactly(x) : product_with(y, std::expm1(x));
      case ELUDerivative: return x >= 0 ? exactly(1) : product_with(y, std::exp(Value{x}));
      case LogX: return function_value(Value{std::log(x)} / std::log(y), 4);
      case Exp:
      case Log: return function_value(function_of(op, x), 1);
      case Erfc: return function_value(function_of(op, x), 4);
      case Expm1:
      case Log1p:
      case Tanh:
      case Sigmoid:
      case Erf:
      case Sin:
      case Cos:
      case Tan:
      case Asin:
      case Acos:
      case Atan:
      case Sinh:
      case Cosh:
      case Asinh:
      case Acosh:
      case Atanh:
      case Exp2:
      case Log2:
      case Log10:
      case Cbrt: return function_value(function_of(op, x), 2);
      case Hypot: return function_value(std::hypot(x, y), 2);
      case LogAddExp: return log_add_exp(x, y);
      case IGamma:
      case IGammac: return gamma(x, y, op == IGammac);
      default: throw std::logic_error(std::string("no reference for ") + name_of(op));
    }
  }

 private:
  static constexpr Expected kUnpromised{0, false, 1, kInf};

  // glibc's powl(-inf, -2^63) is infinite, where C asks for 0.
  static Value true_power(Wide x, Wide y) {
    return std::isinf(x) ? std::pow(static_cast<double>(x), static_cast<double>(y)) : std::pow(x, y);
  }
  static Expected exactly(Value value) { return {value, false}; }
  static bool leaves_range(Value v) {
    return std::isfinite(v) && v != 0 && !std::isnormal(static_cast<F>(v));
  }

  [[nodiscard]] Expected within(Value value, Value ulps) const {
    return {value, false, ulp_at(value, judged_), ulps};
  }

  // A zero must have the right sign.
  [[nodiscard]] Expected function_value(Value value, Value ulps) const {
    return value == 0 ? exactly(value) : within(value, ulps);
  }

  // The bound holds while the factor is normal, or is exact because its argument was tiny.
  [[nodiscard]] Expected product_with(Wide y, Value factor) const {
    const bool underflows = factor >= 0 && factor < std::numeric_limits<F>::min();
    return underflows ? kUnpromised : within(y * factor, 4);
  }

  [[nodiscard]] Expected power(Wide x, Wide y) const {
    const Value value = true_power(x, y);
    return from_real(value, judged_) == value ? exactly(value) : within(value, 1 - 0x1p-30L);
  }

  [[nodiscard]] Expected power_derivative(Wide x, Wide y) const {
    const Value inner = true_power(x, Wide{static_cast<F>(y) - 1});
    const bool lost = (inner == 0 || std::isinf(inner)) && std::isfinite(x) && x != 0 && std::isfinite(y);
    return lost || leaves_range(inner) ? kUnpromised : within(y * inner, 4);
  }

  [[nodiscard]] Expected log_add_exp(Wide x, Wide y) const {
    const Wide gap = x == y ? 0 : std::abs(x - y);
    const Value value = std::max(x, y) + std::log1p(std::exp(-gap));
    return {value, false, ulp_at(std::max(std::abs(value), Value{1}), judged_), 2};
  }

  [[nodiscard]] Expected floor_divide(Value x, Value y) const {
    if (y == 0) return exactly(x / y);
    const Value rest = std::fmod(x, y);
    const Value whole = std::rint((x - rest) / y) - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
    if (whole == 0) return exactly(std::copysign(Value{0}, x / y));
    return std::abs(whole) < std::ldexp(Value{1}, std::numeric_limits<F>::digits - 4) ? exactly(whole)
                                                                                      : within(whole, 2);
  }

  [[nodiscard]] Expected sum_of(std::initializer_list<Value> terms, Value least, Wide x, Wide y) const {
    Value sum = 0;
    Value total = least;
    for (const Value term : terms) {
      sum += term;
      total += std::abs(term);
    }
    if (std::isnan(x) || std::isnan(y)) return exactly(kNan);
    if (total > std::numeric_limits<F>::max() || std::isinf(y) || std::isinf(x) || leaves_range(x))
      return kUnpromised;
    return {sum, false, ulp_at(total, judged_), 4};
  }

  [[nodiscard]] Expected gamma(Value a, Value x, bool upper) const {
    if (!gamma_is_tractable(a, x)) return kUnpromised;
    const Value value = regularized_gamma(a, x, upper);
    if (judged_ != DType::Float64) return within(value, 4);
    return {value, false, (a <= 1000 ? 1e-11L : 1e-9L) * value + 1e-290L, 1};
  }

  DType judged_;
};

template <class T>
ExtrasOf<T> convert_extras(std::span<const double> extras, DType type) {
  ExtrasOf<T> p{};
  std::ranges::transform(extras, p.begin(),
                         [&](double extra) { return static_cast<T>(from_real(extra, type)); });
  return p;
}

template <class F>
Expected in_floats(const Op& row, DType z, Value x, Value y, std::span<const double> extras) {
  const auto a = static_cast<F>(x);
  const auto b = static_cast<F>(y);
  const auto p = convert_extras<F>(extras, kDType<F>);
  if (row.family == Family::Bool) return {static_cast<Value>(bool_op(row.id, a, b, p)), true};
  if (const auto value = exact_float_op(row.id, a, b, p)) return {*value, false};
  return Inexact<F>(is_float(z) ? z : kDType<F>).evaluate(row.id, a, b);
}

Expected bool_family(const Op& row, Types types, Value x, Value y, std::span<const double> extras) {
  const auto is_single = [](DType type) { return is_float(type) && type != DType::Float64; };
  if (is_single(types.x) && is_single(types.y)) return in_floats<float>(row, types.z, x, y, extras);
  if (is_float(types.x) || is_float(types.y)) return in_floats<double>(row, types.z, x, y, extras);
  const auto p = convert_extras<Int128>(extras, DType::Int64);
  return {static_cast<Value>(bool_op(row.id, static_cast<Int128>(x), static_cast<Int128>(y), p)), true};
}

// Two integers' sum, difference or remainder for a float z: it is exact, and then rounded by way of a double.
std::optional<Expected> exact_before_rounding(OpId op, Value x, Value y) {
  if (op == ReverseSubtract || op == ReverseMod)
    return exact_before_rounding(op == ReverseMod ? FMod : Subtract, y, x);
  const bool is_floored = op == FloorMod || op == Mod;
  const bool is_remainder = is_floored || op == FMod || op == TruncateMod || op == Remainder;
  if (!is_remainder && op != Add && op != Subtract) return std::nullopt;
  if (is_remainder && y == 0) return Expected{kNan, false};
  const Int128 exact =
      *integer_op(is_floored ? FloorMod : op, static_cast<Int128>(x), static_cast<Int128>(y), {}, 64);
  if (exact == 0 && is_remainder) return Expected{std::copysign(Value{0}, is_floored ? y : x), false};
  return Expected{static_cast<double>(exact), false};
}

}  // namespace

Expected expected(const Op& row, Types types, Value x, Value y, std::span<const double> extras) {
  const OpId op = row.id;
  if (row.family == Family::Bool) return bool_family(row, types, x, y, extras);
  if (op == CopyPws || op == Copy2) {
    types.x = types.y;
    x = y;
  }
  if (row.arity == 1) {
    types.y = types.x;
    y = x;
  }
  const auto has = [&](DType type) { return types.x == type || types.y == type || types.z == type; };
  const bool has_float_input = is_float(types.x) || is_float(types.y);
  if (is_float(types.z) && !has_float_input) {
    if (const auto exact = exact_before_rounding(op, x, y)) return *exact;
  }
  if (has(DType::Float64)) return in_floats<double>(row, types.z, x, y, extras);
  if (has(DType::Float32) || has(DType::Float16) || has(DType::BFloat16)) {
    const auto is_wide = [](DType type) { return is_integer(type) && size_of(type) >= 4; };
    const bool needs_double = is_float(types.z) != has_float_input && op != CopyPws && op != Copy2 &&
                              (is_wide(types.x) || is_wide(types.y));
    return needs_double ? in_floats<double>(row, types.z, x, y, extras)
                        : in_floats<float>(row, types.z, x, y, extras);
  }

  const bool is_unsigned = (types.x == DType::UInt64 || types.y == DType::UInt64) &&
                           !is_signed_integer(types.x) && !is_signed_integer(types.y);
  const DType compute = is_unsigned ? DType::UInt64 : DType::Int64;
  const auto value = integer_op(op, static_cast<Int128>(x), static_cast<Int128>(y),
                                convert_extras<Int128>(extras, compute), 8 * size_of(types.x));
  return value ? Expected{wrap(*value, compute), true} : in_floats<double>(row, types.z, x, y, extras);
}

float rounded_function(OpId op, float x) { return static_cast<float>(function_of<double>(op, x)); }

Value error_of(const Expected& wanted, Value z, DType z_type) {
  const Value nearest =
      wanted.is_integer ? from_integer(wanted.value, z_type) : from_real(wanted.value, z_type);
  const bool is_nearest = identical(z, nearest);
  if (wanted.unit == 0 || !std::isfinite(wanted.value) || std::isnan(z)) return is_nearest ? 0 : kInf;
  if (!is_float(z_type)) {
    const Value slack = wanted.unit * wanted.bound;
    if (z_type == DType::Bool) return is_nearest || std::abs(wanted.value) <= slack ? 0 : kInf;
    return from_real(wanted.value - slack, z_type) <= z && z <= from_real(wanted.value + slack, z_type)
               ? 0
               : kInf;
  }
  if (std::isinf(z) && is_nearest) return 0;
  // Otherwise an infinity counts as the next value after the largest.
  if (std::isinf(z)) z = std::copysign(std::ldexp(Value{1}, format_of(z_type).max_exponent + 1), z);
  return std::abs(z - wanted.value) / wanted.unit;
}

}  // namespace dyad::test
