#include "names.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "text.h"

namespace dyad::cli {
namespace {

// These are the functions and operators of C++, the methods of Java, and Python's ** and //.
const std::pair<OpId, std::vector<std::string_view>> kOtherNames[] = {
    {OpId::Add, {"+"}},
    {OpId::Subtract, {"-", "sub"}},
    {OpId::Multiply, {"*", "mul"}},
    {OpId::Divide, {"/", "div"}},
    {OpId::ReverseSubtract, {"rsub"}},
    {OpId::ReverseDivide, {"rdiv"}},
    {OpId::Pow, {"**"}},
    {OpId::ReversePow, {"rpow"}},
    {OpId::Negative, {"neg"}},
    {OpId::FMod, {"%"}},
    {OpId::FloorDiv, {"//", "floor_divide"}},
    {OpId::MaxPairwise, {"maximum", "max"}},
    {OpId::MinPairwise, {"minimum", "min"}},
    {OpId::LogicalAnd, {"&", "bitwise_and"}},
    {OpId::LogicalOr, {"|", "bitwise_or"}},
    {OpId::LogicalXor, {"^", "bitwise_xor"}},
    {OpId::ShiftLeft, {"<<"}},
    {OpId::ShiftRight, {">>"}},
    {OpId::EqualTo, {"==", "equal", "eq"}},
    {OpId::NotEqualTo, {"!=", "not_equal", "neq"}},
    {OpId::LessThan, {"<", "less", "lt"}},
    {OpId::LessThanOrEqual, {"<=", "less_equal", "lte"}},
    {OpId::GreaterThan, {">", "greater", "gt"}},
    {OpId::GreaterThanOrEqual, {">=", "greater_equal", "gte"}},
};

// Returns each way to name an op. The tables' own names come first.
std::vector<std::pair<std::string_view, OpId>> all_names() {
  std::vector<std::pair<std::string_view, OpId>> names;
  names.reserve(all_ops().size());
  for (const OpInfo& op : all_ops()) names.emplace_back(op.name, op.id);
  for (const auto& [id, others] : kOtherNames)
    for (const std::string_view name : others) names.emplace_back(name, id);
  return names;
}

// Drops what differs between floor_div, Floor-Div and FloorDiv. A lone - is an operator.
std::string plain(std::string_view name) {
  std::string text = lower_case(trimmed(name));
  if (text != "-") std::erase_if(text, [](char c) { return c == '_' || c == '-'; });
  return text;
}

// Whether one letter is wrong, missing or surplus.
bool differs_in_one_letter(std::string_view a, std::string_view b) {
  const auto same_start = static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const auto same_end =
      static_cast<size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
  return same_start + same_end + 1 >= std::max(a.size(), b.size());
}

std::string digits_in(std::string text) {
  std::erase_if(text, [](char c) { return c < '0' || c > '9'; });
  return text;
}

// A wrong suggestion is worse than none. One letter tells functions apart if it is the first, or a digit, or
// in a short name: gamma is not igamma, log10 is not log1p, and tan is not tanh.
bool is_slip_for(const std::string& typed, const std::string& known) {
  if (typed.size() < 3 || typed[0] != known[0] || digits_in(typed) != digits_in(known)) return false;
  const bool is_abbreviation = typed.size() == 3 && known.size() >= 6 && known.starts_with(typed);
  return is_abbreviation || std::ranges::is_permutation(typed, known) ||
         (known.size() >= 5 && differs_in_one_letter(typed, known));
}

std::string suggestion_for(const std::string& typed) {
  for (const auto& [name, id] : all_names())
    if (is_slip_for(typed, plain(name))) return fmt::format(" (did you mean {}?)", name);
  return "";
}

}  // namespace

ChosenOp parse_op(std::string_view text) {
  for (const auto& [name, id] : all_names())
    if (plain(text) == plain(name)) return {all_ops()[static_cast<size_t>(id)], id == OpId::Atan2};
  const std::string lower = lower_case(trimmed(text));
  for (const OpInfo& op : all_ops()) {
    if (lower == fmt::format("{}:{}", name_of(op.family), op.op_num) ||
        lower == fmt::format("{}:{}", static_cast<int>(op.family), op.op_num)) {
      return {op, false};
    }
  }
  throw std::runtime_error(
      fmt::format("unknown op '{}'{}; `dyad ops` lists the names, and numbers such as transform:4",
                  printable(text), suggestion_for(plain(text))));
}

std::optional<DType> find_dtype(std::string_view text) {
  for (int i = 0; i < kDTypeCount; ++i) {
    if (lower_case(trimmed(text)) == name_of(static_cast<DType>(i))) return static_cast<DType>(i);
  }
  return {};
}

DType parse_dtype(std::string_view text) {
  if (const auto type = find_dtype(text)) return *type;
  std::string known;
  for (int i = 0; i < kDTypeCount; ++i)
    known += fmt::format("{}{}", i == 0 ? "" : ", ", name_of(static_cast<DType>(i)));
  throw std::runtime_error(fmt::format("unknown type '{}'; the types are {}", printable(text), known));
}

}  // namespace dyad::cli
