// What the interpreters of both devices run. They keep the latest value, a, in registers, and values that are
// needed later in slots.
#pragma once

#include <dyad/dyad.h>
#include <ops/traits.h>

namespace dyad::detail {

// A generic step has the most: two for each operand, itself, and two for its result.
inline constexpr int kMaxInstructions = 7 * DYAD_MAX_STEPS + 1;
// A step makes one value and reads two, so n values held at once need 1.5 n steps. Generic steps have two
// slots of their own.
inline constexpr int kMaxSlots = DYAD_MAX_STEPS * 2 / 3 + 3;

// An instruction fetches b, converts it, and then changes the value a.
enum class Origin : uint8_t { A, Slot, Input };

// The interpreters rely on this order: those before Square take b, and those from Generic on end a run of
// instructions that stay in registers.
enum class Opcode : uint8_t {
  Take,  // a = b
  Multiply,
  Add,
  Subtract,
  ReverseSubtract,
  Divide,
  ReverseDivide,
  Max,
  Min,
  Axpy,
  ReverseAxpy,
  Square,
  Cube,
  Root,
  RoundToFloat16,
  RoundToBFloat16,
  Keep,     // slot `index` = a
  Generic,  // slot 0 = the operation on slots 0 and 1; a is lost
  Finish,   // z = a
};

DYAD_INLINE constexpr bool takes_b(Opcode code) { return code < Opcode::Square; }
static_assert(takes_b(Opcode::ReverseAxpy) && Opcode::Keep < Opcode::Generic &&
              Opcode::Generic < Opcode::Finish);

struct alignas(8) Instruction {
  Opcode code;
  Origin origin = Origin::A;
  uint8_t index = 0;
  DType from = DType::None, type = DType::None;  // b's, before and after its conversion; a has the second
  uint8_t operation = 0;
};

struct Operation {
  Params params;
  Types types;
  OpId kernel;
  DType compute;
};

// Sets a = function(a, b) on lanes of one type, by calling run(function), for a code from Multiply to
// RoundToBFloat16. Integer sums and products wrap, so a wider type serves any integer.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <DType kType, class Run>
DYAD_INLINE void visit_arithmetic(Opcode code, const Params& params, Run run) {
#define DYAD_RUN(...)                                              \
  return run([&]([[maybe_unused]] auto a, [[maybe_unused]] auto b) \
                 __attribute__((always_inline)) { return __VA_ARGS__; })
  switch (code) {
    case Opcode::Multiply: DYAD_RUN(apply_op<OpId::Multiply>(a, b, params));
    case Opcode::Add: DYAD_RUN(apply_op<OpId::Add>(a, b, params));
    case Opcode::Subtract: DYAD_RUN(apply_op<OpId::Subtract>(a, b, params));
    case Opcode::ReverseSubtract: DYAD_RUN(apply_op<OpId::Subtract>(b, a, params));
    default: break;
  }
  if constexpr (is_float(kType)) {
    switch (code) {
      case Opcode::Divide: DYAD_RUN(apply_op<OpId::Divide>(a, b, params));
      case Opcode::ReverseDivide: DYAD_RUN(apply_op<OpId::Divide>(b, a, params));
      case Opcode::Max: DYAD_RUN(apply_op<OpId::MaxPairwise>(a, b, params));
      case Opcode::Min: DYAD_RUN(apply_op<OpId::MinPairwise>(a, b, params));
      case Opcode::Axpy: DYAD_RUN(apply_op<OpId::Axpy>(a, b, params));
      case Opcode::ReverseAxpy: DYAD_RUN(apply_op<OpId::Axpy>(b, a, params));
      case Opcode::Square: DYAD_RUN(a * a);
      case Opcode::Cube: DYAD_RUN(cube(a));
      case Opcode::Root: DYAD_RUN(pow_half(a));
      default: break;
    }
  }
  if constexpr (kType == DType::Float32) {
    if (code == Opcode::RoundToFloat16)
      DYAD_RUN(convert<kType, DType::Float16>(convert<DType::Float16, kType>(a)));
    if (code == Opcode::RoundToBFloat16)
      DYAD_RUN(convert<kType, DType::BFloat16>(convert<DType::BFloat16, kType>(a)));
  }
  DYAD_UNREACHABLE();
#undef DYAD_RUN
}

}  // namespace dyad::detail
