// Notes on runs that are legal, but may not be what was meant. They change neither z nor the exit status.
#pragma once

#include <string>

#include "names.h"
#include "operand.h"

namespace dyad::cli {

// Keeps the hint for print_hints.
void add_hint(const std::string& text);

// Prints the hints on standard error. They come last, so that a large result does not scroll them away.
void print_hints();

// This is for a run whose z has an integer type that nobody asked for.
void hint_at_integer_quotient(OpId op, const Operand& x, const Operand& y);

}  // namespace dyad::cli
