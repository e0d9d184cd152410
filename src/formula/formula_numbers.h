// Turns a formula's plain numbers into the constants that its steps read. It remembers how, so that a call
// with other numbers needs no new steps.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "array/numbers.h"

namespace dyad::detail {

inline bool is_zero(const Number& number) { return number.integer == 0 && number.real == 0; }

// Each number has a slot. The sources come first: the graph's own numbers, and then the numbers among the
// arguments.
class FormulaNumbers {
 public:
  explicit FormulaNumbers(std::vector<Number> sources)
      : source_count_(sources.size()), slots_(std::move(sources)) {}

  [[nodiscard]] const Number& operator[](int slot) const { return slots_[slot]; }

  // These two give a new slot. The second throws dyad::Error.
  int add_fixed(const Number& number);
  int add_result(const Op& op, bool is_numpys, int x, int y, std::span<const double> extras);
  // Gives the index of the constant that the number becomes, or throws a dyad::Error.
  int add_use(int slot, const NumberRole& role);

  // Gives the kind of exponent that a float constant is, which other numbers must then keep.
  double use_as_exponent(int constant);
  // The steps depend on whether this number is zero, which other numbers must then keep.
  void rely_on_whether_zero(int slot) { tested_for_zero_.push_back(slot); }

  [[nodiscard]] std::span<const Constant> constants() const { return constants_; }
  [[nodiscard]] std::span<const Number> sources() const { return std::span(slots_).first(source_count_); }

  // Gives the constants for other sources, or nothing if those would need other steps or are refused.
  [[nodiscard]] std::optional<std::vector<Constant>> constants_for(std::span<const Number> sources) const;

 private:
  struct Result {
    int slot;
    OpId op;
    bool is_numpys;
    int x, y;
    std::vector<double> extras;
  };

  struct Use {
    int slot;
    NumberRole role;
    int constant;
    bool is_first;  // No earlier use shares the constant.
  };

  size_t source_count_;
  std::vector<Number> slots_;
  std::vector<Result> results_;
  std::vector<Use> uses_;
  std::vector<Constant> constants_;
  std::vector<int> exponents_;        // These constants are exponents, whose kind must not change.
  std::vector<int> tested_for_zero_;  // These are slots.
  std::map<std::tuple<int, DType, uint64_t>, int> constant_of_slot_;
};

}  // namespace dyad::detail
