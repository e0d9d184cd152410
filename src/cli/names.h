// Functions, operators and types as people type them.
#pragma once

#include <dyad/function.h>

#include <optional>
#include <string_view>

namespace dyad::cli {

enum Precedence { kParenthesis, kComparison, kOr, kXor, kAnd, kShift, kSum, kProduct, kSign, kPower };

struct Operator {
  std::string_view symbol;
  const char* numpy_name;
  Precedence precedence;
};

// Python's operators of two operands. A symbol comes before any shorter symbol that it starts with.
inline constexpr Operator kOperators[] = {
    {"**", "pow", kPower},
    {"*", "multiply", kProduct},
    {"//", "floor_divide", kProduct},
    {"/", "divide", kProduct},
    {"%", "remainder", kProduct},
    {"+", "add", kSum},
    {"-", "subtract", kSum},
    {"<<", "left_shift", kShift},
    {">>", "right_shift", kShift},
    {"&", "bitwise_and", kAnd},
    {"^", "bitwise_xor", kXor},
    {"|", "bitwise_or", kOr},
    {"<=", "less_equal", kComparison},
    {">=", "greater_equal", kComparison},
    {"==", "equal", kComparison},
    {"!=", "not_equal", kComparison},
    {"<", "less", kComparison},
    {">", "greater", kComparison},
};

// One of NumPy's functions or reductions, or an op of the tables.
struct Callee {
  Function function;
  const char* name;
  int arity;
  int extra_count;
};

// Takes a name in any letter case, an operator, or family:number, where the family is a name or a number.
// NumPy's names hide those of the tables. An unknown name throws, with a suggestion if it looks like a slip.
const Callee& parse_callee(std::string_view text);

DType parse_dtype(std::string_view text);
std::optional<DType> find_dtype(std::string_view text);

}  // namespace dyad::cli
