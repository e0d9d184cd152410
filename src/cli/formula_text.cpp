#include "formula_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "formula_scanner.h"
#include "names.h"
#include "number.h"
#include "reduction_options.h"
#include "unicode.h"

namespace dyad::cli {
namespace {

// An operator, a call or a bare parenthesis whose operands have not all been read.
struct Pending {
  std::string_view text;
  Precedence precedence = kParenthesis;
  const Callee* callee = nullptr;
  std::optional<DType> type{};  // A call of a type's name converts.
  size_t first_operand = 0;     // A call's operands start here on the stack of values.
  std::vector<double> extras{};

  [[nodiscard]] bool is_call() const { return precedence == kParenthesis && (callee != nullptr || type); }
  [[nodiscard]] bool is_reduction() const { return callee != nullptr && callee->function.reduction(); }
  [[nodiscard]] size_t arity() const { return callee != nullptr ? callee->arity : 1; }
};

std::string usage_of(Reduction reduction) {
  return fmt::format("{} takes one operand, and then axis={} keepdims={}{}", name_of(reduction),
                     takes_ddof(reduction) ? "," : " or", takes_ddof(reduction) ? " or ddof=" : "",
                     advice_for_two_operands(reduction));
}

bool parse_bool(const std::string& word) {
  const std::optional<Number> number = parse_number(word);
  if (!number || number->type != DType::Bool) throw std::runtime_error("expected True or False");
  return number->integer != 0;
}

// This is the shunting-yard algorithm. Its stacks are on the heap, so a formula may be nested to any depth.
class FormulaParser {
 public:
  FormulaParser(std::string_view text, const InputNumbers& inputs)
      : scanner_(text),
        inputs_(inputs),
        parsed_{Formula(static_cast<int>(inputs.size())), 0, std::vector<bool>(inputs.size())} {}

  ParsedFormula parse() && {
    do {
      read_operand();
    } while (read_to_next_operand());
    assert(values_.size() == 1);
    parsed_.result = values_.back();
    return parsed_;
  }

 private:
  // Reads a name or a number, and the signs, calls and parentheses that open before it.
  void read_operand() {
    while (true) {
      const std::string_view symbol = scanner_.rest().substr(0, 1);
      if (scanner_.take("+")) continue;
      if (scanner_.take("-")) {
        pending_.push_back({symbol, kSign, &parse_callee("negative")});
      } else if (scanner_.take("~")) {
        pending_.push_back({symbol, kSign, &parse_callee(symbol)});
      } else if (scanner_.take("(")) {
        pending_.push_back({symbol});
      } else {
        const std::string_view word = scanner_.take_word();
        if (leading_name(word).empty() || !scanner_.take("(")) return values_.push_back(value_of(word));
        open_call(word);
      }
    }
  }

  // Reads the parentheses that close, and then an operator or a comma. It returns false at the end.
  bool read_to_next_operand() {
    while (true) {
      if (read_operator()) return true;
      finish_operators_above(kParenthesis);
      if (pending_.empty()) {
        if (!scanner_.rest().empty()) scanner_.fail_expecting("an operator");
        return false;
      }
      Pending& open = pending_.back();
      // A function's extra parameters follow its operands. As in Python, a comma may follow the last
      // argument.
      while (open.is_call() && scanner_.take(",") && !scanner_.rest().starts_with(')')) {
        if (values_.size() - open.first_operand < open.arity()) return true;
        open.is_reduction() ? read_keywords(open) : read_extra(open);
      }
      if (!scanner_.take(")"))
        scanner_.fail_expecting(open.is_call() ? "an operator, a comma or )" : "an operator or )");
      if (const size_t count = values_.size() - open.first_operand; open.is_call() && count < open.arity())
        scanner_.fail(open.text,
                      fmt::format("{} takes {} operands, but got {}", open.text, open.arity(), count));
      finish_last_pending();
    }
  }

  bool read_operator() {
    const std::string_view rest = scanner_.rest();
    const auto* found =
        std::ranges::find_if(kOperators, [&](const Operator& each) { return scanner_.take(each.symbol); });
    if (found == std::end(kOperators)) return false;
    finish_operators_above(found->precedence);
    // A power groups from the right, and the other operators from the left.
    if (!pending_.empty() && pending_.back().precedence == found->precedence && found->precedence != kPower) {
      if (found->precedence == kComparison)
        scanner_.fail(rest, "comparisons do not chain; write (a < b) & (b < c)");
      finish_last_pending();
    }
    pending_.push_back(
        {rest.substr(0, found->symbol.size()), found->precedence, &parse_callee(found->symbol)});
    return true;
  }

