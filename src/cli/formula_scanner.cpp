#include "formula_scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "text.h"
#include "unicode.h"

namespace dyad::cli {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_character(char c) { return (c & 0xc0) != 0x80; }

// The word takes in any letters that follow, so that 2x is refused as a whole.
std::string_view leading_number(std::string_view text) {
  const std::string_view exponent_letters = lower_case(text.substr(0, 2)) == "0x" ? "pP" : "eE";
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool is_sign_of_exponent =
        (c == '+' || c == '-') && exponent_letters.find(text[length - 1]) != std::string::npos;
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_' && c != '.' && !is_sign_of_exponent)
      break;
  }
  return text.substr(0, length);
}

// Says what to write instead of a word that has no place in a formula.
std::string_view advice_on(std::string_view found) {
  if (found == "=") return "; a comparison is ==";
  if (found == "and" || found == "or") return "; write & or |, with the comparisons in parentheses";
  if (found == "not" || found == "!") return "; write ~, with a comparison in parentheses";
  if (found == "if" || found == "?") return "; write where(condition, a, b)";
  if (found.size() > 1 && leading_name(found).empty() && !is_digit(found[0]) && found[0] != '.')
    return "; that character is neither a letter nor one of Python's operators, such as -, * and **";
  return "";
}

}  // namespace

FormulaScanner::FormulaScanner(std::string_view text) : text_(text), rest_(trimmed(text)) {}

bool FormulaScanner::take(std::string_view symbol) {
  if (!rest_.starts_with(symbol)) return false;
  rest_ = trimmed(rest_.substr(symbol.size()));
  return true;
}

std::string_view FormulaScanner::next_word() const {
  if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return leading_number(rest_);
  const std::string_view name = leading_name(rest_);
  if (name.empty() || !rest_.substr(name.size()).starts_with(':')) return name;
  return rest_.substr(0, rest_.find_first_not_of("0123456789", name.size() + 1));
}

std::string_view FormulaScanner::take_word() {
  const std::string_view word = next_word();
  if (word.empty() || word == "not") fail_expecting("a number, a name or (");
  take(word);
  return word;
}

void FormulaScanner::fail(std::string_view place, const std::string& reason) const {
  constexpr size_t kBytesShownOnEachSide = 70;
  const auto at = static_cast<size_t>(place.data() - text_.data());
  size_t start = at - std::min(at, kBytesShownOnEachSide);
  size_t end = std::min(text_.size(), at + kBytesShownOnEachSide);
  while (start > 0 && !starts_character(text_[start])) --start;
  while (end < text_.size() && !starts_character(text_[end])) ++end;
  const std::string before = (start > 0 ? "..." : "") + printable(text_.substr(start, at - start));
  const std::string after = printable(text_.substr(at, end - at)) + (end < text_.size() ? "..." : "");
  const auto column = std::ranges::count_if(text_.substr(0, at), starts_character) + 1;
  throw std::runtime_error(fmt::format("column {} of the formula: {}\n  {}{}\n  {}^", column, reason, before,
                                       after, std::string(width_of(before), ' ')));
}

void FormulaScanner::fail_expecting(std::string_view wanted) const {
  if (rest_.empty()) fail(rest_, fmt::format("expected {}, but the formula ends", wanted));
  const std::string_view found = next_word().empty() ? first_character(rest_) : next_word();
  fail(rest_, fmt::format("expected {}, but found '{}'{}", wanted, printable(found), advice_on(found)));
}

}  // namespace dyad::cli
