#include "cpu/target.h"

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>

namespace dyad::detail::cpu {
namespace {

#define DYAD_TARGET_OF(name) \
  Target { #name, name::find_kernel, name::find_converter, name::find_copy, name::find_interpreter }

Target choose_target() {
  const char* setting = std::getenv("DYAD_CPU_TARGET");  // NOLINT(concurrency-mt-unsafe): read once
  const std::string_view cap = setting == nullptr ? "" : setting;
  if (!cap.empty() && cap != "avx512" && cap != "avx2" && cap != "baseline") {
    fmt::print(stderr, "dyad: ignoring DYAD_CPU_TARGET={}; it takes avx512, avx2 or baseline\n", cap);
  }
#ifdef DYAD_HAS_X86_KERNELS
  // These also ask whether the operating system saves the registers. Every CPU with AVX2 has F16C.
  __builtin_cpu_init();
  const bool has_avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512cd");
  if (has_avx512 && cap != "avx2" && cap != "baseline") return DYAD_TARGET_OF(avx512);
  if (has_avx2 && cap != "baseline") return DYAD_TARGET_OF(avx2);
#endif
  return DYAD_TARGET_OF(baseline);
}

}  // namespace

const Target& target() {
  static const Target chosen = choose_target();
  return chosen;
}

}  // namespace dyad::detail::cpu
