#include "cpu/target.h"

#include <fmt/format.h>

#ifdef DYAD_HAS_X86_KERNELS
#include <cpuid.h>
#endif

#include <cstdlib>
#include <string_view>

namespace dyad::detail::cpu {
namespace {

#define DYAD_TARGET_OF(name)                                                                             \
  Target {                                                                                               \
    #name, name::find_kernel, name::find_converter, name::find_copy, name::find_select, name::find_chain \
  }

#ifdef DYAD_HAS_X86_KERNELS
bool has_cpuid_bits(unsigned leaf, unsigned ecx_bits) {
  unsigned ecx = 0;
  unsigned other = 0;
  return __get_cpuid(leaf, &other, &other, &ecx, &other) != 0 && (ecx & ecx_bits) == ecx_bits;
}

// A hypervisor may hide any one extension, so none implies another. The builtin also asks whether the
// operating system saves the registers, but not every compiler's knows every extension.
bool has_x86_64_v3() {
  __builtin_cpu_init();
  constexpr unsigned kBasic = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B |
                              bit_AVX | bit_FMA | bit_F16C | bit_MOVBE;
  return has_cpuid_bits(1, kBasic) && has_cpuid_bits(0x80000001, bit_LAHF_LM | bit_LZCNT) &&
         __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

bool has_x86_64_v4() {
  return has_x86_64_v3() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
}
#endif

Target choose_target() {
  const char* setting = std::getenv("DYAD_CPU_TARGET");  // NOLINT(concurrency-mt-unsafe): read once
  const std::string_view cap = setting == nullptr ? "" : setting;
  if (!cap.empty() && cap != "avx512" && cap != "avx2" && cap != "neon" && cap != "baseline") {
    fmt::print(stderr, "dyad: ignoring DYAD_CPU_TARGET={}; it takes avx512, avx2, neon or baseline\n", cap);
  }
#ifdef DYAD_HAS_X86_KERNELS
  if (cap != "avx2" && cap != "baseline" && has_x86_64_v4()) return DYAD_TARGET_OF(avx512);
  if (cap != "baseline" && has_x86_64_v3()) return DYAD_TARGET_OF(avx2);
#elif defined(DYAD_HAS_NEON_KERNELS)
  if (cap != "baseline") return DYAD_TARGET_OF(neon);  // Every 64-bit Arm CPU that runs Linux has it.
#endif
  return DYAD_TARGET_OF(baseline);
}

}  // namespace

const Target& target() {
  static const Target chosen = choose_target();
  return chosen;
}

}  // namespace dyad::detail::cpu
