#include "number.h"

#include <cmath>
#include <cstdlib>

#include "text.h"

namespace dyad::cli {

std::optional<Number> parse_number(std::string_view text) {
  std::string lower = lower_case(trimmed(text));
  if (lower == "true" || lower == "false") return Number::of(lower == "true");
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
  const std::string_view known_digits = is_hexadecimal ? "0123456789abcdef" : "0123456789";
  if (digits.find_first_not_of(known_digits) != std::string_view::npos) return Number::of(real);
  if (std::abs(real) >= static_cast<double>(Number::kHuge)) return Number::huge(real);
  Number::Int128 size = 0;
  for (const char digit : digits) size = size * known_digits.size() + known_digits.find(digit);
  return Number::of_integer(real < 0 ? -size : size);
}

}  // namespace dyad::cli
