// Results must not depend on a rounding or flush-to-zero mode that other code left on this thread.
#pragma once

#include "engine/processor.h"

namespace dyad::detail {

inline bool has_default_float_environment() { return FloatModes().are_default(); }

// The compiler takes arithmetic to be independent of the modes, and may move it past a change of them. A
// value that has passed through this function has been computed.
template <class T>
T settled(T value) {
  __asm__ volatile("" : "+m"(value) : : "memory");
  return value;
}

// Sets IEEE's defaults while it lives.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

  DefaultFloatEnvironment() {
    if (!saved_.are_default()) FloatModes::set_default();
  }
  ~DefaultFloatEnvironment() {
    if (!saved_.are_default()) saved_.restore();
  }

 private:
  FloatModes saved_;
};

}  // namespace dyad::detail
