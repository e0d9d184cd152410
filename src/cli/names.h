// Ops and types as people type them. An unknown name throws, with the nearest known one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <dyad/op_info.h>

namespace dyad::cli {

struct ChosenOp {
  OpInfo info;
  bool swaps_operands;  // atan2 by name takes C's order, the reverse of the table's
};

// Takes a name of the tables or of the C++ or Java interface in any letter case, an operator, or
// family:number, where the family is a name or a number.
ChosenOp parse_op(std::string_view text);

DType parse_dtype(std::string_view text);
// This one gives nothing for an unknown name.
std::optional<DType> find_dtype(std::string_view text);

}  // namespace dyad::cli
