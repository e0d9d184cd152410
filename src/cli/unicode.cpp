#include "unicode.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace dyad::cli {
namespace {

struct Character {
  utf8proc_int32_t code;
  size_t size;
};

Character decode(std::string_view text) {
  constexpr utf8proc_int32_t kReplacement = 0xfffd;
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
  return size < 0 ? Character{kReplacement, 1} : Character{code, static_cast<size_t>(size)};
}

bool belongs_in_name(utf8proc_int32_t code, bool is_first) {
  switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL: return true;  // letters
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_PC: return !is_first || code == '_';  // accents, digits and underscores
    default: return false;
  }
}

}  // namespace

std::string_view first_character(std::string_view text) { return text.substr(0, decode(text).size); }

size_t width_of(std::string_view text) {
  size_t width = 0;
  for (; !text.empty(); text.remove_prefix(decode(text).size)) width += utf8proc_charwidth(decode(text).code);
  return width;
}

std::string_view leading_name(std::string_view text) {
  size_t length = 0;
  while (length < text.size()) {
    const Character next = decode(text.substr(length));
    if (!belongs_in_name(next.code, length == 0)) break;
    length += next.size;
  }
  return text.substr(0, length);
}

std::string normal_form(std::string_view name) {
  const std::string terminated(name);
  const std::unique_ptr<uint8_t, void (*)(void*)> normal(
      utf8proc_NFKC(reinterpret_cast<const uint8_t*>(terminated.c_str())), std::free);
  if (normal == nullptr) throw std::bad_alloc();
  return reinterpret_cast<const char*>(normal.get());
}

}  // namespace dyad::cli
