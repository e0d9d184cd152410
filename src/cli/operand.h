// The operands of an op or a formula, as they are typed.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include <dyad/any_array.h>
#include "number.h"

namespace dyad::cli {

using Operand = std::variant<Number, AnyArray>;

// Each text is a number, a .npy or .npz file, `file.npz:name`, or - for standard input. Texts that name one
// stream take its arrays in their order. An operand that is not used becomes 0, which shapes no result.
std::vector<Operand> read_operands(const std::vector<std::string>& texts, const std::vector<bool>& is_used);

}  // namespace dyad::cli
