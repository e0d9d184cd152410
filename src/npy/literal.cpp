#include "npy/literal.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "npy/bad_content.h"

namespace dyad::detail::npy {
namespace {

class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  Literal value(int depth) {
    if (depth > kDeepestNesting) refuse_header("fewer nested brackets");
    if (accept("{")) return dictionary(depth);
    if (accept("(")) return sequence(")", depth);
    if (accept("[")) return sequence("]", depth);
    if (accept("True") || accept("true")) return {.kind = Literal::Kind::Bool, .integer = 1};
    if (accept("False") || accept("false")) return {.kind = Literal::Kind::Bool, .integer = 0};
    if (is_at_string()) return {.kind = Literal::Kind::String, .text = adjacent_strings()};
    return {.kind = Literal::Kind::Integer, .integer = integer()};
  }

 private:
  // The parser recurses, and its caller may be a Java thread with little stack.
  static constexpr int kDeepestNesting = 16;

  // Calls `item` for each entry of a list that ends with `close`, and returns whether it met a comma.
  template <class Item>
  bool entries(std::string_view close, Item item) {
    bool has_comma = false;
    while (!accept(close)) {
      item();
      if (!accept(",")) {
        expect(close);
        break;
      }
      has_comma = true;
    }
    return has_comma;
  }

  Literal dictionary(int depth) {
    Literal result{.kind = Literal::Kind::Dictionary};
    entries("}", [&] {
      result.items.push_back(value(depth + 1));
      expect(":");
      result.items.push_back(value(depth + 1));
    });
    return result;
  }

  Literal sequence(std::string_view close, int depth) {
    Literal result{.kind = Literal::Kind::Sequence};
    const bool has_comma = entries(close, [&] { result.items.push_back(value(depth + 1)); });
    // In Python, (3) is the number 3, and only (3,) is a tuple.
    if (close == ")" && !has_comma && result.items.size() == 1) return std::move(result.items[0]);
    return result;
  }

  // A string may follow a prefix such as Python 2's u.
  bool is_at_string() {
    skip_space();
    const size_t quote = rest_.find_first_not_of("bBrRuU");
    return quote <= 2 && (rest_[quote] == '\'' || rest_[quote] == '"');
  }

  // Python joins strings that stand side by side.
  std::string adjacent_strings() {
    std::string text;
    while (is_at_string()) {
      const std::string_view prefix = take(rest_.find_first_of("'\""));
      const bool is_raw = prefix.find_first_of("rR") != std::string_view::npos;
      const std::string_view quote = take(rest_.starts_with("'''") || rest_.starts_with(R"(""")") ? 3 : 1);
      while (!accept_here(quote)) {
        if (rest_.empty()) refuse_header("the end of a string");
        if (accept_here("\\\n")) continue;
        text += !is_raw && accept_here("\\") ? escaped_character() : take(1)[0];
      }
    }
    return text;
  }

  // Decodes what follows a backslash. No key or type has a character outside ASCII, so those become '?'.
  char escaped_character() {
    const size_t hex_digits = accept_here("x") ? 2 : accept_here("u") ? 4 : accept_here("U") ? 8 : 0;
    const std::string_view digits = rest_.substr(0, hex_digits > 0 ? hex_digits : 3);
    uint32_t code = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, hex_digits > 0 ? 16 : 8);
    if (error == std::errc()) {
      take(static_cast<size_t>(end - digits.begin()));
      return code < 128 ? static_cast<char>(code) : '?';
    }
    return rest_.find_first_of("\\'\"") == 0 ? take(1)[0] : '\\';
  }

  int64_t integer() {
    // NumPy 2 prints its own integers as np.int64(3), which reaches headers that are formatted by hand.
    const bool is_wrapped = accept("np.int64(") || accept("np.int32(");
    const bool is_negative = accept("-");
    if (!is_negative) accept("+");
    const int base = accept("0x") || accept("0X")   ? 16
                     : accept("0o") || accept("0O") ? 8
                     : accept("0b") || accept("0B") ? 2
                                                    : 10;
    std::string digits(take(rest_.find_first_not_of("0123456789abcdefABCDEF_")));
    std::erase(digits, '_');
    int64_t size = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size, base);
    if (error == std::errc::result_out_of_range) refuse_header("an extent from 0 to 2^63 - 1");
    if (error != std::errc() || *end != '\0')
      refuse_header("a string, a whole number, True, False or a tuple");
    accept("L");  // Python 2 marks its long integers so.
    if (is_wrapped) expect(")");
    return is_negative ? -size : size;
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool accept_here(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    take(token.size());
    return true;
  }

  bool accept(std::string_view token) {
    skip_space();
    return accept_here(token);
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse_header(fmt::format("'{}'", token));
  }

  // A comment counts as space, and so does the backslash that continues a line.
  void skip_space() {
    for (;;) {
      take(rest_.find_first_not_of(" \t\r\n\f\\"));
      if (!accept_here("#")) return;
      take(rest_.find_first_of("\r\n"));
    }
  }

  std::string_view rest_;
};

}  // namespace

Literal parse_literal(std::string_view text) { return LiteralParser(text).value(0); }

void refuse_header(std::string_view wanted) {
  throw BadContent(fmt::format("its header is malformed: expected {}", wanted));
}

}  // namespace dyad::detail::npy
