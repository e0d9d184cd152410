// Results must not depend on a rounding or flush-to-zero mode that other code left on this thread.
#pragma once

#include <ops/attributes.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <cfenv>

namespace dyad::detail {

#ifdef __x86_64__
inline constexpr unsigned kDefaultControl = 0x1f80;
inline constexpr unsigned kStatusFlags = 0x3f;

inline bool has_default_float_environment() { return (_mm_getcsr() & ~kStatusFlags) == kDefaultControl; }
#else
inline bool has_default_float_environment() { return false; }
#endif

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

#ifdef __x86_64__
  DefaultFloatEnvironment() {
    if (differs()) _mm_setcsr(kDefaultControl);
  }
  ~DefaultFloatEnvironment() {
    if (differs()) _mm_setcsr(saved_);
  }

 private:
  [[nodiscard]] bool differs() const { return (saved_ & ~kStatusFlags) != kDefaultControl; }
  unsigned saved_ = _mm_getcsr();
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace dyad::detail
