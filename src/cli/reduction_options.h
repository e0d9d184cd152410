// What a reduction takes beside its operand: keywords in a formula, and options of `dyad run`.
#pragma once

#include <dyad/reduction.h>

#include <optional>
#include <string>
#include <string_view>

namespace dyad::cli {

struct ReductionOptions {
  std::optional<std::vector<int>> axes;  // Without them, it takes every axis.
  bool keeps_axes = false;
  std::optional<double> ddof;

  [[nodiscard]] bool are_given() const { return axes || keeps_axes || ddof; }

  // These three throw a std::runtime_error for a mistake.
  void add_axis(std::string_view text);
  void set_ddof(std::string_view text);
  [[nodiscard]] std::vector<double> as_extras(Reduction reduction) const;
};

constexpr bool takes_ddof(Reduction reduction) {
  return reduction == Reduction::Var || reduction == Reduction::Std;
}

// Gives the end of the message for a second operand, which is empty unless another function takes two.
std::string advice_for_two_operands(Reduction reduction);

}  // namespace dyad::cli
