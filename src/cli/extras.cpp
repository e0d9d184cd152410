#include "extras.h"

#include <fmt/format.h>

#include <cmath>

#include "hints.h"
#include "text.h"

namespace dyad::cli {
namespace {

// An integer past 64 bits counts as a float.
bool is_rounded_integer(const Number& number) {
  return number.type != DType::Float64 && number.integer >= INT64_MIN && number.integer <= UINT64_MAX &&
         static_cast<Number::Int128>(number.real) != number.integer;
}

// A type's largest value rounds up as a double, and then saturates back to itself.
bool is_largest(const Number& number, DType type) {
  return (type == DType::Int64 && number.integer == INT64_MAX) ||
         (type == DType::UInt64 && number.integer == UINT64_MAX);
}

}  // namespace

std::vector<Number> parse_extras(const std::vector<std::string>& texts) {
  std::vector<Number> extras;
  for (const std::string& text : texts) {
    const auto number = parse_number(text);
    if (!number) {
      throw std::runtime_error(
          fmt::format("--extra takes numbers, and '{}' is not one", printable(trimmed(text))));
    }
    extras.push_back(*number);
  }
  return extras;
}

std::vector<double> extras_as_doubles(const std::vector<Number>& extras, DType exact_type) {
  std::vector<double> doubles;
  for (const Number& number : extras) {
    doubles.push_back(number.real);
    if (exact_type != DType::None && std::trunc(number.real) != number.real) {
      add_hint(fmt::format("X and Y are integers, so --extra {} is cut to an integer too", number.real));
    }
    if (!is_rounded_integer(number) || is_largest(number, exact_type)) continue;
    const std::string rounding =
        fmt::format("--extra holds float64 values, in which {} becomes {:.0f}", number.integer, number.real);
    if (exact_type != DType::None)
      throw std::runtime_error(fmt::format("{}; write {}.0 if that will do", rounding, number.integer));
    add_hint(rounding);
  }
  return doubles;
}

}  // namespace dyad::cli
