#pragma once

#include <dyad/number.h>

#include <initializer_list>
#include <vector>

namespace dyad::inline DYAD_ABI {

// An op's extra parameters, as in Extra{0.5}. An integer that a double would round is an Error.
struct Extra {
  struct Value {
    double value;

    template <detail::NumberLike T>
    Value(T number) : value(Number::of(number).as_extra()) {}  // NOLINT: converts
    template <class T>
      requires std::is_enum_v<T>
    Value(T mode) : Value(static_cast<std::underlying_type_t<T>>(mode)) {}  // NOLINT: converts
  };

  Extra() = default;
  Extra(std::initializer_list<Value> list) {
    for (const Value each : list) values.push_back(each.value);
  }

  std::vector<double> values;
};

}  // namespace dyad::inline DYAD_ABI
