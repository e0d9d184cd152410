// Every op, once. Dispatch on both devices, the names in each language and the test sweep come from these
// rows. libnd4j's numbers for the ops are in loops/legacy_ops.h.
//
// ROW(id, name, arity, family, type rule, extra parameters, kernel)
//   id       is compiled into callers, so it never changes. A new op takes the next one.
//   arity    counts the operands. An op of one gets it as both x and y. Only a formula runs an op of three.
//   family   says which types the op accepts, and the rule which type it computes in; see typing.h.
//   kernel   is own(cost, fast forms) for an op that has a definition of its name in ops/definitions.
//            An alias is same_as(op) or reverse_of(op), and adds no code.
#pragma once

#include <ops/typing.h>

#define DYAD_CATALOGUE(ROW)                                                                       \
  ROW(0, Add, 2, Transform, Wrapping, none(), own(1, kShortRows))                                 \
  ROW(1, CopyPws, 2, Transform, Copy, none(), own(1))                                             \
  ROW(2, Divide, 2, Transform, Value, none(), own(5, kConstantDivisor | kHalves | kShortRows))    \
  ROW(3, Multiply, 2, Transform, Wrapping, none(), own(1, kShortRows))                            \
  ROW(4, Pow, 2, Transform, Value, none(), own(10, kLongChain | kCheapPowers | kCoarse))          \
  ROW(5, ReverseSubtract, 2, Transform, Wrapping, none(), reverse_of(OpId::Subtract))             \
  ROW(6, Subtract, 2, Transform, Wrapping, none(), own(1, kShortRows))                            \
  ROW(7, MaxPairwise, 2, Transform, Value, none(), own(1, kShortRows))                            \
  ROW(8, MinPairwise, 2, Transform, Value, none(), own(1, kShortRows))                            \
  ROW(9, Copy2, 2, Transform, Copy, none(), same_as(OpId::CopyPws))                               \
  ROW(10, Axpy, 2, Transform, Wrapping, needs(1), own(1))                                         \
  ROW(11, ReverseDivide, 2, Transform, Value, none(), reverse_of(OpId::Divide))                   \
  ROW(12, CompareAndSet, 2, Transform, Exact, ending_in_mode(4), own(1))                          \
  ROW(13, CompareAndReplace, 2, Transform, Exact, ending_in_mode(4), own(1))                      \
  ROW(14, Remainder, 2, Transform, Value, none(), own(5))                                         \
  ROW(15, FMod, 2, Transform, Value, none(), own(5, kConstantDivisor))                            \
  ROW(16, Atan2, 2, Transform, Real, none(), own(8))                                              \
  ROW(17, TruncateDiv, 2, Transform, Value, none(), own(5, kConstantDivisor))                     \
  ROW(18, FloorDiv, 2, Transform, Value, none(), own(5, kConstantDivisor))                        \
  ROW(19, FloorMod, 2, Transform, Value, none(), own(5, kConstantDivisor))                        \
  ROW(20, SquaredSubtract, 2, Transform, Wrapping, none(), own(1))                                \
  ROW(21, ReverseMod, 2, Transform, Value, none(), reverse_of(OpId::FMod))                        \
  ROW(22, SafeDivide, 2, Transform, Value, none(), own(5))                                        \
  ROW(23, Mod, 2, Transform, Value, none(), own(5, kConstantDivisor))                             \
  ROW(24, RelativeError, 2, Transform, Real, none(), own(5))                                      \
  ROW(25, BinaryRelativeError, 2, Transform, Real, needs(1), own(1))                              \
  ROW(26, BinaryMinimumAbsoluteRelativeError, 2, Transform, Real, needs(2), own(1))               \
  ROW(27, LogicalOr, 2, Transform, Wrapping, none(), own(1))                                      \
  ROW(28, LogicalXor, 2, Transform, Wrapping, none(), own(1))                                     \
  ROW(29, LogicalNot, 2, Transform, Value, none(), own(1))                                        \
  ROW(30, LogicalAnd, 2, Transform, Wrapping, none(), own(1))                                     \
  ROW(31, PowDerivative, 2, Transform, Real, none(), own(10, kLongChain))                         \
  ROW(32, LogPoissonLoss, 2, Transform, Real, none(), own(8))                                     \
  ROW(33, LogPoissonLossFull, 2, Transform, Real, none(), own(14))                                \
  ROW(34, AMaxPairwise, 2, Transform, Value, none(), own(1))                                      \
  ROW(35, AMinPairwise, 2, Transform, Value, none(), own(1))                                      \
  ROW(36, TruncateMod, 2, Transform, Value, none(), same_as(OpId::FMod))                          \
  ROW(37, ReplaceNans, 2, Transform, Wrapping, none(), own(1))                                    \
  ROW(38, DivideNoNan, 2, Transform, Value, none(), same_as(OpId::SafeDivide))                    \
  ROW(39, IGamma, 2, Transform, Real, none(), own(150))                                           \
  ROW(40, IGammac, 2, Transform, Real, none(), own(150))                                          \
  ROW(41, Xdivy, 2, Transform, Value, none(), own(5))                                             \
  ROW(42, Xlogy, 2, Transform, Real, none(), own(8))                                              \
  ROW(43, Xlog1py, 2, Transform, Real, none(), own(8))                                            \
  ROW(44, Ldexp, 2, Transform, Real, none(), own(1, kIntegerY))                                   \
  ROW(45, ReversePow, 2, Transform, Value, none(), reverse_of(OpId::Pow))                         \
  ROW(46, ShiftLeft, 2, Int, Shift, none(), own(1))                                               \
  ROW(47, ShiftRight, 2, Int, Shift, none(), own(1))                                              \
  ROW(48, CyclicShiftLeft, 2, Int, Rotation, none(), own(1))                                      \
  ROW(49, CyclicShiftRight, 2, Int, Rotation, none(), own(1))                                     \
  ROW(50, IntAnd, 2, Int, Wrapping, none(), own(1))                                               \
  ROW(51, IntOr, 2, Int, Wrapping, none(), own(1))                                                \
  ROW(52, IntXor, 2, Int, Wrapping, none(), own(1))                                               \
  ROW(53, IntPow, 2, Int, Value, none(), same_as(OpId::Pow))                                      \
  ROW(54, IntDivide, 2, Int, Value, none(), same_as(OpId::Divide))                                \
  ROW(55, IntReverseDivide, 2, Int, Value, none(), reverse_of(OpId::Divide))                      \
  ROW(56, EqualTo, 2, Bool, Comparison, none(), own(1))                                           \
  ROW(57, GreaterThan, 2, Bool, Comparison, none(), reverse_of(OpId::LessThan))                   \
  ROW(58, LessThan, 2, Bool, Comparison, none(), own(1))                                          \
  ROW(59, Epsilon, 2, Bool, Tolerance, optional(1), own(1))                                       \
  ROW(60, GreaterThanOrEqual, 2, Bool, Comparison, none(), reverse_of(OpId::LessThanOrEqual))     \
  ROW(61, MatchCondition, 2, Bool, Tolerance, ending_in_mode(3), own(1))                          \
  ROW(62, NotEqualTo, 2, Bool, Comparison, none(), own(1))                                        \
  ROW(63, And, 2, Bool, Comparison, optional(1), own(1))                                          \
  ROW(64, Or, 2, Bool, Comparison, optional(1), own(1))                                           \
  ROW(65, Xor, 2, Bool, Comparison, optional(1), own(1))                                          \
  ROW(66, Not, 2, Bool, Comparison, none(), same_as(OpId::NotEqualTo))                            \
  ROW(67, LessThanOrEqual, 2, Bool, Comparison, none(), own(1))                                   \
  ROW(68, ELU, 2, Transform, Real, none(), own(8))                                                \
  ROW(69, ELUDerivative, 2, Transform, Real, none(), own(8))                                      \
  ROW(70, SXELogitsSmoother, 2, Transform, Real, none(), own(1))                                  \
  ROW(71, LeakyRELU, 2, Transform, Exact, none(), own(1))                                         \
  ROW(72, LeakyRELUDerivative, 2, Transform, Exact, none(), own(1))                               \
  ROW(73, LogX, 2, Transform, Real, none(), own(16))                                              \
  ROW(74, RELU, 2, Transform, Exact, none(), own(1))                                              \
  ROW(75, RELU6, 2, Transform, Exact, none(), own(1))                                             \
  ROW(76, Step, 2, Transform, Exact, none(), own(1))                                              \
  ROW(77, LstmClip, 2, Transform, Exact, none(), own(1))                                          \
  ROW(78, SquaredReverseSubtract, 2, Transform, Wrapping, none(), same_as(OpId::SquaredSubtract)) \
  ROW(79, RELUDerivative, 2, Transform, Exact, none(), same_as(OpId::Step))                       \
  ROW(80, Negative, 1, Transform, Wrapping, none(), own(1))                                       \
  ROW(81, Abs, 1, Transform, Value, none(), own(1))                                               \
  ROW(82, Floor, 1, Transform, Wrapping, none(), own(1))                                          \
  ROW(83, Ceil, 1, Transform, Wrapping, none(), own(1))                                           \
  ROW(84, Rint, 1, Transform, Wrapping, none(), own(1))                                           \
  ROW(85, Sqrt, 1, Transform, Real, none(), own(5))                                               \
  ROW(86, Exp, 1, Transform, Real, none(), own(4))                                                \
  ROW(87, Expm1, 1, Transform, Real, none(), own(5))                                              \
  ROW(88, Log, 1, Transform, Real, none(), own(6))                                                \
  ROW(89, Log1p, 1, Transform, Real, none(), own(8))                                              \
  ROW(90, Tanh, 1, Transform, Real, none(), own(8))                                               \
  ROW(91, Sigmoid, 1, Transform, Real, none(), own(8))                                            \
  ROW(92, Erf, 1, Transform, Real, none(), own(8))                                                \
  ROW(93, Erfc, 1, Transform, Real, none(), own(12))                                              \
  ROW(94, Sin, 1, Transform, Real, none(), own(6))                                                \
  ROW(95, Cos, 1, Transform, Real, none(), own(6))                                                \
  ROW(96, Where, 3, Transform, Copy, none(), own(1))                                              \
  ROW(97, TrueDivide, 2, Transform, Real, none(), same_as(OpId::Divide))                          \
  ROW(98, Tan, 1, Transform, Real, none(), own(10))                                               \
  ROW(99, Asin, 1, Transform, Real, none(), own(6))                                               \
  ROW(100, Acos, 1, Transform, Real, none(), own(6))                                              \
  ROW(101, Atan, 1, Transform, Real, none(), own(6))                                              \
  ROW(102, Sinh, 1, Transform, Real, none(), own(8))                                              \
  ROW(103, Cosh, 1, Transform, Real, none(), own(8))                                              \
  ROW(104, Asinh, 1, Transform, Real, none(), own(12, kLongChain))                                \
  ROW(105, Acosh, 1, Transform, Real, none(), own(12, kLongChain))                                \
  ROW(106, Atanh, 1, Transform, Real, none(), own(8))                                             \
  ROW(107, Exp2, 1, Transform, Real, none(), own(4))                                              \
  ROW(108, Log2, 1, Transform, Real, none(), own(6))                                              \
  ROW(109, Log10, 1, Transform, Real, none(), own(6))                                             \
  ROW(110, Cbrt, 1, Transform, Real, none(), own(6))                                              \
  ROW(111, Hypot, 2, Transform, Real, none(), own(5))                                             \
  ROW(112, LogAddExp, 2, Transform, Real, none(), own(14))

