// Parses the Python literal in a .npy header. NumPy hands that text to Python, so writers use any of its
// spellings, and some use JSON's.
#pragma once

#include <ops/attributes.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dyad::detail::npy {

struct Literal {
  enum class Kind { String, Integer, Bool, Sequence, Dictionary };

  Kind kind;
  std::string text{};
  int64_t integer = 0;           // A bool is 0 or 1.
  std::vector<Literal> items{};  // A dictionary's keys and values alternate.
};

// Parses the literal at the start of the text, and ignores the padding after it. It throws BadContent.
Literal parse_literal(std::string_view text);

// Throws BadContent for a header that lacks what is `wanted`.
[[noreturn]] void refuse_header(std::string_view wanted);

}  // namespace dyad::detail::npy
