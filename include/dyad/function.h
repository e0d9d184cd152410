// What a call or a step computes: an op of the catalogue, a reduction, or one of NumPy's functions.
#pragma once

#include <dyad/number.h>
#include <dyad/op_info.h>
#include <dyad/reduction.h>

#include <optional>
#include <string_view>

namespace dyad::inline DYAD_ABI {

class Function {
 public:
  constexpr Function(OpId op) : id_(static_cast<int>(op)) {}  // NOLINT: converts
  // A reduction has one operand, and its extras come from Axes::as_extras. With none, it takes all axes.
  constexpr Function(Reduction reduction)  // NOLINT: converts
      : id_(kFirstReduction + static_cast<int>(reduction)) {}

  // These two let a binding pass a function as an int, which may mean another function in another release.
  static constexpr Function from_id(int id) { return Function(id); }
  [[nodiscard]] constexpr int id() const { return id_; }

  [[nodiscard]] constexpr std::optional<Reduction> reduction() const {
    if (id_ < kFirstReduction || id_ >= kFirstReduction + kReductionCount) return std::nullopt;
    return static_cast<Reduction>(id_ - kFirstReduction);
  }

  bool operator==(const Function&) const = default;

 private:
  static constexpr int kFirstReduction = 1024;

  explicit constexpr Function(int id) : id_(id) {}

  int id_;
};

// A function that means what it means in NumPy: divide is true division, remainder has the divisor's sign,
// and atan2 takes y first. On plain numbers alone it does Python's arithmetic, in which no integer wraps.
struct NumPyFunction {
  Function function;  // An alias has the function of the first row that has it.
  const char* name;
  int arity;        // This counts its operands.
  int extra_count;  // It takes up to this many extra parameters.
};

DYAD_EXPORT std::span<const NumPyFunction> numpy_functions();
// Throws a dyad::Error if there is no such name.
DYAD_EXPORT Function numpy_function(std::string_view name);

// An operand, as far as it decides types: an array of this type, or else a plain number.
struct TypeOrNumber {
  DType type = DType::None;
  Number number{};

  [[nodiscard]] bool is_number() const { return type == DType::None; }
};

// Gives the type of a new result, or throws the dyad::Error that a call with these operands would. `type` is
// the one that the caller asks for, if any.
DYAD_EXPORT DType result_type_of(Function function, std::span<const TypeOrNumber> operands,
                                 std::span<const double> extras = {}, DType type = DType::None);

}  // namespace dyad::inline DYAD_ABI
