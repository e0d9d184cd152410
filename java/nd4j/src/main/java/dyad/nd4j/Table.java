package dyad.nd4j;

import static dyad.nd4j.SingleOps.*;
import static org.nd4j.linalg.api.buffer.DataType.*;

import dyad.Op;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.broadcast.*;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.*;
import org.nd4j.linalg.api.ops.impl.scalar.*;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.*;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.bool.*;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.*;
import org.nd4j.linalg.api.ops.impl.transforms.floating.Sqrt;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.LeakyReLUDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.*;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.*;
import org.nd4j.linalg.api.ops.impl.transforms.same.*;
import org.nd4j.linalg.api.ops.impl.transforms.strict.*;

/**
 * The ops that Dyad takes. A legacy op is known by its exact class, since op numbers are not unique. A custom
 * op is known by its name, as in stock. A row has only the types in which the tests find stock's results.
 */
final class Table {
  private static final Set<DataType> WIDE_FLOATS = EnumSet.of(FLOAT, DOUBLE);
  private static final Set<DataType> FLOATS = EnumSet.of(FLOAT16, BFLOAT16, FLOAT, DOUBLE);
  private static final Set<DataType> UNSIGNED = EnumSet.of(UINT8, UINT16, UINT32, UINT64);
  private static final Set<DataType> INTEGERS = union(EnumSet.of(INT8, INT16, INT32, INT64), UNSIGNED);
  private static final Set<DataType> NUMBERS = union(FLOATS, INTEGERS);
  // Stock's 16-bit floats are equal only if their bits are, and it rounds to them after each step of an op.
  private static final Set<DataType> WIDE_NUMBERS = union(WIDE_FLOATS, INTEGERS);
  private static final Set<DataType> BOOLS = EnumSet.of(BOOL);
  private static final Set<DataType> ALL = union(NUMBERS, BOOLS);

  // An op may have several rows, for different types or counts of inputs.
  private static final Map<Object, List<Row>> ROWS = new HashMap<>();

