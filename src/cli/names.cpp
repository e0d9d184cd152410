#include "names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <stdexcept>

#include "text.h"

namespace dyad::cli {
namespace {

// Drops what differs between floor_div, Floor-Div and FloorDiv.
std::string plain(std::string_view name) {
  std::string text = lower_case(trimmed(name));
  const bool is_word =
      std::isalpha(static_cast<unsigned char>(text[0])) != 0 && text.find(':') == std::string::npos;
  if (is_word) std::erase_if(text, [](char c) { return c == '_' || c == '-'; });
  return text;
}

// The keys are plain. Of two callees with one key, the first to be added stays.
std::map<std::string, Callee> list_callees() {
  std::map<std::string, Callee> callees;
  for (const NumPyFunction& each : numpy_functions())
    callees.emplace(plain(each.name), Callee{each.function, each.name, each.arity, each.extra_count});
  for (int i = 0; i < kReductionCount; ++i) {
    const auto reduction = static_cast<Reduction>(i);
    callees.emplace(name_of(reduction), Callee{reduction, name_of(reduction), 1, 0});
  }
  for (const Operator& each : kOperators) callees.emplace(each.symbol, callees.at(plain(each.numpy_name)));
  callees.emplace("~", callees.at("invert"));
  for (const OpInfo& op : all_ops()) {
    const Callee callee{op.id, op.name, op.arity, op.extra_count};
    callees.emplace(plain(op.name), callee);
    callees.emplace(fmt::format("{}:{}", name_of(op.family), op.op_num), callee);
    callees.emplace(fmt::format("{}:{}", static_cast<int>(op.family), op.op_num), callee);
  }
  return callees;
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
  if (known.find(':') != std::string::npos) return false;
  if (typed.size() < 3 || typed[0] != known[0] || digits_in(typed) != digits_in(known)) return false;
  const bool is_abbreviation = typed.size() == 3 && known.size() >= 6 && known.starts_with(typed);
  return is_abbreviation || std::ranges::is_permutation(typed, known) ||
         (known.size() >= 5 && differs_in_one_letter(typed, known));
}

}  // namespace

const Callee& parse_callee(std::string_view text) {
  static const std::map<std::string, Callee> callees = list_callees();
  const std::string typed = plain(text);
  if (const auto found = callees.find(typed); found != callees.end()) return found->second;
  const auto meant =
      std::ranges::find_if(callees, [&](const auto& each) { return is_slip_for(typed, each.first); });
  throw std::runtime_error(fmt::format(
      "unknown function '{}'{}; `dyad ops` lists the names, and numbers such as transform:4", printable(text),
      meant == callees.end() ? "" : fmt::format(" (did you mean {}?)", meant->second.name)));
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
