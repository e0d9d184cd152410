// The op tables. Enums, dispatch, simdOps, `dyad ops` and the test sweep all come from these rows.
//
// ROW(opNum, name, type rule, extra parameters). The name is also that of the definition in
// ops/definitions; dyad/detail/typing.h explains the rules. Numbers from 100 up are Dyad's own.
#pragma once

#define DYAD_TRANSFORM_OPS(ROW)                               \
  ROW(0, Add, Wrapping, none())                               \
  ROW(1, CopyPws, Copy, none())                               \
  ROW(2, Divide, Value, none())                               \
  ROW(3, Multiply, Wrapping, none())                          \
  ROW(4, Pow, Value, none())                                  \
  ROW(5, ReverseSubtract, Wrapping, none())                   \
  ROW(6, Subtract, Wrapping, none())                          \
  ROW(7, MaxPairwise, Value, none())                          \
  ROW(8, MinPairwise, Value, none())                          \
  ROW(9, Copy2, Copy, none())                                 \
  ROW(10, Axpy, Wrapping, needs(1))                           \
  ROW(11, ReverseDivide, Value, none())                       \
  ROW(12, CompareAndSet, Condition, ending_in_mode(4))        \
  ROW(13, CompareAndReplace, Condition, ending_in_mode(4))    \
  ROW(14, Remainder, Value, none())                           \
  ROW(15, FMod, Value, none())                                \
  ROW(16, Atan2, Real, none())                                \
  ROW(17, TruncateDiv, Value, none())                         \
  ROW(18, FloorDiv, Value, none())                            \
  ROW(19, FloorMod, Value, none())                            \
  ROW(20, SquaredSubtract, Wrapping, none())                  \
  ROW(21, ReverseMod, Value, none())                          \
  ROW(22, SafeDivide, Value, none())                          \
  ROW(23, Mod, Value, none())                                 \
  ROW(24, RelativeError, Real, none())                        \
  ROW(25, BinaryRelativeError, Real, needs(1))                \
  ROW(26, BinaryMinimumAbsoluteRelativeError, Real, needs(2)) \
  ROW(27, LogicalOr, Wrapping, none())                        \
  ROW(28, LogicalXor, Wrapping, none())                       \
  ROW(29, LogicalNot, Value, none())                          \
  ROW(30, LogicalAnd, Wrapping, none())                       \
  ROW(31, PowDerivative, Real, none())                        \
  ROW(32, LogPoissonLoss, Real, none())                       \
  ROW(33, LogPoissonLossFull, Real, none())                   \
  ROW(34, AMaxPairwise, Value, none())                        \
  ROW(35, AMinPairwise, Value, none())                        \
  ROW(36, TruncateMod, Value, none())                         \
  ROW(37, ReplaceNans, Wrapping, none())                      \
  ROW(38, DivideNoNan, Value, none())                         \
  ROW(39, IGamma, Real, none())                               \
  ROW(40, IGammac, Real, none())                              \
  ROW(41, Xdivy, Value, none())                               \
  ROW(42, Xlogy, Real, none())                                \
  ROW(43, Xlog1py, Real, none())                              \
  ROW(100, Ldexp, Real, none())                               \
  ROW(101, ReversePow, Value, none())

#define DYAD_INT_OPS(ROW)                    \
  ROW(0, ShiftLeft, Shift, none())           \
  ROW(1, ShiftRight, Shift, none())          \
  ROW(2, CyclicShiftLeft, Rotation, none())  \
  ROW(3, CyclicShiftRight, Rotation, none()) \
  ROW(4, IntAnd, Wrapping, none())           \
  ROW(5, IntOr, Wrapping, none())            \
  ROW(6, IntXor, Wrapping, none())           \
  ROW(100, IntPow, Value, none())            \
  ROW(101, IntDivide, Value, none())         \
  ROW(102, IntReverseDivide, Value, none())

#define DYAD_BOOL_OPS(ROW)                             \
  ROW(0, EqualTo, Comparison, none())                  \
  ROW(1, GreaterThan, Comparison, none())              \
  ROW(2, LessThan, Comparison, none())                 \
  ROW(3, Epsilon, Tolerance, optional(1))              \
  ROW(4, GreaterThanOrEqual, Comparison, none())       \
  ROW(5, MatchCondition, Tolerance, ending_in_mode(3)) \
  ROW(6, NotEqualTo, Comparison, none())               \
  ROW(7, And, Comparison, optional(1))                 \
  ROW(8, Or, Comparison, optional(1))                  \
  ROW(9, Xor, Comparison, optional(1))                 \
  ROW(10, Not, Comparison, none())                     \
  ROW(11, LessThanOrEqual, Comparison, none())

#define DYAD_ALL_OPS(ROW) DYAD_TRANSFORM_OPS(ROW) DYAD_INT_OPS(ROW) DYAD_BOOL_OPS(ROW)

namespace sd {

using LongType = long long;

namespace pairwise {
#define DYAD_ROW(number, name, ...) name = (number),
enum Ops { DYAD_TRANSFORM_OPS(DYAD_ROW) };
enum IntOps { DYAD_INT_OPS(DYAD_ROW) };
enum BoolOps { DYAD_BOOL_OPS(DYAD_ROW) };
#undef DYAD_ROW
}  // namespace pairwise

}  // namespace sd

using Nd4jLong = sd::LongType;
