package dyad.nd4j;

import dyad.NativeOps;
import dyad.Op;
import java.lang.ref.Reference;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;

/** Makes the rows that are one of Dyad's ops. */
final class SingleOps {
  private SingleOps() {}

  /** z = op(x, y). */
  static Row binary(Op op) { return new Row(2, call -> transform(op, call, 0, 1, null)); }

  /** z = op(y, x). */
  static Row swapped(Op op) { return new Row(2, call -> transform(op, call, 1, 0, null)); }

  /** z = op(x), or op(x, x). */
  static Row unary(Op op) { return new Row(1, call -> transform(op, call, 0, 0, null)); }

  /** z = op(x, 1). */
  static Row withOne(Op op) {
    return new Row(1, call -> {
      DataBuffer one = Nd4j.getConstantHandler().getConstantBuffer(new int[] {1}, call.type());
      withNumber(op, call, one, 0, null);
    });
  }

  /** z = op(x, y), for an op of the int family. */
  static Row bitwise(Op op) {
    return new Row(2,
        call
        -> NativeOps.execPairwiseTransformIntUnchecked(op.opNum(), call.addresses[0], call.shapeInfos[0],
            call.addresses[1], call.shapeInfos[1], call.addresses[2], call.shapeInfos[2], null));
  }

  /** z = op(x, y), for an op of the bool family. */
  static Row comparison(Op op, double... extras) {
    return bool(new Row(2, call -> compare(op, call, extras)));
  }

  /** z = op(x != c, y != c), where the extras are [c]. */
  static Row logical(Op op) {
    return bool(new Row(2, call -> compare(op, call, valuesOf(call.extras()))))
        .when(call -> hasExtras(call, 1));
  }

  /** z = whether a condition holds for x, where the extras are [c, eps, mode]. */
  static Row match() {
    Row row =
        new Row(1, call -> withNumber(Op.MATCH_CONDITION, call, call.extras(), 0, valuesOf(call.extras())));
    return bool(row).when(call -> hasCondition(call, 3, 15));
  }

  /**
   * z = y where a condition holds, and else x, where the extras are [c, unused, eps, mode]. The op's number
   * says which operand is tested, and its class does not: a copied graph's CompareAndReplace is a
   * CompareAndSet with the number of the former.
   */
  static Row replace() {
    return new Row(2, call -> transform(replacementOf(call), call, 0, 1, valuesOf(call.extras())))
        .when(call -> hasCondition(call, 4, replacementOf(call) == Op.COMPARE_AND_SET ? 11 : 13));
  }

  /** z = s where a condition holds for x, and else x, where the extras are [c, s, eps, mode]. */
  static Row replaceByNumber() {
    Row row = new Row(
        1, call -> withNumber(Op.COMPARE_AND_REPLACE, call, call.extras(), 1, valuesOf(call.extras())));
    return row.when(call -> replacementOf(call) == Op.COMPARE_AND_REPLACE && hasCondition(call, 4, 13));
  }

  private static Op replacementOf(Call call) {
    return call.opNum() == Op.COMPARE_AND_SET.opNum() ? Op.COMPARE_AND_SET : Op.COMPARE_AND_REPLACE;
  }

  private static Row bool(Row row) { return row.writing((input, output) -> output == DataType.BOOL); }

  /** Dyad's extras are doubles, which hold a signed type's as ND4J made them, but not those of uint64. */
  private static boolean hasExtras(Call call, int count) {
    DataBuffer extras = call.type() == DataType.UINT64 ? null : call.extras();
    return extras != null && extras.length() == count && extras.dataType() == call.type();
  }

  /**
   * The mode is the last extra. Stock's modes after {@code lastMode} are faulty, and outside float32 and
   * float64 only those that compare by order, 2 to 5, are free of overflow and of rounding.
   */
  private static boolean hasCondition(Call call, int count, int lastMode) {
    if (!hasExtras(call, count)) return false;
    double mode = call.extras().getDouble(count - 1);
    boolean isWideFloat = call.type() == DataType.FLOAT || call.type() == DataType.DOUBLE;
    return isWideFloat ? mode <= lastMode : mode >= 2 && mode <= 5;
  }

  private static double[] valuesOf(DataBuffer extras) {
    var values = new double[(int) extras.length()];
    for (int i = 0; i < values.length; i++) values[i] = extras.getDouble(i);
    return values;
  }

  private static void transform(Op op, Call call, int x, int y, double[] extras) {
    int z = call.row.inputs;
    NativeOps.execPairwiseTransformUnchecked(op.opNum(), call.addresses[x], call.shapeInfos[x],
        call.addresses[y], call.shapeInfos[y], call.addresses[z], call.shapeInfos[z], extras);
  }

  private static void compare(Op op, Call call, double[] extras) {
    NativeOps.execPairwiseTransformBoolUnchecked(op.opNum(), call.addresses[0], call.shapeInfos[0],
        call.addresses[1], call.shapeInfos[1], call.addresses[2], call.shapeInfos[2], extras);
  }

  /** Runs an op whose y is one element of a buffer of x's type. */
  private static void withNumber(Op op, Call call, DataBuffer numbers, int index, double[] extras) {
    long[] x = call.shapeInfos[0];
    long[] scalar = {0, Shapes.flags(x), 1, 'c'};
    long y = Storage.addressOf(numbers) + (long) index * numbers.getElementSize();
    try {
      if (op == Op.MATCH_CONDITION) {
        NativeOps.execPairwiseTransformBoolUnchecked(
            op.opNum(), call.addresses[0], x, y, scalar, call.addresses[1], call.shapeInfos[1], extras);
      } else {
        NativeOps.execPairwiseTransformUnchecked(
            op.opNum(), call.addresses[0], x, y, scalar, call.addresses[1], call.shapeInfos[1], extras);
      }
    } finally {
      Reference.reachabilityFence(numbers);
    }
  }
}
