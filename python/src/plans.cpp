#include "plans.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <unordered_map>

namespace dyad::python {
namespace {

// A plan depends on a number only through the sample that stands for it.
Number sample_for(const Number& number, bool is_exponent) {
  if (number.type == DType::Bool) return Number::of(true);
  if (number.type == DType::Float64)
    return Number::of(is_exponent && (number.real == 2 || number.real == 0.5) ? number.real : 3.0);
  return Number::of(number.integer < 0 ? -3 : is_exponent && number.integer == 2 ? 2 : 3);
}

bool is_exponent(Function function, size_t operand) {
  static const Function pow = numpy_function("pow");
  return function == pow && operand == 1;
}

// Gives a byte that tells apart the operands that may get different plans.
uint64_t kind_of(const Value& value, bool is_exponent) {
  if (!value.is_number()) return static_cast<uint64_t>(value.type) + (value.shape.rank() > 0 ? 16 : 32);
  if (value.type == DType::Float64 && !is_exponent) return 255;
  const Number sample = sample_for(value.number, is_exponent);
  // The samples are -3 to 3, in halves.
  return 64 +
         16 * static_cast<uint64_t>(is_float(sample.type)        ? 2
                                    : sample.type == DType::Bool ? 1
                                                                 : 0) +
         static_cast<uint64_t>(6 + 2 * (static_cast<int>(sample.integer) + sample.real));
}

DType try_result_type(Function function, std::span<const TypeOrNumber> operands,
                      std::span<const double> extras, DType type) try {
  return result_type_of(function, operands, extras, type);
} catch (const Error&) {
  return DType::None;
}

Plan plan_as_dyad(Function function, std::span<const ValuePtr> operands, std::span<const double> extras,
                  DType type) {
  std::vector<TypeOrNumber> types;
  for (const ValuePtr& each : operands)
    types.push_back({each->is_number() ? DType::None : each->type, each->number});
  Plan plan{
      .function = function, .stated_type = type, .type = try_result_type(function, types, extras, type)};
  if (plan.type != DType::None) plan.arity = operands.size();
  return plan;
}

nb::object to_python(const Number& number) {
  if (number.type == DType::Float64) return nb::float_(number.real);
  if (number.type == DType::Bool) return nb::bool_(number.integer != 0);
  return nb::int_(static_cast<int64_t>(number.integer));
}

Plan plan_as_library(const Library& library, Function function, std::span<const ValuePtr> operands,
                     DType type) {
  nb::list kinds;
  std::vector<Number> samples;
  for (const ValuePtr& each : operands) {
    samples.push_back(sample_for(each->number, is_exponent(function, samples.size())));
    kinds.append(each->is_number() ? to_python(samples.back())
                                   : nb::make_tuple(name_of(each->type), each->shape.rank() > 0));
  }
  const nb::object answer = invoke(package().plan, library.plan, function.id(), kinds,
                                   type == DType::None ? nb::none() : nb::object(nb::str(name_of(type))));
  if (answer.is_none()) return {};
  const auto [id, codes, code] = nb::cast<std::tuple<int, std::vector<std::optional<int>>, int>>(answer);
  Plan plan{.function = Function::from_id(id), .arity = codes.size(), .type = static_cast<DType>(code)};
  std::vector<TypeOrNumber> types;
  for (size_t i = 0; i < plan.arity; ++i) {
    if (codes[i]) plan.operand_types[i] = static_cast<DType>(*codes[i]);
    const DType own = codes[i] ? plan.operand_types[i] : operands[i]->type;
    types.push_back(operands[i]->is_number()
                        ? TypeOrNumber{DType::None, number_as(own, samples[i]).value_or(samples[i])}
                        : TypeOrNumber{own});
  }
  // A copy and a choice compute nothing, so a stated type changes none of their values.
  if (plan.function == OpId::CopyPws ||
      (plan.function == numpy_function("where") && types[1].is_number() && types[2].is_number()))
    plan.stated_type = plan.type;
  return try_result_type(plan.function, types, {}, plan.stated_type) == plan.type ? plan : Plan{};
}

}  // namespace

Plan plan_for(const Library* library, Function function, std::span<const ValuePtr> operands,
              std::span<const double> extras, DType type) {
  uint64_t key =
      (library != nullptr ? library->index + 1 : 0) << 24 | function.id() << 8 | static_cast<int>(type);
  bool has_integer = false;
  for (size_t i = 0; i < 3; ++i) {
    key = key << 8 |
          (i < operands.size() ? kind_of(*operands[i], operands[i]->is_number() && is_exponent(function, i))
                               : 0);
    has_integer =
        has_integer || (i < operands.size() && operands[i]->is_number() && !is_float(operands[i]->type));
  }
  if (library == nullptr && !extras.empty()) return plan_as_dyad(function, operands, extras, type);

  // Looking here is quicker than the table's division.
  static constinit std::array<std::pair<uint64_t, Plan>, 256> recent{};
  auto* const known = &recent[key * 0x9e3779b97f4a7c15 >> 56];
  if (known->first != key) {
    static auto& plans = *new std::unordered_map<uint64_t, Plan>;
    if (!plans.contains(key)) {
      const Plan plan = library != nullptr ? plan_as_library(*library, function, operands, type)
                                           : plan_as_dyad(function, operands, extras, type);
      if (library == nullptr && plan.arity == 0) return plan;  // Another number may be right.
      plans.emplace(key, plan);
    }
    *known = {key, plans.at(key)};
  }
  // Whether Dyad takes an integer among integers depends on its value.
  if (library == nullptr && has_integer && !is_float(known->second.type))
    return plan_as_dyad(function, operands, extras, type);
  return known->second;
}

std::optional<Number> number_as(DType type, const Number& number) {
  if (type == DType::Float64 && number.type == DType::Float64) return number;
  if (is_float(type)) {
    // The libraries make a double of an integer first.
    const bool is_long = number.integer > INT64_MAX || number.integer < INT64_MIN;
    const double real = number.type == DType::Float64 || is_long
                            ? number.real
                            : static_cast<double>(static_cast<int64_t>(number.integer));
    if (type == DType::Float64) return Number::of(real);
    double rounded = static_cast<float>(real);
    if (type != DType::Float32) {
      uint64_t element = 0;
      Number::of(real).store(type, &element);
      rounded = detail::to_double(type, &element);
    }
    // Each function of a library has its own way with a number that is out of range.
    if ((rounded == 0) != (real == 0) || std::isinf(rounded) != std::isinf(real)) return std::nullopt;
    return Number::of(rounded);
  }
  if (number.type == DType::Float64) return std::nullopt;
  const int bits = type == DType::Bool ? 1 : 8 * size_of(type) - (is_signed_integer(type) ? 1 : 0);
  const Number::Int128 limit = Number::Int128{1} << bits;
  if (number.integer >= limit || number.integer < (is_signed_integer(type) ? -limit : 0)) return std::nullopt;
  return type == DType::Bool ? Number::of(number.integer != 0) : Number::of_integer(number.integer);
}

}  // namespace dyad::python