// The rows that code is built from. No caller can name the last: it stands in for some ops on some types.
#define DYAD_KERNELS(ROW) \
  DYAD_CATALOGUE(ROW) ROW(254, OnLongIntegers, 2, Transform, LongIntegers, none(), own(6))

namespace dyad::inline DYAD_ABI {

enum class OpId : uint8_t {
#define DYAD_ROW(id, name, ...) name = (id),
  DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
};

namespace detail {

// The extra parameters that an op takes.
struct Extras {
  uint8_t count;
  bool required;
  bool has_mode;  // The last one picks a condition, and is no value.
};

// Ways to compute an op faster in special cases. Each gives the general form's bits, except kCoarse.
enum FastForm : uint8_t {
  kLongChain = 1,        // One long dependency chain bounds its speed, so loops give it more lanes at a time.
  kConstantDivisor = 2,  // It uses an integer y only as a divisor, so it can take a ConstantDivisor.
  kCheapPowers = 4,      // Definition::CheapPowers has formulas for some constant values of y.
  kCoarse = 8,           // Definition::Coarse replaces it when float32 computes a 16-bit result.
  kIntegerY = 16,        // Definition::IntegerY replaces it when y was an integer.
  kHalves = 32,          // Definition::Halves replaces it on float16 operands, where the lanes can run that.
  kShortRows = 64,       // It is cheap and often broadcast, so on floats one call of it takes many rows.
};

// Whose code an op runs.
struct KernelOfOp {
  OpId owner;
  bool reversed;  // The owner's definition gets y first.
  uint8_t forms;
  uint16_t cost;  // This is rough, and counted in additions.

