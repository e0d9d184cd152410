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
  ROW(101, ReversePow)                        \
  ROW(102, ELU)                               \
  ROW(103, ELUDerivative)                     \
  ROW(104, SXELogitsSmoother)                 \
  ROW(105, LeakyRELU)                         \
  ROW(106, LeakyRELUDerivative)               \
  ROW(107, LogX)                              \
  ROW(108, RELU)                              \
  ROW(109, RELU6)                             \
  ROW(110, Step)                              \
  ROW(111, LstmClip)                          \
  ROW(112, SquaredReverseSubtract)            \
  ROW(113, RELUDerivative)                    \
  ROW(114, TrueDivide)                        \
  ROW(115, Hypot)                             \
  ROW(116, LogAddExp)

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

#define DYAD_PAIRWISE_OPS(ROW) DYAD_TRANSFORM_OPS(ROW) DYAD_INT_OPS(ROW) DYAD_BOOL_OPS(ROW)

// The scalar and broadcast classes number the transform ops in their own ways, and the others as above.
#define DYAD_SCALAR_OPS(ROW)      \
  ROW(0, Add)                     \
  ROW(1, Subtract)                \
  ROW(2, Multiply)                \
  ROW(3, Divide)                  \
  ROW(4, ReverseDivide)           \
  ROW(5, ReverseSubtract)         \
  ROW(6, MaxPairwise)             \
  ROW(7, ELU)                     \
  ROW(8, ELUDerivative)           \
  ROW(13, MinPairwise)            \
  ROW(14, CopyPws)                \
  ROW(15, Mod)                    \
  ROW(16, ReverseMod)             \
  ROW(17, Remainder)              \
  ROW(18, FMod)                   \
  ROW(19, TruncateDiv)            \
  ROW(20, FloorDiv)               \
  ROW(21, FloorMod)               \
  ROW(22, SquaredSubtract)        \
  ROW(23, SafeDivide)             \
  ROW(24, AMaxPairwise)           \
  ROW(25, AMinPairwise)           \
  ROW(26, Atan2)                  \
  ROW(27, LogicalOr)              \
  ROW(28, LogicalXor)             \
  ROW(29, LogicalNot)             \
  ROW(30, LogicalAnd)             \
  ROW(31, Pow)                    \
  ROW(32, PowDerivative)          \
  ROW(33, CompareAndSet)          \
  ROW(34, SXELogitsSmoother)      \
  ROW(35, LeakyRELU)              \
  ROW(36, LeakyRELUDerivative)    \
  ROW(37, ReplaceNans)            \
  ROW(38, LogX)                   \
  ROW(39, RELU)                   \
  ROW(40, RELU6)                  \
  ROW(41, Step)                   \
  ROW(42, LstmClip)               \
  ROW(43, TruncateMod)            \
  ROW(44, SquaredReverseSubtract) \
  ROW(45, ReversePow)             \
  ROW(46, DivideNoNan)            \
  ROW(47, IGamma)                 \
  ROW(48, IGammac)                \
  ROW(49, RELUDerivative)         \
  ROW(50, Xdivy)                  \
  ROW(51, Xlogy)                  \
  ROW(52, Xlog1py)                \
  ROW(100, Ldexp)

#define DYAD_BROADCAST_OPS(ROW) \
  ROW(0, Add)                   \
  ROW(1, Subtract)              \
  ROW(2, Multiply)              \
  ROW(3, Divide)                \
  ROW(4, ReverseDivide)         \
  ROW(5, ReverseSubtract)       \
  ROW(6, CopyPws)               \
  ROW(7, Pow)                   \
  ROW(13, MinPairwise)          \
  ROW(14, MaxPairwise)          \
  ROW(15, AMinPairwise)         \
  ROW(16, AMaxPairwise)         \
  ROW(17, SquaredSubtract)      \
  ROW(18, FloorMod)             \
  ROW(19, FloorDiv)             \
  ROW(20, ReverseMod)           \
  ROW(21, SafeDivide)           \
  ROW(22, Mod)                  \
  ROW(23, TruncateDiv)          \
  ROW(26, Atan2)                \
  ROW(27, LogicalOr)            \
  ROW(28, LogicalXor)           \
  ROW(29, LogicalNot)           \
  ROW(30, LogicalAnd)           \
  ROW(31, DivideNoNan)          \
  ROW(32, IGamma)               \
  ROW(33, IGammac)              \
  ROW(34, PowDerivative)        \
  ROW(35, Xdivy)                \
  ROW(36, Xlogy)                \
  ROW(37, Xlog1py)              \
  ROW(100, Ldexp)

// The ops of one and three operands have numbers in the transform family for dyad.h, but no legacy class runs
// them.
#define DYAD_FORMULA_OPS(ROW) \
  ROW(200, Negative)          \
  ROW(201, Abs)               \
  ROW(202, Floor)             \
  ROW(203, Ceil)              \
  ROW(204, Rint)              \
  ROW(205, Sqrt)              \
  ROW(206, Exp)               \
  ROW(207, Expm1)             \
  ROW(208, Log)               \
  ROW(209, Log1p)             \
  ROW(210, Tanh)              \
  ROW(211, Sigmoid)           \
  ROW(212, Erf)               \
  ROW(213, Erfc)              \
  ROW(214, Sin)               \
  ROW(215, Cos)               \
  ROW(216, Where)             \
  ROW(217, Tan)               \
  ROW(218, Asin)              \
  ROW(219, Acos)              \
  ROW(220, Atan)              \
  ROW(221, Sinh)              \
  ROW(222, Cosh)              \
  ROW(223, Asinh)             \
  ROW(224, Acosh)             \
  ROW(225, Atanh)             \
  ROW(226, Exp2)              \
  ROW(227, Log2)              \
  ROW(228, Log10)             \
  ROW(229, Cbrt)

namespace sd {

using LongType = long long;

#define DYAD_ROW(number, name) name = (number),
namespace pairwise {
enum Ops { DYAD_TRANSFORM_OPS(DYAD_ROW) };
enum IntOps { DYAD_INT_OPS(DYAD_ROW) };
enum BoolOps { DYAD_BOOL_OPS(DYAD_ROW) };
}  // namespace pairwise

namespace scalar {
enum Ops { DYAD_SCALAR_OPS(DYAD_ROW) };
enum IntOps { DYAD_INT_OPS(DYAD_ROW) };
enum BoolOps { DYAD_BOOL_OPS(DYAD_ROW) };
}  // namespace scalar

namespace broadcast {
enum Ops { DYAD_BROADCAST_OPS(DYAD_ROW) };
enum IntOps { DYAD_INT_OPS(DYAD_ROW) };
enum BoolOps { DYAD_BOOL_OPS(DYAD_ROW) };
}  // namespace broadcast
#undef DYAD_ROW

// libnd4j's hint to a broadcast. Only the last five mean anything to Dyad; see loops/broadcasting.h.
struct LoopKind {
  enum Kind {
    SMALLARR2DX,
    EWS1,
    EWSNONZERO,
    RANK1,
    RANK2,
    RANK3,
    RANK4,
    RANK5,
    X_EWSNONZERO,
    Y_EWSNONZERO,
    Z_EWSNONZERO,
    COMMON,
    BROADCAST_SCALAR_X,
    BROADCAST_SCALAR_Y,
    BROADCAST_3D,
    BROADCAST_4D,
    BROADCAST_5D
  };
};

}  // namespace sd

using Nd4jLong = sd::LongType;
