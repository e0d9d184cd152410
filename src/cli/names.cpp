#include "names.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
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

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

// A wrong suggestion is worse than none, so a short name may be off by one letter only.
std::string suggestion_for(const std::string& name) {
  constexpr size_t kLongestName = 64;
  const bool has_letter = name.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos;
  if (!has_letter || name.size() < 3 || name.size() > kLongestName) return "";
  const auto distance = [&](const auto& entry) -> size_t {
    const std::string known = plain(entry.first);
    // A digit is no slip of the finger: log2 is not Log.
    const auto digits = [](const std::string& text) {
      return text.substr(std::min(text.size(), text.find_first_of("0123456789")), 1);
    };
    if (!digits(name).empty() && digits(name) != digits(known)) return SIZE_MAX;
    if (known.starts_with(name)) return 1;
    const bool is_spelt_out = known.size() >= 5 && name.starts_with(known);
    return std::min<size_t>(2 * edit_distance(name, known), is_spelt_out ? 3 : SIZE_MAX);
  };
  const auto names = all_names();
  const auto& nearest = *std::ranges::min_element(names, {}, distance);
  const size_t farthest = name.size() >= 5 ? 4 : name.size() == 4 ? 2 : 1;
  return distance(nearest) <= farthest ? fmt::format(" (did you mean {}?)", nearest.first) : "";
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
