package dyad.nd4j;

import static dyad.Term.where;
import static dyad.nd4j.Formulas.*;
import static dyad.nd4j.SingleOps.*;
import static dyad.nd4j.Types.*;

import dyad.Op;
import dyad.Term;
import org.nd4j.linalg.api.ops.impl.broadcast.*;
import org.nd4j.linalg.api.ops.impl.scalar.*;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.*;
import org.nd4j.linalg.api.ops.impl.transforms.same.Max;
import org.nd4j.linalg.api.ops.impl.transforms.same.Min;

/** The rows for arithmetic on two operands. */
final class Arithmetic {
  private Arithmetic() {}

  static void addTo(Table table) {
    table.add(NUMBERS, binary(Op.ADD), "add", ScalarAdd.class, BroadcastAddOp.class);
    table.add(FLOATS, binary(Op.ADD).shapedBy(Arithmetic::placeBias), "biasadd");
    table.add(NUMBERS, binary(Op.SUBTRACT), "subtract", ScalarSubtraction.class, BroadcastSubOp.class);
    table.add(NUMBERS, binary(Op.MULTIPLY), "multiply", ScalarMultiplication.class, BroadcastMulOp.class);
    table.add(NUMBERS, binary(Op.DIVIDE), "divide", ScalarDivision.class, BroadcastDivOp.class);
    table.add(WIDE_FLOATS, binary(Op.DIVIDE), "realdiv");
    table.add(NUMBERS, binary(Op.REVERSE_SUBTRACT), "reversesubtract", ScalarReverseSubtraction.class,
        BroadcastRSubOp.class);
    table.add(NUMBERS, binary(Op.REVERSE_DIVIDE), "reversedivide", ScalarReverseDivision.class,
        BroadcastRDivOp.class);
    table.add(WIDE_NUMBERS, binary(Op.DIVIDE_NO_NAN), "divide_no_nan");
    table.add(WIDE_NUMBERS, binary(Op.SQUARED_SUBTRACT), "squaredsubtract");
    table.add(FLOATS, binary(Op.FMOD), ScalarFMod.class, FModOp.class);
    table.add(FLOATS, binary(Op.REMAINDER), ScalarRemainder.class, RemainderOp.class);
    table.add(INTEGERS, binary(Op.MOD), "mod");
    table.add(WIDE_FLOATS, floorMod(), "floormod");
    table.add(INTEGERS, binary(Op.DIVIDE), "floordiv");
    table.add(WIDE_FLOATS, floorDiv(), "floordiv");
    table.add(FLOATS, binary(Op.POW), "Pow", Pow.class, PowPairwise.class);
    table.add(WIDE_FLOATS, binary(Op.POW_DERIVATIVE), PowDerivative.class);
    table.add(FLOATS, swapped(Op.ATAN2), "tf_atan2");
    table.add(FLOATS, binary(Op.LOG_X), LogX.class);

    // Stock's maximum is x if x > y, and else y, so a NaN x gives y. That is RELU with its operands swapped.
    table.add(NUMBERS, swapped(Op.RELU).when(Arithmetic::keepsOperandOrder), "maximum", ScalarMax.class,
        BroadcastMax.class, Max.class);
    table.add(INTEGERS, binary(Op.MIN_PAIRWISE), "minimum", ScalarMin.class, BroadcastMin.class, Min.class);
    table.add(FLOATS, minimum().when(Arithmetic::keepsOperandOrder), "minimum", ScalarMin.class,
        BroadcastMin.class, Min.class);
  }

  /** A NaN x gives y, and so does a tie. */
  private static Row minimum() { return of(2, where(X.lt(Y), X, Y)); }

  /** Unlike Dyad's own op, this rounds the quotient first. */
  private static Row floorDiv() { return of(2, X.div(Y).floor()); }

  /** Unlike Dyad's own op, this gives NaN for an infinite y of the other sign. */
  private static Row floorMod() {
    Term truncated = X.fmod(Y);
    return of(2, where(X.lt(0).eq(Y.lt(0)), truncated, truncated.add(Y).fmod(Y)));
  }

  private static boolean placeBias(Call call) {
    long[][] infos = call.shapeInfos;
    infos[1] = alongChannels(call, infos[1]);
    return infos[1] != null && Shapes.haveOneShape(infos[0], infos[2]);
  }

  /**
   * Lays a bias along x's channels, which are the last axis, or axis 1 if the boolean argument is true. It
   * returns null if the bias does not fit.
   */
  static long[] alongChannels(Call call, long[] bias) {
    long[] x = call.shapeInfos[0];
    if (Shapes.rank(x) < 2 || Shapes.rank(bias) != 1) return null;
    return Shapes.alongAxes(bias, x, 1L << (call.flag(0) ? 1 : Shapes.rank(x) - 1));
  }

  /** Stock's custom ops swap a scalar x with an array y, which changes what a NaN or a tie gives. */
  private static boolean keepsOperandOrder(Call call) {
    return call.arrays[0].length() > 1 || call.arrays[1].length() == 1;
  }
}
