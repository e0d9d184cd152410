#pragma once

#include <dyad/detail/calls.h>

namespace dyad {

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

}  // namespace dyad
