// What the interpreters of both devices run. They keep the latest value, a, in registers, and values that are
// needed later in slots.
#pragma once

#include <dyad/detail/op_table.h>
#include <dyad/detail/request.h>

namespace dyad::detail {

// A rare step has the most: two for each operand, itself, and two for its result.
inline constexpr int kMaxInstructions = 7 * kMaxSteps + 1;
// A step makes one value and reads two, so n values held at once need 1.5 n steps. Rare steps have two slots
// of their own.
inline constexpr int kMaxSlots = kMaxSteps * 2 / 3 + 3;

// An instruction fetches b, converts it, and then changes the value a.
enum class Origin : uint8_t { A, Slot, Input };

enum class Code : uint8_t {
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
  Keep,    // slot `index` = a
  Rare,    // slot 0 = the operation on slots 0 and 1; a is lost
  Finish,  // z = a
};

struct alignas(8) Instruction {
  Code code;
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
DYAD_INLINE void visit_arithmetic(Code code, const Params& params, Run run) {
#define DYAD_RUN(...)                                              \
  return run([&]([[maybe_unused]] auto a, [[maybe_unused]] auto b) \
                 __attribute__((always_inline)) { return __VA_ARGS__; })
  switch (code) {
    case Code::Multiply: DYAD_RUN(apply<ops::Multiply>(a, b, params));
    case Code::Add: DYAD_RUN(apply<ops::Add>(a, b, params));
    case Code::Subtract: DYAD_RUN(apply<ops::Subtract>(a, b, params));
    case Code::ReverseSubtract: DYAD_RUN(apply<ops::Subtract>(b, a, params));
    default: break;
  }
  if constexpr (is_float(kType)) {
    switch (code) {
      case Code::Divide: DYAD_RUN(apply<ops::Divide>(a, b, params));
      case Code::ReverseDivide: DYAD_RUN(apply<ops::Divide>(b, a, params));
      case Code::Max: DYAD_RUN(apply<ops::MaxPairwise>(a, b, params));
      case Code::Min: DYAD_RUN(apply<ops::MinPairwise>(a, b, params));
      case Code::Axpy: DYAD_RUN(apply<ops::Axpy>(a, b, params));
      case Code::ReverseAxpy: DYAD_RUN(apply<ops::Axpy>(b, a, params));
      case Code::Square: DYAD_RUN(a * a);
      case Code::Cube: DYAD_RUN(cube(a));
      case Code::Root: DYAD_RUN(pow_half(a));
      default: break;
    }
  }
  if constexpr (kType == DType::Float32) {
    if (code == Code::RoundToFloat16)
      DYAD_RUN(convert<kType, DType::Float16>(convert<DType::Float16, kType>(a)));
    DYAD_RUN(convert<kType, DType::BFloat16>(convert<DType::BFloat16, kType>(a)));
  }
  __builtin_unreachable();
#undef DYAD_RUN
}

}  // namespace dyad::detail
