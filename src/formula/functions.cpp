// The one table of NumPy's names, which Python and the command share.
#include "formula/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/op_lookup.h"
#include "formula/short_formulas.h"

namespace dyad::detail {
namespace {

constexpr FunctionDefinition op_row(const char* name, OpId op, bool is_reversed = false) {
  return {name, op_of(op).arity, 0, true, nullptr, op, is_reversed};
}

constexpr FunctionDefinition formula_row(const char* name, int arity, ShortFormula formula,
                                         int extra_count = 0) {
  return {name, arity, extra_count, true, formula};
}

constexpr FunctionDefinition kNumPyRows[] = {
    op_row("add", OpId::Add),
    op_row("subtract", OpId::Subtract),
    op_row("multiply", OpId::Multiply),
    op_row("divide", OpId::TrueDivide),
    op_row("floor_divide", OpId::FloorDiv),
    op_row("remainder", OpId::FloorMod),
    op_row("fmod", OpId::FMod),
    op_row("pow", OpId::Pow),
    op_row("ldexp", OpId::Ldexp),
    op_row("atan2", OpId::Atan2, true),
    op_row("hypot", OpId::Hypot),
    op_row("logaddexp", OpId::LogAddExp),
    op_row("maximum", OpId::MaxPairwise),
    op_row("minimum", OpId::MinPairwise),
    op_row("equal", OpId::EqualTo),
    op_row("not_equal", OpId::NotEqualTo),
    op_row("less", OpId::LessThan),
    op_row("less_equal", OpId::LessThanOrEqual),
    op_row("greater", OpId::GreaterThan),
    op_row("greater_equal", OpId::GreaterThanOrEqual),
    op_row("logical_and", OpId::And),
    op_row("logical_or", OpId::Or),
    op_row("logical_xor", OpId::Xor),
    op_row("bitwise_and", OpId::LogicalAnd),
    op_row("bitwise_or", OpId::LogicalOr),
    op_row("bitwise_xor", OpId::LogicalXor),
    op_row("left_shift", OpId::ShiftLeft),
    op_row("right_shift", OpId::ShiftRight),
    op_row("negative", OpId::Negative),
    op_row("abs", OpId::Abs),
    op_row("floor", OpId::Floor),
    op_row("ceil", OpId::Ceil),
    op_row("rint", OpId::Rint),
    op_row("sqrt", OpId::Sqrt),
    op_row("exp", OpId::Exp),
    op_row("expm1", OpId::Expm1),
    op_row("log", OpId::Log),
    op_row("log1p", OpId::Log1p),
    op_row("tanh", OpId::Tanh),
    op_row("sigmoid", OpId::Sigmoid),
    op_row("erf", OpId::Erf),
    op_row("erfc", OpId::Erfc),
    op_row("sin", OpId::Sin),
    op_row("cos", OpId::Cos),
    op_row("tan", OpId::Tan),
    op_row("asin", OpId::Asin),
    op_row("acos", OpId::Acos),
    op_row("atan", OpId::Atan),
    op_row("sinh", OpId::Sinh),
    op_row("cosh", OpId::Cosh),
    op_row("asinh", OpId::Asinh),
    op_row("acosh", OpId::Acosh),
    op_row("atanh", OpId::Atanh),
    op_row("exp2", OpId::Exp2),
    op_row("log2", OpId::Log2),
    op_row("log10", OpId::Log10),
    op_row("cbrt", OpId::Cbrt),
    op_row("where", OpId::Where),
    formula_row("logical_not", 1, short_formulas::logical_not),
    formula_row("invert", 1, short_formulas::invert),
    formula_row("sign", 1, short_formulas::sign),
    formula_row("signbit", 1, short_formulas::signbit),
    formula_row("copysign", 2, short_formulas::copysign),
    formula_row("trunc", 1, short_formulas::trunc),
    formula_row("square", 1, short_formulas::square),
    formula_row("reciprocal", 1, short_formulas::reciprocal),
    formula_row("radians", 1, short_formulas::radians),
    formula_row("degrees", 1, short_formulas::degrees),
    formula_row("isnan", 1, short_formulas::isnan),
    formula_row("isinf", 1, short_formulas::isinf),
    formula_row("isfinite", 1, short_formulas::isfinite),
    formula_row("clip", 3, short_formulas::clip),
    formula_row("fmax", 2, short_formulas::fmax),
    formula_row("fmin", 2, short_formulas::fmin),
    formula_row("nan_to_num", 1, short_formulas::nan_to_num),
    formula_row("isclose", 2, short_formulas::isclose, 2),
    formula_row("round_half_away", 1, short_formulas::round_half_away),
};

// Each has another name of a function, and then the name in its row.
constexpr std::pair<const char*, std::string_view> kAliases[] = {
    {"absolute", "abs"},    {"arccos", "acos"},     {"arccosh", "acosh"},      {"arcsin", "asin"},
    {"arcsinh", "asinh"},   {"arctan", "atan"},     {"arctan2", "atan2"},      {"arctanh", "atanh"},
    {"mod", "remainder"},   {"power", "pow"},       {"true_divide", "divide"}, {"round", "rint"},
    {"deg2rad", "radians"}, {"rad2deg", "degrees"},
};

// A Function's id is its index here.
constexpr auto kDefinitions = [] {
  std::array<FunctionDefinition, kOpCount + std::size(kNumPyRows)> all{};
  for (const Op& op : kCatalogue)
    all[static_cast<size_t>(op.id)] = {name_of(op.id), op.arity, op.extras.count, false, nullptr, op.id};
  std::ranges::copy(kNumPyRows, all.begin() + kOpCount);
  return all;
}();

constexpr auto kReductions = [] {
  std::array<FunctionDefinition, kReductionCount> all{};
  for (int i = 0; i < kReductionCount; ++i)
    all[i] = {.name = name_of(static_cast<Reduction>(i)),
              .arity = 1,
              .extra_count = UINT8_MAX,
              .is_numpys = true,
              .is_reduction = true};
  return all;
}();

constexpr NumPyFunction listed(size_t index) {
  const bool is_alias = index >= std::size(kNumPyRows);
  const auto [name, own_name] =
      is_alias ? kAliases[index - std::size(kNumPyRows)]
               : std::pair<const char*, std::string_view>{kNumPyRows[index].name, kNumPyRows[index].name};
  const auto* const row = std::ranges::find(kNumPyRows, own_name, &FunctionDefinition::name);
  return {Function::from_id(kOpCount + static_cast<int>(row - kNumPyRows)), name, row->arity,
          row->extra_count};
}

constexpr auto kNumPyFunctions = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array{listed(kIndex)...};
}(std::make_index_sequence<std::size(kNumPyRows) + std::size(kAliases)>());

}  // namespace

