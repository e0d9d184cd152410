#include "cli/number.h"

#include <charconv>
#include <cstdlib>
#include <cstring>

#include "cli/names.h"

namespace dyad::cli {

std::optional<Number> Number::parse(std::string_view text) {
  Number number;
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  number.text_ = text;
  const std::string lower = lower_case(text);
  if (lower == "true" || lower == "false") {
    number.own_type_ = DType::Bool;
    number.real_ = lower == "true" ? 1 : 0;
    number.integer_ = static_cast<Int128>(number.real_);
    return number;
  }
  char* end = nullptr;
  number.real_ = std::strtod(lower.c_str(), &end);
  if (lower.empty() || *end != '\0') return std::nullopt;

  std::string_view digits = lower;
  digits.remove_prefix(digits.find_first_not_of("+-"));
  const bool is_hexadecimal = digits.starts_with("0x");
  digits.remove_prefix(is_hexadecimal ? 2 : 0);
  uint64_t size = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), size, is_hexadecimal ? 16 : 10);
  if (stop != digits.end()) return number;
  number.integer_ = (error == std::errc() ? Int128{size} : Int128{1} << 100) * (number.real_ < 0 ? -1 : 1);
  number.real_ += 0;  // an integer has no -0
  number.own_type_ = number.integer_ > INT64_MAX ? DType::UInt64 : DType::Int64;
  return number;
}

bool Number::fits(DType type) const {
  const bool is_signed = detail::is_signed_integer(type);
  const Int128 limit =
      type == DType::Bool ? 2 : Int128{1} << (8 * detail::size_of(type) - (is_signed ? 1 : 0));
  return own_type_ != DType::Float64 && integer_ < limit && integer_ >= (is_signed ? -limit : 0);
}

HostArray Number::as(DType type) const {
  HostArray array(type, {});
  const bool is_exact = fits(DType::Int64) || fits(DType::UInt64);
  detail::visit(type, [&](auto tag) {
    using T = detail::Raw<decltype(tag)::kValue>;
    const T value = is_exact ? static_cast<T>(integer_) : static_cast<T>(real_);
    std::memcpy(array.data(), &value, sizeof value);
  });
  return array;
}

HostArray Number::for_comparison() const {
  if (fits(own_type_)) return as(own_type_);
  Number far = *this;
  far.real_ *= 2;  // clear of every 64-bit integer, even after rounding
  return far.as(DType::Float64);
}

}  // namespace dyad::cli
