#include "number.h"

#include <charconv>
#include <cstdlib>

#include "text.h"

namespace dyad::cli {

std::optional<Number> parse_number(std::string_view text) {
  std::string lower = lower_case(trimmed(text));
  if (lower == "true") return Number{DType::Bool, 1, 1};
  if (lower == "false") return Number{DType::Bool, 0, 0};
  // Documents and web pages have a minus sign of their own.
  constexpr std::string_view kMinusSign = "\u2212";
  for (size_t at = lower.find(kMinusSign); at != std::string::npos; at = lower.find(kMinusSign))
    lower.replace(at, kMinusSign.size(), "-");
  char* end = nullptr;
  const double real = std::strtod(lower.c_str(), &end);
  if (lower.empty() || *end != '\0') return std::nullopt;

  std::string_view digits = lower;
  digits.remove_prefix(digits.find_first_not_of("+-"));
  const bool is_hexadecimal = digits.starts_with("0x");
  digits.remove_prefix(is_hexadecimal ? 2 : 0);
  uint64_t size = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), size, is_hexadecimal ? 16 : 10);
  if (stop != digits.end()) return Number::of(real);
  constexpr Number::Int128 kFarPast64Bits = Number::Int128{1} << 100;
  const Number::Int128 integer = (error == std::errc() ? size : kFarPast64Bits) * (real < 0 ? -1 : 1);
  return Number{integer > INT64_MAX ? DType::UInt64 : DType::Int64, integer, integer == 0 ? 0 : real};
}

}  // namespace dyad::cli