  static {
    add(NUMBERS, binary(Op.ADD), "add", ScalarAdd.class, BroadcastAddOp.class);
    add(NUMBERS, binary(Op.SUBTRACT), "subtract", ScalarSubtraction.class, BroadcastSubOp.class);
    add(NUMBERS, binary(Op.MULTIPLY), "multiply", ScalarMultiplication.class, BroadcastMulOp.class);
    add(NUMBERS, binary(Op.DIVIDE), "divide", ScalarDivision.class, BroadcastDivOp.class);
    add(WIDE_FLOATS, binary(Op.DIVIDE), "realdiv");
    add(NUMBERS, binary(Op.REVERSE_SUBTRACT), "reversesubtract", ScalarReverseSubtraction.class,
        BroadcastRSubOp.class);
    add(NUMBERS, binary(Op.REVERSE_DIVIDE), "reversedivide", ScalarReverseDivision.class,
        BroadcastRDivOp.class);
    add(WIDE_NUMBERS, binary(Op.DIVIDE_NO_NAN), "divide_no_nan");
    add(WIDE_NUMBERS, binary(Op.SQUARED_SUBTRACT), "squaredsubtract");
    add(FLOATS, binary(Op.FMOD), ScalarFMod.class, FModOp.class);
    add(FLOATS, binary(Op.REMAINDER), ScalarRemainder.class, RemainderOp.class);
    add(INTEGERS, binary(Op.MOD), "mod");
    add(WIDE_FLOATS, Formulas.floorMod(), "floormod");
    add(INTEGERS, binary(Op.DIVIDE), "floordiv");
    add(WIDE_FLOATS, Formulas.floorDiv(), "floordiv");
    add(FLOATS, binary(Op.POW), "Pow", Pow.class, PowPairwise.class);
    add(WIDE_FLOATS, binary(Op.POW_DERIVATIVE), PowDerivative.class);
    add(FLOATS, swapped(Op.ATAN2), "tf_atan2");
    add(FLOATS, binary(Op.LOG_X), LogX.class);

    // Stock's maximum is x if x > y, and else y, so a NaN x gives y. That is RELU with its operands swapped.
    add(NUMBERS, swapped(Op.RELU).when(Table::keepsOperandOrder), "maximum", ScalarMax.class,
        BroadcastMax.class, Max.class);
    add(INTEGERS, binary(Op.MIN_PAIRWISE), "minimum", ScalarMin.class, BroadcastMin.class, Min.class);
    add(FLOATS, Formulas.minimum().when(Table::keepsOperandOrder), "minimum", ScalarMin.class,
        BroadcastMin.class, Min.class);

    add(NUMBERS, binary(Op.RELU), RectifiedLinear.class);
    add(NUMBERS, binary(Op.RELU6), Relu6.class);
    add(NUMBERS, binary(Op.LEAKY_RELU), LeakyReLU.class);
    add(NUMBERS, binary(Op.LEAKY_RELU_DERIVATIVE), LeakyReLUDerivative.class);
    add(NUMBERS, binary(Op.STEP), Step.class);
    add(WIDE_FLOATS, Formulas.reluGradient(), "relu_bp");
    add(WIDE_FLOATS, Formulas.tanhGradient(), "tanh_bp");
    add(WIDE_FLOATS, Formulas.sigmoidGradient(), "sigmoid_bp");
    add(WIDE_FLOATS, Formulas.adam(), "adam_updater");

    add(union(WIDE_NUMBERS, BOOLS), comparison(Op.EQUAL_TO), "equals", ScalarEquals.class,
        BroadcastEqualTo.class);
    add(union(WIDE_NUMBERS, BOOLS), comparison(Op.NOT_EQUAL_TO), "not_equals", ScalarNotEquals.class,
        BroadcastNotEqual.class);
    add(NUMBERS, comparison(Op.GREATER_THAN), "greater", ScalarGreaterThan.class, BroadcastGreaterThan.class);
    add(NUMBERS, comparison(Op.GREATER_THAN_OR_EQUAL), "greater_equal", ScalarGreaterThanOrEqual.class,
        BroadcastGreaterThanOrEqual.class);
    add(NUMBERS, comparison(Op.LESS_THAN), "less", ScalarLessThan.class, BroadcastLessThan.class);
    add(NUMBERS, comparison(Op.LESS_THAN_OR_EQUAL), "less_equal", ScalarLessThanOrEqual.class,
        BroadcastLessThanOrEqual.class);

    add(union(WIDE_NUMBERS, BOOLS), logical(Op.AND), And.class);
    add(union(WIDE_NUMBERS, BOOLS), logical(Op.OR), Or.class);
    add(union(WIDE_NUMBERS, BOOLS), logical(Op.XOR), Xor.class);
    add(BOOLS, comparison(Op.AND), "boolean_and");
    add(BOOLS, comparison(Op.OR), "boolean_or");
    add(BOOLS, comparison(Op.XOR), "boolean_xor");
    add(INTEGERS, bitwise(Op.INT_AND), "bitwise_and");
    add(INTEGERS, bitwise(Op.INT_OR), "bitwise_or");
    add(INTEGERS, bitwise(Op.INT_XOR), "bitwise_xor");
    add(INTEGERS, bitwise(Op.SHIFT_LEFT).when(Table::shiftsWithinWidth), "shift_bits");
    add(INTEGERS, bitwise(Op.SHIFT_RIGHT).when(Table::shiftsWithinWidth), "rshift_bits");
    // Stock's rotation of a negative number fills it with ones.
    add(UNSIGNED, bitwise(Op.CYCLIC_SHIFT_LEFT).when(Table::shiftsWithinWidth), "cyclic_shift_bits");
    add(UNSIGNED, bitwise(Op.CYCLIC_SHIFT_RIGHT).when(Table::shiftsWithinWidth), "cyclic_rshift_bits");

    add(NUMBERS, match(), MatchConditionTransform.class);
    add(NUMBERS, replace(), CompareAndReplace.class, CompareAndSet.class);
    add(NUMBERS, replaceByNumber(), CompareAndSet.class);
    add(WIDE_FLOATS, binary(Op.REPLACE_NANS), ReplaceNans.class);

    add(ALL, unary(Op.COPY_PWS).writing(Table::convertsAlike), Assign.class);
    add(ALL, binary(Op.COPY_PWS), "assign", ScalarSet.class, BroadcastCopyOp.class, CopyOp.class);

    add(WIDE_NUMBERS, unary(Op.NEGATIVE), Negative.class);
    add(NUMBERS, unary(Op.ABS), Abs.class);
    add(NUMBERS, unary(Op.FLOOR), Floor.class);
    add(NUMBERS, unary(Op.CEIL), Ceil.class);
    add(FLOATS, unary(Op.RINT), Rint.class);
    add(EnumSet.of(FLOAT16, FLOAT, DOUBLE), unary(Op.SQRT), Sqrt.class);
    add(FLOATS, unary(Op.EXP), Exp.class);
    add(FLOATS, unary(Op.EXPM1), Expm1.class);
    add(FLOATS, unary(Op.LOG), Log.class);
    add(FLOATS, unary(Op.LOG1P), Log1p.class);
    add(FLOATS, unary(Op.TANH), Tanh.class);
    add(FLOATS, unary(Op.SIGMOID), Sigmoid.class);
    add(FLOATS, unary(Op.ERF), Erf.class);
    add(FLOATS, unary(Op.ERFC), Erfc.class);
    add(FLOATS, unary(Op.SIN), Sin.class);
    add(FLOATS, unary(Op.COS), Cos.class);
    add(NUMBERS, unary(Op.MULTIPLY), Square.class);
    add(NUMBERS, withOne(Op.REVERSE_SUBTRACT), OneMinus.class);
    add(WIDE_FLOATS, Formulas.timesOneMinus(), TimesOneMinus.class);
    add(FLOATS, withOne(Op.REVERSE_DIVIDE), Reciprocal.class);
  }

