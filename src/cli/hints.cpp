#include "hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "text.h"

namespace dyad::cli {
namespace {

std::vector<std::string> pending_hints;

// An array may hold any values, so only two numbers can be known to divide evenly.
bool divides_evenly(const Operand& dividend, const Operand& divisor) {
  const auto* a = std::get_if<Number>(&dividend);
  const auto* b = std::get_if<Number>(&divisor);
  return a != nullptr && b != nullptr && (b->integer == 0 || a->integer % b->integer == 0);
}

bool is_negative_number(const Operand& operand) {
  const auto* number = std::get_if<Number>(&operand);
  return number != nullptr && number->integer < 0;
}

bool may_drop_a_fraction(OpId op, const Operand& x, const Operand& y) {
  switch (op) {
    case OpId::Divide:
    case OpId::SafeDivide:
    case OpId::DivideNoNan:
    case OpId::Xdivy: return !divides_evenly(x, y);
    case OpId::ReverseDivide: return !divides_evenly(y, x);
    case OpId::Pow: return is_negative_number(y);
    case OpId::ReversePow: return is_negative_number(x);
    default: return false;
  }
}

}  // namespace

void add_hint(const std::string& text) { pending_hints.push_back(text); }

void print_hints() {
  for (const std::string& text : pending_hints)
    static_cast<void>(std::fprintf(stderr, "dyad: hint: %s\n", text.c_str()));
}

void hint_at_integer_quotient(OpId op, const Operand& x, const Operand& y) {
  if (may_drop_a_fraction(op, x, y))
    add_hint("X and Y are integers, so z is too and has no fraction; add --dtype float64 to keep it");
}

}  // namespace dyad::cli
