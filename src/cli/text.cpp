#include "text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace dyad::cli {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks[] = {" ", "\t", "\r", "\n", "\v", "\f", "\u00a0", "\u202f", "\ufeff"};
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : kBlanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    if (std::iscntrl(static_cast<unsigned char>(c)) == 0) {
      shown += c;
    } else {
      shown += c == '\r' ? "\\r" : c == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<int>(c));
    }
  }
  return shown;
}

}  // namespace dyad::cli