const FunctionDefinition& definition_of(Function function) {
  if (const auto reduction = function.reduction()) return kReductions[static_cast<size_t>(*reduction)];
  if (static_cast<size_t>(function.id()) >= kDefinitions.size()) refuse("the op is in none of the tables");
  return kDefinitions[function.id()];
}

OpId op_in_same_order(Function function) noexcept {
  if (static_cast<size_t>(function.id()) >= kDefinitions.size()) return kCustomOpId;
  const FunctionDefinition& definition = kDefinitions[function.id()];
  return definition.formula != nullptr || definition.is_reversed ? kCustomOpId : definition.op;
}

void require_counts(const FunctionDefinition& function, size_t operand_count, size_t extra_count) {
  const auto refuse_count = [&](int wanted, const char* noun, size_t count) {
    refuse(fmt::format("{}: takes {}, but got {}", function.name, counted(wanted, noun), count));
  };
  if (std::cmp_not_equal(operand_count, function.arity))
    refuse_count(function.arity, "operand", operand_count);
  if (function.is_reduction && std::cmp_greater(extra_count, function.extra_count))
    refuse(fmt::format("{}: more axes are listed than an array can have", function.name),
           Error::Cause::Shape);
  if (std::cmp_greater(extra_count, function.extra_count))
    refuse_count(function.extra_count, "extra parameter", extra_count);
}

}  // namespace dyad::detail

std::span<const dyad::NumPyFunction> dyad::numpy_functions() { return detail::kNumPyFunctions; }

dyad::Function dyad::numpy_function(std::string_view name) {
  const auto* const found = std::ranges::find(detail::kNumPyFunctions, name, &NumPyFunction::name);
  if (found == detail::kNumPyFunctions.end())
    detail::refuse(fmt::format("there is no function named {}", name));
  return found->function;
}