  private Table() {}

  /**
   * Takes a custom op's name or a legacy op's class. If no row has x's type, this returns one that has not,
   * and if none has that many inputs, null.
   */
  static Row find(Object key, int inputs, INDArray x) {
    Row found = null;
    for (Row row : rowsOf(key)) {
      if (row.inputs != inputs) continue;
      found = row;
      if (x != null && row.types.contains(x.dataType())) break;
    }
    return found;
  }

  static Set<Object> keys() { return ROWS.keySet(); }

  static List<Row> rowsOf(Object key) { return ROWS.getOrDefault(key, List.of()); }

  private static void add(Set<DataType> types, Row row, Object... keys) {
    row.types = types;
    for (Object key : keys) ROWS.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
  }

  /** Stock's custom ops swap a scalar x with an array y, which changes what a NaN or a tie gives. */
  private static boolean keepsOperandOrder(Call call) {
    return call.arrays[0].length() > 1 || call.arrays[1].length() == 1;
  }

  /** Stock's result for any other count depends on its compiler, and only a lone count is cheap to check. */
  private static boolean shiftsWithinWidth(Call call) {
    DataBuffer counts = call.arrays[1].data();
    return call.arrays[1].length() == 1 && counts.getDouble(0) >= 0
        && counts.getDouble(0) < 8 * call.type().width();
  }

  private static boolean convertsAlike(DataType from, DataType to) {
    if (from == to || !ALL.contains(to)) return from == to;
    // Stock does not saturate an integer, and it goes to a 16-bit float by way of float32, so it may round
    // twice.
    if (FLOATS.contains(from) && INTEGERS.contains(to)) return false;
    if (to == FLOAT16) return from == FLOAT || from == BOOL || from == UINT8;
    if (to == BFLOAT16) return from == BOOL || from == UINT8;
    return from != BFLOAT16 || to != BOOL;
  }

  private static Set<DataType> union(Set<DataType> a, Set<DataType> b) {
    Set<DataType> both = EnumSet.copyOf(a);
    both.addAll(b);
    return both;
  }
}
