#include "formula_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "names.h"
#include "number.h"
#include "text.h"

namespace dyad::cli {
namespace {

struct Operator {
  std::string_view symbol;
  int precedence;
  OpId op;
};

constexpr int kComparison = 1, kSign = 8, kPower = 9;
// A symbol comes before any that it starts with.
constexpr Operator kOperators[] = {{"**", kPower, OpId::Pow},
                                   {"//", 7, OpId::FloorDiv},
                                   {"*", 7, OpId::Multiply},
                                   {"/", 7, OpId::TrueDivide},
                                   {"%", 7, OpId::FloorMod},
                                   {"+", 6, OpId::Add},
                                   {"-", 6, OpId::Subtract},
                                   {"<<", 5, OpId::ShiftLeft},
                                   {">>", 5, OpId::ShiftRight},
                                   {"&", 4, OpId::LogicalAnd},
                                   {"^", 3, OpId::LogicalXor},
                                   {"|", 2, OpId::LogicalOr},
                                   {"<=", kComparison, OpId::LessThanOrEqual},
                                   {">=", kComparison, OpId::GreaterThanOrEqual},
                                   {"==", kComparison, OpId::EqualTo},
                                   {"!=", kComparison, OpId::NotEqualTo},
                                   {"<", kComparison, OpId::LessThan},
                                   {">", kComparison, OpId::GreaterThan}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_name(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
bool starts_character(char c) { return (c & 0xc0) != 0x80; }

// It reads by precedence climbing, and each function returns the value that it has read.
class FormulaParser {
 public:
  FormulaParser(std::string_view text, const std::vector<std::string>& names)
      : text_(text),
        names_(names),
        parsed_{Formula(static_cast<int>(names.size())), 0, std::vector<bool>(names.size())} {}

  ParsedFormula parse() && {
    parsed_.result = read_expression(0);
    if (!rest().empty()) fail_expecting("an operator");
    return parsed_;
  }

 private:
  // Skips blanks first.
  std::string_view rest() {
    const std::string_view visible = trimmed(text_.substr(at_));
    at_ = visible.empty() ? text_.size() : static_cast<size_t>(visible.data() - text_.data());
    return visible;
  }

  bool take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  [[noreturn]] void fail(size_t at, const std::string& reason) const {
    const auto characters = [](std::string_view text) {
      return std::ranges::count_if(text, starts_character);
    };
    throw std::runtime_error(fmt::format("column {} of the formula: {}\n  {}\n  {:>{}}",
                                         characters(text_.substr(0, at)) + 1, reason, printable(text_), '^',
                                         characters(printable(text_.substr(0, at))) + 1));
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) {
    const std::string_view left = rest();
    if (left.empty()) fail(at_, fmt::format("expected {}, but the formula ends", wanted));
    const auto end = is_in_name(left[0]) ? std::ranges::find_if_not(left, is_in_name)
                                         : std::find_if(left.begin() + 1, left.end(), starts_character);
    const std::string_view found(left.begin(), end);
    const char* advice = found == "=" ? "; a comparison is =="
                         : found == "and" || found == "or"
                             ? "; write & or |, with the comparisons in parentheses"
                         : found.size() > 1 && !is_in_name(found[0]) ? "; a formula has only ASCII characters"
                                                                     : "";
    fail(at_, fmt::format("expected {}, but found '{}'{}", wanted, printable(found), advice));
  }

  int read_expression(int least_precedence) {
    constexpr int kDeepest = 200;
    if (++depth_ > kDeepest) fail(at_, fmt::format("it is nested over {} deep", kDeepest));
    int value = read_signed();
    for (bool has_compared = false;;) {
      const auto* next = std::ranges::find_if(
          kOperators, [&](const Operator& each) { return rest().starts_with(each.symbol); });
      if (next == std::end(kOperators) || next->precedence < least_precedence) break;
      if (next->precedence == kComparison && std::exchange(has_compared, true))
        fail(at_, "comparisons do not chain; write (a < b) & (b < c)");
      take(next->symbol);
      // A power groups from the right.
      const int other = read_expression(next->precedence == kPower ? kSign : next->precedence + 1);
      value = parsed_.formula.add_step(next->op, std::array{value, other});
    }
    --depth_;
    return value;
  }

  int read_signed() {
    if (take("+")) return read_expression(kSign);
    if (take("-")) return parsed_.formula.add_step(OpId::Negative, std::array{read_expression(kSign)});
    if (take("(")) {
      const int value = read_expression(0);
      if (!take(")")) fail_expecting("an operator or )");
      return value;
    }
    const size_t start = at_;
    const std::string_view word = read_word();
    if (is_name(word) && take("(")) return read_call(word, start);
    if (const auto name = std::ranges::find(names_, word); name != names_.end()) {
      parsed_.is_used[name - names_.begin()] = true;
      return static_cast<int>(name - names_.begin());
    }
    if (const auto number = parse_number(word)) return parsed_.formula.add_number(*number);
    fail(start, is_name(word) ? fmt::format("{0} has no value; add {0}=FILE or {0}=NUMBER", word)
                              : fmt::format("'{}' is not a number", word));
  }

  // Reads a name, or what should be a number.
  std::string_view read_word() {
    const std::string_view left = rest();
    if (left.empty() || !(is_in_name(left[0]) || left[0] == '.')) fail_expecting("a number, a name or (");
    const bool is_number = is_digit(left[0]) || left[0] == '.';
    const std::string_view exponent_letters = lower_case(left.substr(0, 2)) == "0x" ? "pP" : "eE";
    size_t length = 1;
    const auto goes_on = [&](char c) {
      const bool is_sign_of_exponent =
          (c == '+' || c == '-') && exponent_letters.find(left[length - 1]) != std::string_view::npos;
      return is_in_name(c) || (is_number && (c == '.' || is_sign_of_exponent));
    };
    while (length < left.size() && goes_on(left[length])) ++length;
    at_ += length;
    return left.substr(0, length);
  }

  // The name is a type to convert to, or an op. An op's extra parameters follow its operands.
  int read_call(std::string_view name, size_t start) {
    const std::optional<DType> type = find_dtype(name);
    ChosenOp chosen{};
    try {
      if (!type) chosen = parse_op(name);
    } catch (const std::runtime_error& error) {
      fail(start, error.what());
    }
    const auto arity = static_cast<size_t>(type ? 1 : chosen.info.arity);
    std::vector<int> operands;
    std::vector<double> extras;
    do {
      if (operands.size() < arity) {
        operands.push_back(read_expression(0));
      } else if (std::ssize(extras) < chosen.info.extra_count) {
        extras.push_back(read_extra());
      } else {
        fail(start, fmt::format("{} is given too many arguments", name));
      }
    } while (take(","));
    if (!take(")")) fail_expecting("an operator, a comma or )");
    if (operands.size() < arity)
      fail(start, fmt::format("{} takes {} operands, but got {}", name, arity, operands.size()));
    if (chosen.swaps_operands) std::swap(operands[0], operands[1]);
    return type ? parsed_.formula.add_cast(operands[0], *type)
                : parsed_.formula.add_step(chosen.info.id, operands, extras);
  }

  double read_extra() {
    const double sign = take("-") ? -1 : 1;
    const std::string_view word = read_word();
    const std::optional<Number> number = parse_number(word);
    if (!number) fail(at_ - word.size(), "an extra parameter must be a number");
    return sign * number->real;
  }

  std::string_view text_;
  const std::vector<std::string>& names_;
  ParsedFormula parsed_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

ParsedFormula parse_formula(const std::string& text, const std::vector<std::string>& names) {
  return FormulaParser(text, names).parse();
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_in_name);
}

}  // namespace dyad::cli
