#include "formula/formula_numbers.h"

#include <algorithm>

#include "engine/float_environment.h"
#include "formula/number_arithmetic.h"
#include "fusion/known_exponent.h"

namespace dyad::detail {
namespace {

double kind_of(const Constant& exponent) {
  return kind_of_exponent(to_double(exponent.type, &exponent.bits));
}

}  // namespace

double FormulaNumbers::use_as_exponent(int constant) {
  return kind_of(constants_[exponents_.emplace_back(constant)]);
}

int FormulaNumbers::add_fixed(const Number& number) {
  slots_.push_back(number);
  return static_cast<int>(slots_.size()) - 1;
}

int FormulaNumbers::add_result(const Op& op, bool is_numpys, int x, int y, std::span<const double> extras) {
  const int slot = add_fixed(compute_on_numbers(op, is_numpys, slots_[x], slots_[y], extras));
  results_.push_back({slot, op.id, is_numpys, x, y, {extras.begin(), extras.end()}});
  return slot;
}

int FormulaNumbers::add_use(int slot, const NumberRole& role) {
  const Constant constant = constant_for(slots_[slot], role);
  const auto [known, is_first] = constant_of_slot_.try_emplace({slot, constant.type, constant.bits},
                                                               static_cast<int>(constants_.size()));
  if (is_first) constants_.push_back(constant);
  uses_.push_back({slot, role, known->second, is_first});
  return known->second;
}

std::optional<std::vector<Constant>> FormulaNumbers::constants_for(std::span<const Number> sources) const
    try {
  DYAD_ASSERT(sources.size() == source_count_);
  std::vector<Number> slots = slots_;
  std::ranges::copy(sources, slots.begin());
  for (const Result& result : results_) {
    slots[result.slot] = compute_on_numbers(op_of(result.op), result.is_numpys, slots[result.x],
                                            slots[result.y], result.extras);
    if (slots[result.slot].type != slots_[result.slot].type) return std::nullopt;
  }
  for (const int slot : tested_for_zero_) {
    if (is_zero(slots[slot]) != is_zero(slots_[slot])) return std::nullopt;
  }
  std::vector<Constant> constants = constants_;
  for (const Use& use : uses_) {
    const Constant made = constant_for(slots[use.slot], use.role);
    Constant& kept = constants[use.constant];
    if (use.is_first ? made.type != kept.type : made != kept) return std::nullopt;
    kept = made;
  }
  for (const int exponent : exponents_) {
    if (kind_of(constants[exponent]) != kind_of(constants_[exponent])) return std::nullopt;
  }
  return constants;
} catch (const Error&) {
  return std::nullopt;  // Typing the formula again gives this error with its step.
}

}  // namespace dyad::detail
