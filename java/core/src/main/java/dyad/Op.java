package dyad;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every op. Each computes {@code z = op(x, y)}, unless it says that it has one operand or three.
 *
 * <p>A new result has the shape that x and y broadcast to, and the type that NumPy 2 promotes them to. A
 * given z may have any type that the op can write, and may be x or y. {@code extras} are the op's extra
 * parameters, which the constants call p. They are held as doubles, so an integer that a double would round
 * is refused. Later releases may add constants anywhere, so store a name or an
 * {@link #id}, and not an ordinal.
 */
public enum Op {
  /** Transform op 0: {@code x + y}. */
  ADD(0, 0),
  /** Transform op 1: {@code y}. */
  COPY_PWS(1, 1),
  /** Transform op 2: {@code x / y}; integers truncate. */
  DIVIDE(2, 2),
  /** Transform op 3: {@code x * y}. */
  MULTIPLY(3, 3),
  /** Transform op 4: {@code pow(x, y)}. */
  POW(4, 4),
  /** Transform op 5: {@code y - x}. */
  REVERSE_SUBTRACT(5, 5),
  /** Transform op 6: {@code x - y}. */
  SUBTRACT(6, 6),
  /** Transform op 7: {@code Math.max(x, y)}. */
  MAX_PAIRWISE(7, 7),
  /** Transform op 8: {@code Math.min(x, y)}. */
  MIN_PAIRWISE(8, 8),
  /** Transform op 9: {@code y}. */
  COPY2(9, 9),
  /** Transform op 10: {@code Math.fma(p[0], x, y)}. */
  AXPY(10, 10),
  /** Transform op 11: {@code y / x}; integers truncate. */
  REVERSE_DIVIDE(11, 11),
  /** Transform op 12: y where a condition holds for y, else x; p is {@code [c, unused, eps, mode]}. */
  COMPARE_AND_SET(12, 12),
  /** Transform op 13: y where a condition holds for x, else x; p is {@code [c, unused, eps, mode]}. */
  COMPARE_AND_REPLACE(13, 13),
  /** Transform op 14: {@code Math.IEEEremainder(x, y)}. */
  REMAINDER(14, 14),
  /** Transform op 15: {@code x % y}. */
  FMOD(15, 15),
  /** Transform op 16: {@code Math.atan2(y, x)}, with y first. */
  ATAN2(16, 16),
  /** Transform op 17: {@code x / y}, rounded towards zero. */
  TRUNCATE_DIV(17, 17),
  /** Transform op 18: {@code x / y}, rounded down. */
  FLOOR_DIV(18, 18),
  /** Transform op 19: the remainder that has y's sign. */
  FLOOR_MOD(19, 19),
  /** Transform op 20: {@code (x - y) * (x - y)}. */
  SQUARED_SUBTRACT(20, 20),
  /** Transform op 21: {@code y % x}. */
  REVERSE_MOD(21, 21),
  /** Transform op 22: {@code y == 0 ? 0 : x / y}. */
  SAFE_DIVIDE(22, 22),
  /** Transform op 23: {@link #FLOOR_MOD} for floats, and {@link #FMOD} for integers. */
  MOD(23, 23),
  /** Transform op 24: {@code abs(x - y) / (abs(x) + abs(y))}, or 0 if both are 0. */
  RELATIVE_ERROR(24, 24),
  /** Transform op 25: 1 if the relative error is over p[0], else 0. */
  BINARY_RELATIVE_ERROR(25, 25),
  /** Transform op 26: {@link #BINARY_RELATIVE_ERROR}, but 0 if {@code abs(x - y) < p[1]}. */
  BINARY_MINIMUM_ABSOLUTE_RELATIVE_ERROR(26, 26),
  /** Transform op 27: {@code x | y}, bit by bit. */
  LOGICAL_OR(27, 27),
  /** Transform op 28: {@code x ^ y}, bit by bit. */
  LOGICAL_XOR(28, 28),
  /** Transform op 29: 0 if both are non-zero as integers, else 1. */
  LOGICAL_NOT(29, 29),
  /** Transform op 30: {@code x & y}, bit by bit. */
  LOGICAL_AND(30, 30),
  /** Transform op 31: {@code y * pow(x, y - 1)}. */
  POW_DERIVATIVE(31, 31),
  /** Transform op 32: {@code exp(y) - x * y}. */
  LOG_POISSON_LOSS(32, 32),
  /** Transform op 33: {@link #LOG_POISSON_LOSS} plus Stirling's approximation of ln(x!). */
  LOG_POISSON_LOSS_FULL(33, 33),
  /** Transform op 34: the operand of larger magnitude, or y on a tie. */
  AMAX_PAIRWISE(34, 34),
  /** Transform op 35: the operand of smaller magnitude, or y on a tie. */
  AMIN_PAIRWISE(35, 35),
  /** Transform op 36: {@code x % y}. */
  TRUNCATE_MOD(36, 36),
  /** Transform op 37: {@code isNaN(x) ? y : x}. */
  REPLACE_NANS(37, 37),
  /** Transform op 38: {@code y == 0 ? 0 : x / y}. */
  DIVIDE_NO_NAN(38, 38),
  /** Transform op 39: the regularised lower incomplete gamma function P(x, y). */
  IGAMMA(39, 39),
  /** Transform op 40: the regularised upper incomplete gamma function Q(x, y). */
  IGAMMAC(40, 40),
  /** Transform op 41: {@code x == 0 ? 0 : x / y}. */
  XDIVY(41, 41),
  /** Transform op 42: {@code x == 0 ? 0 : x * log(y)}. */
  XLOGY(42, 42),
  /** Transform op 43: {@code x == 0 ? 0 : x * log1p(y)}. */
  XLOG1PY(43, 43),
  /** Transform op 100: {@code x * pow(2, trunc(y))}, rounded once. */
  LDEXP(44, 100),
  /** Transform op 101: {@code pow(y, x)}. */
  REVERSE_POW(45, 101),
  /** Int op 0: {@code x << y}, or 0 for a count outside the width. */
  SHIFT_LEFT(46, 0),
  /** Int op 1: {@code x >> y}; a count outside the width shifts every bit out. */
  SHIFT_RIGHT(47, 1),
  /** Int op 2: x's bits rotated left by y. */
  CYCLIC_SHIFT_LEFT(48, 2),
  /** Int op 3: x's bits rotated right by y. */
  CYCLIC_SHIFT_RIGHT(49, 3),
  /** Int op 4: {@code x & y}. */
  INT_AND(50, 4),
  /** Int op 5: {@code x | y}. */
  INT_OR(51, 5),
  /** Int op 6: {@code x ^ y}. */
  INT_XOR(52, 6),
  /** Int op 100: {@code pow(x, y)} in x's type. */
  INT_POW(53, 100),
  /** Int op 101: {@code x / y} in x's type. */
  INT_DIVIDE(54, 101),
  /** Int op 102: {@code y / x} in x's type. */
  INT_REVERSE_DIVIDE(55, 102),
  /** Bool op 0: {@code x == y}. */
  EQUAL_TO(56, 0),
  /** Bool op 1: {@code x > y}. */
  GREATER_THAN(57, 1),
  /** Bool op 2: {@code x < y}. */
  LESS_THAN(58, 2),
  /** Bool op 3: {@code abs(x - y) <= max(p[0], 1e-5)}; p is optional. */
  EPSILON(59, 3),
  /** Bool op 4: {@code x >= y}. */
  GREATER_THAN_OR_EQUAL(60, 4),
  /** Bool op 5: whether a condition holds for x against y; p is {@code [unused, eps, mode]}. */
  MATCH_CONDITION(61, 5),
  /** Bool op 6: {@code x != y}. */
  NOT_EQUAL_TO(62, 6),
  /** Bool op 7: {@code x != p[0] && y != p[0]}; p[0] is 0 unless given. */
  AND(63, 7),
  /** Bool op 8: {@code x != p[0] || y != p[0]}; p[0] is 0 unless given. */
  OR(64, 8),
  /** Bool op 9: {@code x != p[0] ^ y != p[0]}; p[0] is 0 unless given. */
  XOR(65, 9),
  /** Bool op 10: {@code x != y}. */
  NOT(66, 10),
  /** Bool op 11: {@code x <= y}. */
  LESS_THAN_OR_EQUAL(67, 11),
  /** Transform op 102: {@code x if x >= 0, else y * expm1(x)}. */
  ELU(68, 102),
  /** Transform op 103: {@code 1 if x >= 0, else y * exp(x)}. */
  ELU_DERIVATIVE(69, 103),
  /** Transform op 104: {@code x * (1 - y) + 0.5 * y}. */
  SXE_LOGITS_SMOOTHER(70, 104),
  /** Transform op 105: {@code y * x if x < 0, else x}. */
  LEAKY_RELU(71, 105),
  /** Transform op 106: {@code 1 if x >= 0, else y}. */
  LEAKY_RELU_DERIVATIVE(72, 106),
  /** Transform op 107: {@code ln(x) / ln(y)}. */
  LOG_X(73, 107),
  /** Transform op 108: {@code y if x < y, else x}. */
  RELU(74, 108),
  /** Transform op 109: {@code RELU if that is under 6, else 6, so 6 for a NaN}. */
  RELU6(75, 109),
  /** Transform op 110: {@code 1 if x > y, else 0}. */
  STEP(76, 110),
  /** Transform op 111: {@code y if x > y; else -y if x < -y; else x}. */
  LSTM_CLIP(77, 111),
  /** Transform op 112: {@code (x - y) * (x - y)}. */
  SQUARED_REVERSE_SUBTRACT(78, 112),
  /** Transform op 113: {@code 1 if x > y, else 0}. */
  RELU_DERIVATIVE(79, 113),
  /** Transform op 200, of one operand: {@code -x}. */
  NEGATIVE(80, 200),
  /** Transform op 201, of one operand: {@code abs(x)}. */
  ABS(81, 201),
  /** Transform op 202, of one operand: {@code floor(x)}. */
  FLOOR(82, 202),
  /** Transform op 203, of one operand: {@code ceil(x)}. */
  CEIL(83, 203),
  /** Transform op 204, of one operand: {@code rint(x)}. */
  RINT(84, 204),
  /** Transform op 205, of one operand: {@code sqrt(x)}. */
  SQRT(85, 205),
  /** Transform op 206, of one operand: {@code exp(x)}. */
  EXP(86, 206),
  /** Transform op 207, of one operand: {@code exp(x) - 1}. */
  EXPM1(87, 207),
  /** Transform op 208, of one operand: {@code log(x)}. */
  LOG(88, 208),
  /** Transform op 209, of one operand: {@code log(1 + x)}. */
  LOG1P(89, 209),
  /** Transform op 210, of one operand: {@code tanh(x)}. */
  TANH(90, 210),
  /** Transform op 211, of one operand: {@code 1 / (1 + exp(-x))}. */
  SIGMOID(91, 211),
  /** Transform op 212, of one operand: {@code erf(x)}. */
  ERF(92, 212),
  /** Transform op 213, of one operand: {@code 1 - erf(x)}. */
  ERFC(93, 213),
  /** Transform op 214, of one operand: {@code sin(x)}. */
  SIN(94, 214),
  /** Transform op 215, of one operand: {@code cos(x)}. */
  COS(95, 215),
  /** Transform op 216, of three operands: the second where the first is not zero, and otherwise the third. */
  WHERE(96, 216),
  /** Transform op 114: {@code x / y}, in float64 for integers. */
  TRUE_DIVIDE(97, 114),
  /** Transform op 217, of one operand: {@code tan(x)}. */
  TAN(98, 217),
  /** Transform op 218, of one operand: {@code asin(x)}. */
  ASIN(99, 218),
  /** Transform op 219, of one operand: {@code acos(x)}. */
  ACOS(100, 219),
  /** Transform op 220, of one operand: {@code atan(x)}. */
  ATAN(101, 220),
  /** Transform op 221, of one operand: {@code sinh(x)}. */
  SINH(102, 221),
  /** Transform op 222, of one operand: {@code cosh(x)}. */
  COSH(103, 222),
  /** Transform op 223, of one operand: {@code asinh(x)}. */
  ASINH(104, 223),
  /** Transform op 224, of one operand: {@code acosh(x)}. */
  ACOSH(105, 224),
  /** Transform op 225, of one operand: {@code atanh(x)}. */
  ATANH(106, 225),
  /** Transform op 226, of one operand: {@code exp2(x)}. */
  EXP2(107, 226),
  /** Transform op 227, of one operand: {@code log2(x)}. */
  LOG2(108, 227),
  /** Transform op 228, of one operand: {@code log10(x)}. */
  LOG10(109, 228),
  /** Transform op 229, of one operand: {@code cbrt(x)}. */
  CBRT(110, 229),
  /** Transform op 115: {@code Math.hypot(x, y)}. */
  HYPOT(111, 115),
  /** Transform op 116: {@code log(exp(x) + exp(y))}, with no overflow on the way. */
  LOG_ADD_EXP(112, 116);

  private static final Op[] BY_ID =
      Stream.of(values()).sorted(Comparator.comparingInt(Op::id)).toArray(Op[] ::new);

  private final int id;
  private final int opNum;

  Op(int id, int opNum) {
    this.id = id;
    this.opNum = opNum;
  }

  static Op withId(int id) {
    if (id >= BY_ID.length) throw new IllegalArgumentException("this release has no op of id " + id);
    return BY_ID[id];
  }

  /** Returns the op's number in Dyad's catalogue. No other op has it, and no release changes it. */
  public int id() { return id; }

  /**
   * Returns the op's number in libnd4j's pairwise table of its family. The scalar and broadcast tables have
   * other numbers, so pass {@link NativeOps} the op itself.
   */
  public int opNum() { return opNum; }

  /** Returns the result as a new array. */
  public NDArray apply(NDArray x, NDArray y, Number... extras) {
    return Calls.apply(this, x, y, Numbers.extras(extras));
  }

  /** Returns the result as a new array. */
  public NDArray apply(NDArray x, Number y, Number... extras) {
    return Calls.apply(this, x, y, Numbers.extras(extras));
  }

  /** Returns the result as a new array. */
  public NDArray apply(Number x, NDArray y, Number... extras) {
    return Calls.apply(this, x, y, Numbers.extras(extras));
  }

  /** Writes the result to z, and returns z. */
  public NDArray apply(NDArray x, NDArray y, NDArray z, Number... extras) {
    return Calls.applyInto(this, x, y, z, Numbers.extras(extras));
  }

  /** Writes the result to z, and returns z. */
  public NDArray apply(NDArray x, Number y, NDArray z, Number... extras) {
    return Calls.applyInto(this, x, y, z, Numbers.extras(extras));
  }

  /** Writes the result to z, and returns z. */
  public NDArray apply(Number x, NDArray y, NDArray z, Number... extras) {
    return Calls.applyInto(this, x, y, z, Numbers.extras(extras));
  }

  /** Returns the result of an op of one operand as a new array. */
  public NDArray apply(NDArray x) { return Calls.evaluate(id, null, x); }

  /** Writes the result to z, and returns z. There is an NDArray or a Number for each of the op's operands. */
  public NDArray applyInto(NDArray z, Object... operands) { return Calls.evaluateInto(id, z, operands); }

  /** Returns this op of one operand as a step of an {@link Expression}. */
  public Term apply(Term x) { return Term.step(this, x); }

  /** Returns this op as a step of an {@link Expression}. */
  public Term apply(Term x, Term y, Number... extras) {
    return Term.step(this, x, y, Numbers.extras(extras));
  }

  /** Returns this op as a step of an {@link Expression}. */
  public Term apply(Term x, Number y, Number... extras) {
    return Term.step(this, x, y, Numbers.extras(extras));
  }

  /** Returns this op as a step of an {@link Expression}. */
  public Term apply(Number x, Term y, Number... extras) {
    return Term.step(this, x, y, Numbers.extras(extras));
  }

  /** Computes each {@code z[i] = op(x[i], y[i])} in one native call, after checking them all. */
  public void applyBatch(List<NDArray> x, List<NDArray> y, List<NDArray> z, Number... extras) {
    Calls.applyBatch(this, x, y, z, Numbers.extras(extras));
  }

  /** Computes each {@code z[i] = op(x[i], y)} in one native call, after checking them all. */
  public void applyBatch(List<NDArray> x, Number y, List<NDArray> z, Number... extras) {
    Calls.applyBatch(this, x, y, z, Numbers.extras(extras));
  }
}
