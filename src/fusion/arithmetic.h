// The ops that cost too little to repay a trip to memory. Both devices' interpreters run them on a value a
// that stays in registers, and an operand b.
#pragma once

#include <ops/traits.h>

namespace dyad::detail {

enum class Arithmetic : uint8_t {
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
  Negative,
  Abs,
  Sqrt,
  None,
};

// `a_is_y` says that a is the op's second operand. Integer sums and products wrap, so they run in any wider
// type too.
DYAD_INLINE constexpr Arithmetic arithmetic_for(OpId op, DType type, bool a_is_y) {
  if (op == OpId::Multiply) return Arithmetic::Multiply;
  if (op == OpId::Add) return Arithmetic::Add;
  if (op == OpId::Subtract) return a_is_y ? Arithmetic::ReverseSubtract : Arithmetic::Subtract;
  if (!is_float(type)) return Arithmetic::None;
  switch (op) {
    case OpId::Divide: return a_is_y ? Arithmetic::ReverseDivide : Arithmetic::Divide;
    case OpId::MaxPairwise: return Arithmetic::Max;
    case OpId::MinPairwise: return Arithmetic::Min;
    case OpId::Axpy: return a_is_y ? Arithmetic::ReverseAxpy : Arithmetic::Axpy;
    case OpId::Negative: return Arithmetic::Negative;
    case OpId::Abs: return Arithmetic::Abs;
    case OpId::Sqrt: return Arithmetic::Sqrt;
    default: return Arithmetic::None;
  }
}

// Calls run(function), where function(a, b) gives the new a.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <DType kType, class Run>
DYAD_INLINE void visit_arithmetic(Arithmetic code, const Params& params, Run run) {
#define DYAD_CASE(name, op, x, y)                   \
  case Arithmetic::name:                            \
    return run([&](auto a, [[maybe_unused]] auto b) \
                   __attribute__((always_inline)) { return apply_op<OpId::op>(x, y, params); })
  switch (code) {
    DYAD_CASE(Multiply, Multiply, a, b);
    DYAD_CASE(Add, Add, a, b);
    DYAD_CASE(Subtract, Subtract, a, b);
    DYAD_CASE(ReverseSubtract, Subtract, b, a);
    default: break;
  }
  if constexpr (is_float(kType)) {
    switch (code) {
      DYAD_CASE(Divide, Divide, a, b);
      DYAD_CASE(ReverseDivide, Divide, b, a);
      DYAD_CASE(Max, MaxPairwise, a, b);
      DYAD_CASE(Min, MinPairwise, a, b);
      DYAD_CASE(Axpy, Axpy, a, b);
      DYAD_CASE(ReverseAxpy, Axpy, b, a);
      DYAD_CASE(Negative, Negative, a, a);
      DYAD_CASE(Abs, Abs, a, a);
      DYAD_CASE(Sqrt, Sqrt, a, a);
      default: break;
    }
  }
  DYAD_UNREACHABLE();
#undef DYAD_CASE
}

}  // namespace dyad::detail
