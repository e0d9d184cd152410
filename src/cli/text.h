// Text as people type and paste it.
#pragma once

#include <string>
#include <string_view>

namespace dyad::cli {

std::string lower_case(std::string_view text);

// Drops what cannot be seen at either end: spaces, line ends, no-break spaces and byte order marks.
std::string_view trimmed(std::string_view text);

// Spells out control characters, such as \r, which would garble a message.
std::string printable(std::string_view text);

}  // namespace dyad::cli
