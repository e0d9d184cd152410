// libnd4j's tables, which give the ops of ops/catalogue.h their opNums: ROW(opNum, op). Numbers from 100 up
// are Dyad's own.
#pragma once

#define DYAD_TRANSFORM_OPS(ROW)               \
  ROW(0, Add)                                 \
  ROW(1, CopyPws)                             \
  ROW(2, Divide)                              \
  ROW(3, Multiply)                            \
  ROW(4, Pow)                                 \
  ROW(5, ReverseSubtract)                     \
  ROW(6, Subtract)                            \
  ROW(7, MaxPairwise)                         \
  ROW(8, MinPairwise)                         \
  ROW(9, Copy2)                               \
  ROW(10, Axpy)                               \
  ROW(11, ReverseDivide)                      \
  ROW(12, CompareAndSet)                      \
  ROW(13, CompareAndReplace)                  \
  ROW(14, Remainder)                          \
  ROW(15, FMod)                               \
  ROW(16, Atan2)                              \
  ROW(17, TruncateDiv)                        \
  ROW(18, FloorDiv)                           \
  ROW(19, FloorMod)                           \
  ROW(20, SquaredSubtract)                    \
  ROW(21, ReverseMod)                         \
  ROW(22, SafeDivide)                         \
  ROW(23, Mod)                                \
  ROW(24, RelativeError)                      \
  ROW(25, BinaryRelativeError)                \
  ROW(26, BinaryMinimumAbsoluteRelativeError) \
  ROW(27, LogicalOr)                          \
  ROW(28, LogicalXor)                         \
  ROW(29, LogicalNot)                         \
  ROW(30, LogicalAnd)                         \
  ROW(31, PowDerivative)                      \
  ROW(32, LogPoissonLoss)                     \
  ROW(33, LogPoissonLossFull)                 \
  ROW(34, AMaxPairwise)                       \
  ROW(35, AMinPairwise)                       \
  ROW(36, TruncateMod)                        \
  ROW(37, ReplaceNans)                        \
  ROW(38, DivideNoNan)                        \
  ROW(39, IGamma)                             \
  ROW(40, IGammac)                            \
  ROW(41, Xdivy)                              \
  ROW(42, Xlogy)                              \
  ROW(43, Xlog1py)                            \
  ROW(100, Ldexp)                             \
  ROW(101, ReversePow)

#define DYAD_INT_OPS(ROW)  \
  ROW(0, ShiftLeft)        \
  ROW(1, ShiftRight)       \
  ROW(2, CyclicShiftLeft)  \
  ROW(3, CyclicShiftRight) \
  ROW(4, IntAnd)           \
  ROW(5, IntOr)            \
  ROW(6, IntXor)           \
  ROW(100, IntPow)         \
  ROW(101, IntDivide)      \
  ROW(102, IntReverseDivide)

#define DYAD_BOOL_OPS(ROW)   \
  ROW(0, EqualTo)            \
  ROW(1, GreaterThan)        \
  ROW(2, LessThan)           \
  ROW(3, Epsilon)            \
  ROW(4, GreaterThanOrEqual) \
  ROW(5, MatchCondition)     \
  ROW(6, NotEqualTo)         \
  ROW(7, And)                \
  ROW(8, Or)                 \
  ROW(9, Xor)                \
  ROW(10, Not)               \
  ROW(11, LessThanOrEqual)

#define DYAD_ALL_OPS(ROW) DYAD_TRANSFORM_OPS(ROW) DYAD_INT_OPS(ROW) DYAD_BOOL_OPS(ROW)

namespace sd {

using LongType = long long;

namespace pairwise {
#define DYAD_ROW(number, name) name = (number),
enum Ops { DYAD_TRANSFORM_OPS(DYAD_ROW) };
enum IntOps { DYAD_INT_OPS(DYAD_ROW) };
enum BoolOps { DYAD_BOOL_OPS(DYAD_ROW) };
#undef DYAD_ROW
}  // namespace pairwise

}  // namespace sd

using Nd4jLong = sd::LongType;
