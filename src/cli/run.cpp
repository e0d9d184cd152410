#include "run.h"

#include <dyad/any_calls.h>
#include <fmt/format.h>

#include "formula_text.h"
#include "input_file.h"
#include "names.h"
#include "operand.h"
#include "output.h"
#include "progress.h"
#include "text.h"
#include "unicode.h"

namespace dyad::cli {
namespace {

// The operands of a run, which are still unread.
struct Inputs {
  std::vector<std::string> texts;
  std::vector<std::string> names;  // Errors call the operands by these.
  std::vector<bool> is_used;
};

// A copy is in C order, so copying the transpose keeps a Fortran order.
AnyArray copy_to(Device device, const AnyArray& array) {
  return array.is_contiguous() ? array.copy(array.type(), device)
                               : array.transposed().copy(array.type(), device).transposed();
}

// Reads the inputs, calls compute(arguments, call options), and prints or writes its result.
template <class Compute>
void read_compute_and_write(Inputs inputs, const RunOptions& options, Compute compute) {
  const DType type = options.dtype ? parse_dtype(*options.dtype) : DType::None;
  if (options.output) check_output(*options.output);
  std::vector<Operand> operands = read_operands(inputs.texts, inputs.is_used);
  inputs.names.emplace_back("the result");

  std::optional<Progress> progress("computing");
  std::vector<ArrayOrNumber> arguments;
  for (Operand& operand : operands) {
    auto* const array = std::get_if<AnyArray>(&operand);
    if (array != nullptr && options.device.is_gpu()) *array = copy_to(options.device, *array);
    arguments.push_back(std::visit([](const auto& held) { return ArrayOrNumber(held); }, operand));
  }
  const AnyArray z = compute(arguments, {.type = type, .device = options.device, .names = inputs.names});
  progress.reset();

  if (options.output) {
    write_output(*options.output, z);
  } else {
    fmt::print("{}\n", z.to_string());
  }
}

std::vector<double> extras_for(Function function, const RunOptions& options) {
  if (const auto reduction = function.reduction()) {
    if (!options.extras.empty())
      throw std::runtime_error(
          fmt::format("{} takes no --extra; give its axes with --axis", name_of(*reduction)));
    return options.reduction.as_extras(*reduction);
  }
  if (options.reduction.are_given())
    throw std::runtime_error("--axis, --keepdims and --ddof are only for a reduction, such as sum");
  std::vector<double> extras;
  for (const std::string& text : options.extras) {
    const auto number = parse_number(text);
    if (!number) {
      throw std::runtime_error(
          fmt::format("--extra takes numbers, and '{}' is not a number", printable(trimmed(text))));
    }
    extras.push_back(number->as_extra());
  }
  return extras;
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

void run(Function function, const std::vector<std::string>& operands, const RunOptions& options) {
  const std::vector<double> extras = extras_for(function, options);
  Inputs inputs{operands, {}, std::vector(operands.size(), true)};
  for (const std::string& text : operands)
    inputs.names.push_back(text == "-" ? kStandardInputName : printable(trimmed(text)));
  read_compute_and_write(inputs, options, [&](AnyFused::Arguments arguments, CallOptions call) {
    call.extras = extras;
    return evaluate(function, arguments, call);
  });
}

void evaluate_formula(const std::string& formula, const std::vector<std::string>& bindings,
                      const RunOptions& options) {
  Inputs inputs;
  InputNumbers numbers;
  for (const std::string& binding : bindings) {
    if (trimmed(binding).empty()) continue;  // xargs passes the blank lines of a file.
    const std::string& name = inputs.names.emplace_back(name_in(binding));
    if (!numbers.emplace(normal_form(name), static_cast<int>(inputs.texts.size())).second)
      throw std::runtime_error(fmt::format("{} is given a value twice", name));
    inputs.texts.push_back(binding.substr(binding.find('=') + 1));
  }
  const ParsedFormula parsed = parse_formula(formula, numbers);
  const AnyFused fused(parsed.formula, std::array{parsed.result});
  inputs.is_used = parsed.is_used;
  read_compute_and_write(inputs, options, [&](AnyFused::Arguments arguments, const CallOptions& call) {
    return fused.run(arguments, call).front();
  });
}

}  // namespace dyad::cli
