// Reads a formula that is written as in Python, such as `where(x > 0, x ** 2, 2 / y)`.
#pragma once

#include <dyad/any_calls.h>

#include <string>
#include <vector>

namespace dyad::cli {

struct ParsedFormula {
  Formula formula;
  int result;
  std::vector<bool> is_used;  // This has an entry for each name.
};

// The names are the formula's inputs. A syntax error shows the text, and points at its column.
ParsedFormula parse_formula(const std::string& text, const std::vector<std::string>& names);

// Whether the text could name an input: a letter or _, and then those or digits.
bool is_name(std::string_view text);

}  // namespace dyad::cli
