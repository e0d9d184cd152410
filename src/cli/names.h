// Ops and types as people type them. An unknown name throws, with the nearest known one.
#pragma once

#include <string>
#include <string_view>

#include "core/op_lookup.h"

namespace dyad::cli {

std::string lower_case(std::string_view text);

struct ChosenOp {
  detail::NamedOp row;
  bool swaps_operands;  // atan2 by name takes C's order, the reverse of the table's
};

// A name in any letter case, or family:number, where the family is a name or a number.
ChosenOp parse_op(std::string_view text);

detail::DType parse_dtype(std::string_view text);

}  // namespace dyad::cli
