#pragma once

#include <dyad/any_calls.h>
#include <dyad/detail/access.h>

namespace dyad::inline DYAD_ABI {

namespace detail {

// A value of a formula.
struct AnyTerm {
  Formula formula;
  int value;

  // Gives its number in `other`, which must be its own formula.
  [[nodiscard]] int value_in(const Formula& other) const {
    if (formula != other) throw Error(DYAD_BAD_ARGUMENT, "a term of one fused expression is used in another");
    return value;
  }
};

}  // namespace detail

// A value of type T in an expression that dyad::fuse is recording. Dyad's functions and operators take it
// in place of an array.
template <class T>
class Term {
 public:
  using value_type = T;

  // There is no move, which would leave a term of no expression.
  Term(const Term&) = default;
  Term& operator=(const Term&) = default;

 private:
  friend detail::Access;

  explicit Term(detail::AnyTerm any) : any_(std::move(any)) {}

  detail::AnyTerm any_;
};

}  // namespace dyad::inline DYAD_ABI
