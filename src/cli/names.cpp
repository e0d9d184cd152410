#include "cli/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

namespace dyad::cli {
namespace {

using namespace detail;

// So that floor_div and Floor-Div both name FloorDiv.
std::string plain(std::string_view name) {
  std::string text = lower_case(name);
  std::erase_if(text, [](char c) { return c == '_' || c == '-'; });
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

std::string suggestion_for(const std::string& name) {
  if (name.find_first_not_of("0123456789") == std::string::npos) return "";
  const auto distance = [&](const NamedOp& row) {
    const std::string known = plain(row.name);
    const bool is_cut_short = name.size() >= 3 && known.starts_with(name);
    const bool is_spelt_out = known.size() >= 5 && name.starts_with(known);
    return is_cut_short ? 1 : is_spelt_out ? 3 : 2 * edit_distance(name, known);
  };
  const NamedOp& nearest = *std::ranges::min_element(kOps, {}, distance);
  return distance(nearest) <= 4 ? fmt::format(" (did you mean {}?)", nearest.name) : "";
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

ChosenOp parse_op(std::string_view text) {
  const std::string lower = lower_case(text);
  for (const NamedOp& row : kOps) {
    if (plain(text) == plain(row.name)) return {row, row.op.id == OpId::Atan2};
    if (lower == fmt::format("{}:{}", name_of(row.op.family), row.number) ||
        lower == fmt::format("{}:{}", static_cast<int>(row.op.family), row.number)) {
      return {row, false};
    }
  }
  throw std::runtime_error(
      fmt::format("unknown op '{}'{}; `dyad ops` lists the names, and numbers such as transform:4", text,
                  suggestion_for(plain(text))));
}

DType parse_dtype(std::string_view text) {
  std::string known;
  for (int i = 0; i < kDTypeCount; ++i) {
    const auto type = static_cast<DType>(i);
    if (lower_case(text) == name_of(type)) return type;
    known += fmt::format("{}{}", i == 0 ? "" : ", ", name_of(type));
  }
  throw std::runtime_error(fmt::format("unknown type '{}'; the types are {}", text, known));
}

}  // namespace dyad::cli
