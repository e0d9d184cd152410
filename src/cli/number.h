// A number typed in place of an array.
#pragma once

#include <optional>
#include <string_view>

#include "cli/host_array.h"

namespace dyad::cli {

class Number {
 public:
  // Takes true, false, decimal and hexadecimal integers and floats, inf and nan.
  static std::optional<Number> parse(std::string_view text);

  // bool, int64, uint64 or float64.
  [[nodiscard]] DType own_type() const { return own_type_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] double approximate() const { return real_; }

  // Whether this integer or bool type holds the number exactly.
  [[nodiscard]] bool fits(DType type) const;

  // A rank-0 array of float32, float64 or a type that it fits.
  [[nodiscard]] HostArray as(DType type) const;

  // A rank-0 array that compares with every integer as this integer does.
  [[nodiscard]] HostArray for_comparison() const;

 private:
  __extension__ using Int128 = __int128;

  std::string text_;
  DType own_type_ = DType::Float64;
  Int128 integer_ = 0;  // saturated far beyond 64 bits
  double real_ = 0;
};

}  // namespace dyad::cli
