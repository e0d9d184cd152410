// A reference to a callable. Unlike std::function, it never allocates.
#pragma once

#include <ops/attributes.h>

#include <type_traits>

namespace dyad::detail::cpu {

template <class... Arguments>
class FunctionRef {
 public:
  FunctionRef() = default;

  // The callable must outlive the reference.
  template <class Callable>
    requires(!std::is_same_v<Callable, FunctionRef>)
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(callable_, arguments...); }

 private:
  const void* callable_ = nullptr;
  void (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace dyad::detail::cpu