  int value_of(std::string_view word) {
    const bool is_name = leading_name(word) == word;
    if (const auto input = is_name ? inputs_.find(normal_form(word)) : inputs_.end();
        input != inputs_.end()) {
      parsed_.is_used[input->second] = true;
      return input->second;
    }
    if (const auto number = parse_number(word)) return parsed_.formula.add_number(*number);
    if (!is_name) scanner_.fail(word, fmt::format("'{}' is not a number", word));
    if (scanner_.rest().starts_with('.'))
      scanner_.fail(word, fmt::format("a formula has no modules; leave out '{}.'", word));
    scanner_.fail(word, fmt::format("{0} has no value; add {0}=FILE or {0}=NUMBER", word));
  }

  void open_call(std::string_view name) try {
    const std::optional<DType> type = find_dtype(name);
    pending_.push_back({name, kParenthesis, type ? nullptr : &parse_callee(name), type, values_.size()});
  } catch (const std::runtime_error& error) {
    scanner_.fail(name, error.what());
  }

  void read_extra(Pending& call) {
    if (call.callee == nullptr || std::ssize(call.extras) == call.callee->extra_count)
      scanner_.fail(call.text, fmt::format("{} is given too many arguments", call.text));
    const std::string_view place = scanner_.rest();
    const std::optional<Number> number = parse_number(take_signed_word());
    if (!number) scanner_.fail(place, "an extra parameter must be a number");
    call.extras.push_back(number->as_extra());
  }

  std::string take_signed_word() {
    const std::string sign = scanner_.take("-") ? "-" : "";
    return sign + std::string(scanner_.take_word());
  }

  // An axis needs its keyword, since Python's own max(x, 0) means maximum(x, 0).
  void read_keywords(Pending& call) {
    const Reduction reduction =
        *call.callee->function.reduction();  // NOLINT(bugprone-unchecked-optional-access)
    ReductionOptions options;
    std::vector<std::string_view> given;
    do {
      const std::string_view name = leading_name(scanner_.rest());
      const bool is_known = name == "axis" || name == "keepdims" || (name == "ddof" && takes_ddof(reduction));
      if (!is_known) scanner_.fail(scanner_.rest(), usage_of(reduction));
      if (std::ranges::count(given, name) > 0) scanner_.fail(name, fmt::format("{} is given twice", name));
      given.push_back(scanner_.take_word());
      if (!scanner_.take("=")) scanner_.fail_expecting("=");
      read_keyword_value(name, options);
    } while (scanner_.take(",") && !scanner_.rest().starts_with(')'));
    if (!scanner_.rest().starts_with(')')) scanner_.fail_expecting("a comma or )");
    call.extras = options.as_extras(reduction);
  }

  void read_keyword_value(std::string_view name, ReductionOptions& options) {
    const auto read = [&](auto use) {
      const std::string_view place = scanner_.rest();
      const std::string word = take_signed_word();
      try {
        use(word);
      } catch (const std::runtime_error& error) {
        scanner_.fail(place, error.what());
      }
    };
    const auto add_axis = [&](const std::string& word) { options.add_axis(word); };
    if (name == "ddof") {
      read([&](const std::string& word) { options.set_ddof(word); });
    } else if (name == "keepdims") {
      read([&](const std::string& word) { options.keeps_axes = parse_bool(word); });
    } else if (scanner_.take("(")) {
      options.axes.emplace();
      while (!scanner_.take(")")) {
        read(add_axis);
        if (!scanner_.take(",") && !scanner_.rest().starts_with(')')) scanner_.fail_expecting("a comma or )");
      }
    } else if (!scanner_.take("None")) {
      read(add_axis);
    }
  }

  void finish_operators_above(Precedence precedence) {
    while (!pending_.empty() && pending_.back().precedence > precedence) finish_last_pending();
  }

  // Replaces the operands on the stack of values with their result.
  void finish_last_pending() try {
    const Pending& last = pending_.back();
    assert(values_.size() >= last.arity());
    if (last.type) {
      values_.back() = parsed_.formula.add_cast(values_.back(), *last.type);
    } else if (last.callee != nullptr) {
      const int result =
          parsed_.formula.add_step(last.callee->function, std::span(values_).last(last.arity()), last.extras);
      values_.resize(values_.size() - last.arity());
      values_.push_back(result);
    }
    pending_.pop_back();
  } catch (const Error& error) {
    scanner_.fail(pending_.back().text, error.what());
  }

  FormulaScanner scanner_;
  const InputNumbers& inputs_;
  ParsedFormula parsed_;
  std::vector<int> values_;
  std::vector<Pending> pending_;
};

}  // namespace

ParsedFormula parse_formula(std::string_view text, const InputNumbers& inputs) {
  return FormulaParser(text, inputs).parse();
}

}  // namespace dyad::cli
