// X or Y, as it is typed.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include <dyad/any_array.h>
#include "number.h"

namespace dyad::cli {

using Operand = std::variant<Number, AnyArray>;

// Takes a number, a .npy or .npz file, `file.npz:name`, or - for standard input.
Operand read_operand(const std::string& text);

struct ArrayPath {
  std::string file;
  std::optional<std::string> member;
};

// Splits `file.npz:name`. A file whose own name has a colon comes first.
ArrayPath split_array_path(const std::string& text);

}  // namespace dyad::cli
