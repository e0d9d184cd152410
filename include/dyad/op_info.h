// The catalogue, for a program that picks its ops at run time.
#pragma once

#include <ops/catalogue.h>

#include <span>

namespace dyad::inline DYAD_ABI {

struct OpInfo {
  OpId id;
  const char* name;
  int arity;  // This counts its operands.
  Family family;
  int op_num;         // This is its number in the pairwise table of its family.
  int extra_count;    // It takes this many extra parameters.
  bool needs_extras;  // Otherwise they may be left out.
};

// An op's id is its index here.
DYAD_EXPORT std::span<const OpInfo> all_ops();

// Gives "transform", "int" or "bool".
constexpr const char* name_of(Family family) {
  return family == Family::Transform ? "transform" : family == Family::Int ? "int" : "bool";
}

}  // namespace dyad::inline DYAD_ABI
