// Reads a formula that is written as in Python, such as `where(x > 0, x ** 2, 2 / y)`.
#pragma once

#include <dyad/any_calls.h>

#include <map>
#include <string>
#include <vector>

namespace dyad::cli {

// Maps the normal form of each name to the number of its input.
using InputNumbers = std::map<std::string, int>;

struct ParsedFormula {
  Formula formula;
  int result;
  std::vector<bool> is_used;  // This has an entry for each input.
};

// An error shows the text, and points at its column.
ParsedFormula parse_formula(std::string_view text, const InputNumbers& inputs);

}  // namespace dyad::cli
