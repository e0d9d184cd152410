package dyad;

import static dyad.DataType.*;
import static dyad.NativeOps.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.LongBuffer;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The scalar and broadcast methods of NativeOps, and those that take an Op. */
class TablesTest {
  private static final int SCALAR_POW = 31;
  private static final int BROADCAST_SUBTRACT = 1;

  private static long[] info(NDArray a) { return shapeInfo(a.dataType(), a.shape(), a.strides()); }

  private static LongBuffer words(NDArray a) { return LongBuffer.wrap(info(a)); }

  private static void check(NDArray expected, String what, Consumer<NDArray> writeTo) {
    NDArray z = NDArray.zeros(expected.dataType(), expected.shape());
    writeTo.accept(z);
    assertIdentical(expected, z, what);
  }

  private static void broadcast(Op op, NDArray x, NDArray y, NDArray z, double[] extras, int... dimension) {
    execBroadcast(op, x.asByteBuffer(), words(x), y.asByteBuffer(), words(y), z.asByteBuffer(), words(z),
        dimension, extras);
  }

  @Test
  void everyOpGivesTheBitsOfItsCallOnArrays() {
    var random = new Random(11);
    for (Op op : Catalogue.opsOfArity(2)) {
      DataType type = Catalogue.takesOnlyIntegers(op) ? INT32 : FLOAT32;
      NDArray x = random(random, type, 3, 4, 5);
      NDArray one = random(random, type);
      NDArray y = random(random, type, 4);
      double[] extras = nativeExtrasFor(op);
      check(op.apply(x, x, extrasFor(op)), op.name(),
          z
          -> execPairwiseTransform(op, x.asByteBuffer(), words(x), x.asByteBuffer(), words(x),
              z.asByteBuffer(), words(z), extras));
      check(op.apply(x, one, extrasFor(op)), op.name(),
          z
          -> execScalar(op, x.asByteBuffer(), words(x), one.asByteBuffer(), words(one), z.asByteBuffer(),
              words(z), extras));
      check(op.apply(x, y.reshape(4, 1), extrasFor(op)), op.name(), z -> broadcast(op, x, y, z, extras, 1));
    }
  }

  @Test
  void eachTableHasItsOwnNumbersOnBuffers() {
    NDArray x = counting(2, 3);
    NDArray two = NDArray.zeros(INT64).assign(2);
    NDArray column = counting(2).muli(4);
    int less = Op.LESS_THAN.opNum();
    check(x.pow(2), "scalar",
        z
        -> execScalar(SCALAR_POW, x.asByteBuffer(), words(x), two.asByteBuffer(), words(two),
            z.asByteBuffer(), words(z), null));
    check(x.lt(2), "scalar bool",
        z
        -> execScalarBool(less, x.asByteBuffer(), words(x), two.asByteBuffer(), words(two), z.asByteBuffer(),
            words(z), null));
    check(x.sub(column.reshape(2, 1)), "broadcast",
        z
        -> execBroadcast(BROADCAST_SUBTRACT, x.asByteBuffer(), words(x), column.asByteBuffer(), words(column),
            z.asByteBuffer(), words(z), new int[] {0}, null));
    check(x.lt(column.reshape(2, 1)), "broadcast bool",
        z
        -> execBroadcastBool(less, x.asByteBuffer(), words(x), column.asByteBuffer(), words(column),
            z.asByteBuffer(), words(z), new int[] {0}, null));
    check(x.sub(counting(3)), "NumPy's rule",
        z -> broadcast(Op.SUBTRACT, x, counting(3), z, null, (int[]) null));
  }

  @Test
  void soItDoesOnAddresses() {
    try (NDArray x = counting(2, 3); NDArray two = NDArray.zeros(INT64).assign(2);
        NDArray row = counting(3).muli(2)) {
      long[] in = info(x);
      long at = x.address();
      int less = Op.LESS_THAN.opNum();
      int[] axes = {1};
      check(x.mul(x), "op",
          z -> execPairwiseTransformUnchecked(Op.MULTIPLY, at, in, at, in, z.address(), in, null));
      check(x.pow(2), "scalar",
          z -> execScalarUnchecked(SCALAR_POW, at, in, two.address(), info(two), z.address(), in, null));
      check(x.pow(2), "scalar op",
          z -> execScalarUnchecked(Op.POW, at, in, two.address(), info(two), z.address(), in, null));
      check(x.lt(2), "scalar bool",
          z -> execScalarBoolUnchecked(less, at, in, two.address(), info(two), z.address(), info(z), null));
      check(x.sub(row), "broadcast",
          z
          -> execBroadcastUnchecked(
              BROADCAST_SUBTRACT, at, in, row.address(), info(row), z.address(), in, axes, null));
      check(x.sub(row), "broadcast op",
          z
          -> execBroadcastUnchecked(
              Op.SUBTRACT, at, in, row.address(), info(row), z.address(), in, axes, null));
      check(x.lt(row), "broadcast bool",
          z
          -> execBroadcastBoolUnchecked(
              less, at, in, row.address(), info(row), z.address(), info(z), axes, null));
    }
  }

  @Test
  void andOnPrimitiveArrays() {
    float[] x = {1, 2, 3};
    float[] two = {2};
    var flags = new boolean[3];
    long[] three = shapeInfo(FLOAT32, 3);
    long[] one = shapeInfo(FLOAT32);
    execScalar(SCALAR_POW, x, 0, three, two, 0, one, x, 0, three, null);
    execScalar(Op.REVERSE_SUBTRACT, x, 0, three, two, 0, one, x, 0, three, null);
    execPairwiseTransform(Op.ABS, x, 0, three, x, 0, shapeInfo(FLOAT32, 2), x, 0, three, null);
    assertArrayEquals(new float[] {1, 2, 7}, x);
    execScalarBool(Op.EQUAL_TO.opNum(), x, 0, three, two, 0, one, flags, 0, shapeInfo(BOOL, 3), null);
    assertArrayEquals(new boolean[] {false, true, false}, flags);
  }

  @Test
  void badInputIsRefusedAndWritesNothing() {
    NDArray x = counting(2, 3);
    NDArray row = counting(3);
    long[] in = info(x);
    long at = x.address();
    assertRefused("unknown opNum 9 in the scalar table",
        () -> execScalarUnchecked(9, at, in, at, shapeInfo(INT64), at, in, null));
    assertRefused("unknown opNum 8 in the broadcast table",
        () -> execBroadcastUnchecked(8, at, in, at, in, at, in, null, null));
    assertRefused(
        "y, the scalar, must have one element", () -> execScalarUnchecked(0, at, in, at, in, at, in, null));
    assertRefused("the op is null", () -> broadcast(null, x, row, x, null, 1));
    assertRefused("axis", () -> broadcast(Op.ADD, x, row, x, null, 2));
    assertRefused("axis", () -> broadcast(Op.ADD, x, row, x, null, 1, 1));
    assertRefused("y has", () -> broadcast(Op.ADD, x, row, x, null, 0));
    assertRefused("Axpy: needs 1 extra", () -> broadcast(Op.AXPY, x, row, x, null, 1));
    assertRefused("needs 4 extra parameters, but got 1",
        () -> broadcast(Op.COMPARE_AND_SET, x, row, x, new double[] {1}, 1));
    assertRefused("Exp: takes 1 operand", () -> broadcast(Op.EXP, x, row, x, null, 1));
    assertHolds(x, 0, 1, 2, 3, 4, 5);
  }
}
