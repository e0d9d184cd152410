// What the typed classes share.
#pragma once

#include <dyad/any_array.h>

#include <string_view>

namespace dyad::detail {

// Lets Dyad's templates at what the public classes keep to themselves.
struct Access {
  template <class Typed>
  static const auto& any(const Typed& typed) {
    return typed.any_;
  }

  template <class Made, class... Parts>
  static Made make(Parts&&... parts) {
    return Made(std::forward<Parts>(parts)...);
  }
};

// These throw dyad::Error. `name` says where the array came from.
DYAD_EXPORT void require_type(const AnyArray& array, DType type, std::string_view name);
DYAD_EXPORT void require_size(const AnyArray& array, size_t available);

}  // namespace dyad::detail
