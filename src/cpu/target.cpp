#include "cpu/target.h"

#include <fmt/format.h>

#ifdef DYAD_HAS_X86_KERNELS
#define XBYAK_ONLY_CLASS_CPU
#include <xbyak/xbyak_util.h>
#endif

#include <cstdlib>
#include <string_view>

#include "cpu/reducer.h"

namespace dyad::detail::cpu {
namespace {

#define DYAD_TARGET_OF(name)                                                                               \
  Target {                                                                                                 \
    #name, name::find_kernel, name::find_converter, name::find_copy, name::find_select, name::find_reducer \
  }

Target choose_target() {
  const char* setting = std::getenv("DYAD_CPU_TARGET");  // NOLINT(concurrency-mt-unsafe): read once
  const std::string_view cap = setting == nullptr ? "" : setting;
  if (!cap.empty() && cap != "avx512" && cap != "avx2" && cap != "neon" && cap != "baseline") {
    fmt::print(stderr, "dyad: ignoring DYAD_CPU_TARGET={}; it takes avx512, avx2, neon or baseline\n", cap);
  }
#ifdef DYAD_HAS_X86_KERNELS
  // A hypervisor may hide any one extension, so none implies another.
  using Xbyak::util::Cpu;
  const Cpu cpu;
  const auto has_all = [&](auto... extensions) { return (cpu.has(extensions) && ...); };
  const bool is_v3 =
      has_all(Cpu::tSSE3, Cpu::tSSSE3, Cpu::tSSE41, Cpu::tSSE42, Cpu::tPOPCNT, Cpu::tAVX, Cpu::tAVX2,
              Cpu::tBMI1, Cpu::tBMI2, Cpu::tF16C, Cpu::tFMA, Cpu::tLZCNT, Cpu::tMOVBE);
  const bool is_v4 =
      is_v3 && has_all(Cpu::tAVX512F, Cpu::tAVX512BW, Cpu::tAVX512CD, Cpu::tAVX512DQ, Cpu::tAVX512VL);
  if (cap != "avx2" && cap != "baseline" && is_v4) return DYAD_TARGET_OF(avx512);
  if (cap != "baseline" && is_v3) return DYAD_TARGET_OF(avx2);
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
