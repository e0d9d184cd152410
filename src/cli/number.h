// A number typed in place of an array.
#pragma once

#include <dyad/number.h>

#include <optional>
#include <string_view>

namespace dyad::cli {

// Takes true, false, decimal and hexadecimal integers and floats, inf and nan, with any blanks around them.
std::optional<Number> parse_number(std::string_view text);

}  // namespace dyad::cli
