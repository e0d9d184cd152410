#include "reduction_options.h"

#include <fmt/format.h>

#include <cmath>

#include "number.h"
#include "text.h"

namespace dyad::cli {

void ReductionOptions::add_axis(std::string_view text) {
  const std::optional<Number> axis = parse_number(text);
  if (!axis || axis->type != DType::Int64 || axis->integer < INT32_MIN || axis->integer > INT32_MAX)
    throw std::runtime_error(fmt::format("'{}' is not the number of an axis", printable(trimmed(text))));
  if (!axes) axes.emplace();
  axes->push_back(static_cast<int>(axis->integer));
}

void ReductionOptions::set_ddof(std::string_view text) {
  const std::optional<Number> number = parse_number(text);
  if (!number || !std::isfinite(number->real))
    throw std::runtime_error(fmt::format("ddof is '{}', but must be a number", printable(trimmed(text))));
  ddof = number->as_extra();
}

std::vector<double> ReductionOptions::as_extras(Reduction reduction) const {
  if (ddof && !takes_ddof(reduction))
    throw std::runtime_error(fmt::format("{} takes no ddof; only var and std do", name_of(reduction)));
  const Axes chosen = axes ? Axes(*axes) : Axes::all();
  return (keeps_axes ? chosen.kept() : chosen).as_extras(ddof.value_or(0));
}

std::string advice_for_two_operands(Reduction reduction) {
  if (reduction != Reduction::Max && reduction != Reduction::Min) return "";
  return fmt::format("; for two operands, write {}imum", name_of(reduction));
}

}  // namespace dyad::cli
