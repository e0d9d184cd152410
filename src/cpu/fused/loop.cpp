#include "cpu/fused/loop.h"

#include <string_view>

#include "cpu/fused/executable.h"
#include "cpu/target.h"
#include "fusion/code_cache.h"

#ifdef DYAD_HAS_X86_KERNELS
#include "cpu/fused/x86/loop_writer.h"
#endif

namespace dyad::detail::cpu {

#ifdef DYAD_HAS_X86_KERNELS
bool generates_loops() {
  constexpr uint8_t kReturn[] = {0xc3};
  static const bool is_able = !must_run_steps() && std::string_view(target().name).starts_with("avx") &&
                              make_executable(kReturn) != nullptr;
  return is_able;
}

namespace {
bool has_avx512() { return std::string_view(target().name) == "avx512"; }
}  // namespace

bool can_generate(const Trace& trace) {
  return trace.guard < 0 && !trace.is_never_right &&
         std::ranges::all_of(
             trace.nodes, [](const TraceNode& node) { return x86::can_write(node, has_avx512()); });
}

std::optional<Loop> generate_loop(const Trace& trace, std::span<const PlaceUse> uses) {
  const x86::MachineCode written = x86::write_loop(trace, uses, has_avx512());
  std::shared_ptr<const void> code = make_executable(written.bytes);
  if (code == nullptr) return std::nullopt;
  return Loop{reinterpret_cast<Loop::Function>(const_cast<void*>(code.get())), code, written.scratch_bytes,
              written.lanes};
}
#else
bool generates_loops() { return false; }
bool can_generate(const Trace& /*trace*/) { return false; }
std::optional<Loop> generate_loop(const Trace& /*trace*/, std::span<const PlaceUse> /*uses*/) {
  return std::nullopt;
}
#endif

}  // namespace dyad::detail::cpu
