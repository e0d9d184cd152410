package dyad;

import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalTest {
  @Test
  void likelyMistakesAreErrorsInEveryKindOfCall() {
    NDArray a = counting(2, 3);
    NDArray other = counting(3, 2);
    Term x = Term.input(0);
    assertRefused("transpose or reshape it", () -> a.addi(other));
    assertRefused("transpose or reshape it", () -> a.assign(other));
    assertRefused("transpose or reshape it", () -> Expression.of(x.add(1)).applyInto(a, other));
    assertRefused("transpose or reshape it", () -> Op.ADD.applyBatch(List.of(other), 1, List.of(a)));
    assertRefused("would lose its fraction", () -> a.muli(0.5));
    assertRefused("would lose its fraction", () -> Expression.of(x.mul(0.5)).applyInto(a, a));
    assertRefused("would lose its fraction", () -> Op.MULTIPLY.applyBatch(List.of(a), 0.5, List.of(a)));
    assertHolds(a, 0, 1, 2, 3, 4, 5);
  }

  @Test
  void conversionsThatAreAskedForAreAllowed() {
    NDArray halves = floats(0.5f, 1.5f);
    assertArrayEquals(new int[] {0, 1}, halves.toIntArray());
    assertHolds(halves.castTo(DataType.INT8), 0, 1);
    assertHolds(counting(2).assign(halves), 0, 1);
  }

  @Test
  void aLongExtraThatADoubleWouldRoundIsRefused() {
    long odd = (1L << 53) + 1;
    NDArray a = counting(2);
    Term x = Term.input(0);
    assertRefused("9007199254740993", () -> Op.AXPY.apply(a, a, odd));
    assertRefused("9007199254740993", () -> Op.AXPY.apply(a, 0, a, odd));
    assertRefused("9007199254740993", () -> Op.COMPARE_AND_REPLACE.apply(a, 7, a, odd, 0, 0.0, 10));
    assertRefused("9007199254740993", () -> Op.AXPY.applyBatch(List.of(a), 0, List.of(a), odd));
    assertRefused("9007199254740993", () -> Op.AXPY.apply(x, x, odd));
    assertRefused("9223372036854775807", () -> Op.AXPY.apply(1, x, Long.MAX_VALUE));
    assertRefused("an extra parameter is null", () -> Op.AXPY.apply(x, x, new Number[1]));
    assertHolds(a, 0, 1);
    assertArrayEquals(new long[] {0, (1L << 60) + 1}, Op.AXPY.apply(a, a, 1L << 60).toLongArray());
  }

  @Test
  void whatArraysRefuseNativeOpsRuns() {
    long[] values = {2, 4};
    long[] info = NativeOps.shapeInfo(DataType.INT64, 2);
    NDArray a = NDArray.of(values);
    assertRefused("0.5", () -> Op.AXPY.apply(a, a, 0.5));
    NativeOps.execPairwiseTransform(
        Op.AXPY, values, 0, info, values, 0, info, values, 0, info, new double[] {0.5});
    assertArrayEquals(new long[] {2, 4}, values);
    NativeOps.execScalar(Op.MULTIPLY, values, 0, info, new double[] {0.75}, 0,
        NativeOps.shapeInfo(DataType.FLOAT64), values, 0, info, null);
    assertArrayEquals(new long[] {1, 3}, values);
  }
}