  // Such an op loops until it converges, and needs many registers and much stack.
  DYAD_INLINE constexpr bool iterates() const { return cost >= 100; }
};

struct Op {
  OpId id;
  uint8_t arity;
  Family family;
  Rule rule;
  Extras extras;
  KernelOfOp kernel;

  // Such an op never reads x, and its kernel takes y twice.
  DYAD_INLINE constexpr bool reads_only_y() const { return rule == Rule::Copy || arity == 1; }
};

inline constexpr int kMaxArity = 3;

// A caller's own OpType is in no row.
inline constexpr OpId kCustomOpId{255};
inline constexpr Op kCustomOp{kCustomOpId,  2,  Family::Transform,
                              Rule::Custom, {}, {kCustomOpId, false, 0, 1}};

// The words of the rows.
template <OpId kId>
struct RowWords {
  static constexpr Extras none() { return {0, false, false}; }
  static constexpr Extras optional(uint8_t count) { return {count, false, false}; }
  static constexpr Extras needs(uint8_t count) { return {count, true, false}; }
  static constexpr Extras ending_in_mode(uint8_t count) { return {count, true, true}; }
  static constexpr KernelOfOp own(uint16_t cost, uint8_t forms = 0) { return {kId, false, forms, cost}; }
  static constexpr KernelOfOp same_as(OpId owner) { return {owner, false, 0, 0}; }
  static constexpr KernelOfOp reverse_of(OpId owner) { return {owner, true, 0, 0}; }
};

template <OpId kId>
inline constexpr Op kOp{};

#define DYAD_ROW(id, name, arity, family, rule, extras, kernel)     \
  template <>                                                       \
  inline constexpr Op kOp<OpId::name>{OpId::name,                   \
                                      arity,                        \
                                      Family::family,               \
                                      Rule::rule,                   \
                                      RowWords<OpId::name>::extras, \
                                      RowWords<OpId::name>::kernel};
DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW

inline constexpr Op kCatalogue[] = {
#define DYAD_ROW(id, name, ...) kOp<OpId::name>,
    DYAD_CATALOGUE(DYAD_ROW)
#undef DYAD_ROW
};
inline constexpr int kOpCount = sizeof kCatalogue / sizeof(Op);

constexpr const Op& op_of(OpId id) {
  return id == OpId::OnLongIntegers ? kOp<OpId::OnLongIntegers> : kCatalogue[static_cast<int>(id)];
}

// Whether the op's result on two integers is exact before it is rounded to a float z.
DYAD_INLINE constexpr bool keeps_digits(const Op& op, Types types) {
  const OpId kernel = op.kernel.owner;
  return is_float(types.z) && !is_float(types.x) && !is_float(types.y) &&
         (kernel == OpId::Add || kernel == OpId::Subtract || kernel == OpId::FMod ||
          kernel == OpId::FloorMod || kernel == OpId::Mod || kernel == OpId::Remainder);
}

// Whether OnLongIntegers runs in place of the op's own kernel, which would round an input.
DYAD_INLINE constexpr bool runs_on_long_integers(const Op& op, Types types) {
  return keeps_digits(op, types) && (size_of(types.x) == 8 || size_of(types.y) == 8);
}

// OnLongIntegers takes a 64-bit integer as if it were a float64, so that nothing converts it.
DYAD_INLINE constexpr DType unconverted(DType integer) {
  return size_of(integer) == 8 ? DType::Float64 : integer;
}

#define DYAD_ROW(number, name, ...) \
  static_assert(op_of(OpId::name).id == OpId::name, "rows are in the order of their ids");
DYAD_CATALOGUE(DYAD_ROW)
#undef DYAD_ROW

}  // namespace detail
}  // namespace dyad::inline DYAD_ABI
