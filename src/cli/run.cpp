#include "run.h"

#include <dyad/any_calls.h>
#include <fmt/format.h>

#include "extras.h"
#include "formula_text.h"
#include "hints.h"
#include "names.h"
#include "output.h"
#include "progress.h"
#include "text.h"
#include "unicode.h"

namespace dyad::cli {
namespace {

ArrayOrNumber argument_of(const Operand& operand) {
  return std::visit([](const auto& held) { return ArrayOrNumber(held); }, operand);
}

DType type_of(const Operand& operand) {
  return operand.index() == 0 ? std::get<Number>(operand).type : std::get<AnyArray>(operand).type();
}

Operand moved_to(Device device, const Operand& operand) {
  const auto* array = std::get_if<AnyArray>(&operand);
  if (array == nullptr || !device.is_gpu()) return operand;
  // A copy is in C order, so copying the transpose keeps a Fortran order.
  return array->is_contiguous() ? array->copy(array->type(), device)
                                : array->transposed().copy(array->type(), device).transposed();
}

// Calls compute(the operands as arguments on this device).
template <class Compute>
AnyArray compute_on(const std::vector<Operand>& operands, Device device, const std::string& name,
                    Compute compute) {
  const Progress progress("computing " + name);
  std::vector<Operand> moved;
  moved.reserve(operands.size());
  std::vector<ArrayOrNumber> arguments;
  arguments.reserve(operands.size());
  for (const Operand& operand : operands)
    arguments.push_back(argument_of(moved.emplace_back(moved_to(device, operand))));
  return compute(arguments);
}

void deliver(const AnyArray& z, const RunOptions& options) {
  if (!options.output) return fmt::print("{}\n", z.to_string());
  write_output(*options.output, z);
}

// Returns the integer type that the extras are converted to, or None if the op computes in floats.
DType exact_type(Family family, const Operand& first, const Operand& second, DType z) {
  const DType x = type_of(first);
  const DType y = type_of(second);
  if (is_float(x) || is_float(y) || (z != DType::None && is_float(z))) return DType::None;
  // A number beside a uint64 counts as one.
  const auto is_signed = [](const Operand& operand) {
    return operand.index() != 0 && is_signed_integer(type_of(operand));
  };
  const bool has_no_sign =
      (x == DType::UInt64 || y == DType::UInt64) && !is_signed(first) && !is_signed(second);
  return family != Family::Bool && has_no_sign ? DType::UInt64 : DType::Int64;
}

// Gives the name before the = of a binding.
std::string_view name_in(std::string_view binding) {
  const size_t equals = binding.find('=');
  const std::string_view name = trimmed(binding.substr(0, equals));
  if (equals == std::string::npos || name.empty()) {
    throw std::runtime_error(fmt::format(
        "'{}' is not NAME=FILE or NAME=NUMBER; quote the whole formula, and put no spaces around =",
        printable(binding)));
  }
  if (leading_name(name) != name) {
    throw std::runtime_error(fmt::format(
        "'{}' cannot be a name because of '{}'; a name is a letter or _, and then letters, digits or _",
        printable(name), printable(first_character(name.substr(leading_name(name).size())))));
  }
  return name;
}

}  // namespace

void run(const std::vector<std::string>& words, const RunOptions& options) {
  const ChosenOp chosen = parse_op(words.front());
  const OpInfo& op = chosen.info;
  const DType type = options.dtype ? parse_dtype(*options.dtype) : DType::None;
  const std::vector<Number> extras = parse_extras(options.extras);
  if (options.output) check_output(*options.output);
  const std::vector<Operand> operands =
      read_operands({words.begin() + 1, words.end()}, std::vector(words.size() - 1, true));
  const auto doubles =
      extras_as_doubles(extras, exact_type(op.family, operands.front(), operands.back(), type));
  const AnyArray z = compute_on(operands, options.device, op.name, [&](std::vector<ArrayOrNumber> arguments) {
    if (chosen.swaps_operands) std::swap(arguments[0], arguments[1]);
    return evaluate(op.id, arguments, {.extras = doubles, .type = type, .device = options.device});
  });
  if (!options.dtype && !is_float(z.type()))
    hint_at_integer_quotient(op.id, operands.front(), operands.back());
  deliver(z, options);
}

void evaluate_formula(const std::string& formula, const std::vector<std::string>& bindings,
                      const RunOptions& options) {
  InputNumbers inputs;
  std::vector<std::string> texts;
  for (const std::string& binding : bindings) {
    const std::string_view name = name_in(binding);
    if (!inputs.emplace(normal_form(name), static_cast<int>(texts.size())).second)
      throw std::runtime_error(fmt::format("{} is given a value twice", name));
    texts.push_back(binding.substr(binding.find('=') + 1));
  }
  const ParsedFormula parsed = parse_formula(formula, inputs);
  if (options.output) check_output(*options.output);
  const DType type = options.dtype ? parse_dtype(*options.dtype) : DType::None;
  deliver(compute_on(read_operands(texts, parsed.is_used), options.device, "the formula",
                     [&](const std::vector<ArrayOrNumber>& arguments) {
                       return AnyFused(parsed.formula, std::array{parsed.result})
                           .run(arguments, {.type = type, .device = options.device})
                           .front();
                     }),
          options);
}

}  // namespace dyad::cli
