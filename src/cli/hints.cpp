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

void hint_at_output_name(const std::string& path) {
  // Only a known format counts, since mktemp's names and numbered files have a dot too.
  constexpr std::string_view kOtherFormats[] = {
      ".arrow", ".bin",  ".bz2", ".csv",  ".dat", ".feather",     ".gz",  ".h5",
      ".hdf5",  ".jpeg", ".jpg", ".json", ".mat", ".nc",          ".npz", ".parquet",
      ".pkl",   ".png",  ".pt",  ".pth",  ".raw", ".safetensors", ".tif", ".tiff",
      ".tsv",   ".txt",  ".xls", ".xlsx", ".xz",  ".zip",         ".zst"};
  const std::string extension = lower_case(std::filesystem::path(path).extension().native());
  if (trimmed(path) != path) {
    add_hint(fmt::format("the output's name, '{}', has a space or a line end at one end", printable(path)));
  } else if (extension.starts_with(".npz:") || std::ranges::count(kOtherFormats, extension) > 0) {
    add_hint(fmt::format("{} is a .npy file, the only kind that -o writes; without -o, z is printed as text",
                         printable(path)));
  }
}

}  // namespace dyad::cli
