// The few instructions outside the vector kernels that C++ has no name for, for each architecture.
#pragma once

#include <ops/attributes.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include <cfenv>
#include <cstdint>

namespace dyad::detail {

// Each section defines these.
//   FloatModes             the thread's rounding, flush-to-zero and trap modes
//   pause_core()           tells the core that this is a spin loop, so that it favours its other hyperthread
//   finish_streaming()     orders streaming stores before whatever tells another thread that they are done
//   is_zen_3_or_4()

#if defined(__x86_64__)

struct FloatModes {
  static constexpr unsigned kDefaultControl = 0x1f80;
  static constexpr unsigned kStatusFlags = 0x3f;

  unsigned mxcsr = _mm_getcsr();

  [[nodiscard]] bool are_default() const { return (mxcsr & ~kStatusFlags) == kDefaultControl; }
  void restore() const { _mm_setcsr(mxcsr); }
  static void set_default() { _mm_setcsr(kDefaultControl); }
};

inline void pause_core() { _mm_pause(); }
inline void finish_streaming() { _mm_sfence(); }
DYAD_INLINE bool is_zen_3_or_4() { return __builtin_cpu_is("amdfam19h"); }

#else

#if defined(__aarch64__)
struct FloatModes {
  uint64_t fpcr;

  FloatModes() { __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr)); }
  [[nodiscard]] bool are_default() const { return fpcr == 0; }
  void restore() const { __asm__ volatile("msr fpcr, %0" : : "r"(fpcr) : "memory"); }
  static void set_default() { __asm__ volatile("msr fpcr, xzr" : : : "memory"); }
};

inline void pause_core() { __asm__ volatile("isb"); }
#else
// The C library cannot say whether the modes are the default ones, so they are always set.
struct FloatModes {
  std::fenv_t environment;

  FloatModes() { std::fegetenv(&environment); }
  [[nodiscard]] static bool are_default() { return false; }
  void restore() const { std::fesetenv(&environment); }
  static void set_default() { std::fesetenv(FE_DFL_ENV); }
};

inline void pause_core() {}
#endif

inline void finish_streaming() {}
DYAD_INLINE bool is_zen_3_or_4() { return false; }

#endif

}  // namespace dyad::detail
