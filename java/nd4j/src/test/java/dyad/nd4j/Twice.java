package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner;
import org.nd4j.linalg.cpu.nativecpu.ops.NativeOpExecutioner;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Builds a call twice, runs one on stock and one on Dyad, and compares all the memory that they can reach.
 */
final class Twice {
  static final DyadNativeExecutioner DYAD = (DyadNativeExecutioner) Nd4j.getExecutioner();
  static final OpExecutioner STOCK = new NativeOpExecutioner();

  /** Says whether Dyad must take a call. */
  enum Taken { YES, NO, EITHER }

  /** Makes the arrays of one side. Both sides get the same values. */
  static final class Arrays {
    private final List<INDArray> made = new ArrayList<>();
    private final Random random;
    /**
     * This replaces the values that an op must not get. It takes the count of earlier arrays, and the bits.
     */
    LongBinaryOperator allowed = (operand, bits) -> bits;

    private Arrays(long seed) { random = new Random(seed); }

    INDArray of(DataType type, IntToLongFunction bitsAt, long... shape) {
      INDArray array =
          Elements.array(type, i -> allowed.applyAsLong(made.size(), bitsAt.applyAsLong(i)), shape);
      made.add(array);
      return array;
    }

    /** From now on, values are small multiples of 1/4, so that ties are common and sums are exact. */
    void keepSumsExact(DataType type, double... rare) {
      allowed = (operand, bits) -> {
        if (!type.isFPType()) return random.nextBoolean() || type == DataType.BOOL ? bits : bits & 3;
        boolean isRare = rare.length > 0 && random.nextInt(16) == 0;
        return Elements.bitsOf(
            type, isRare ? rare[random.nextInt(rare.length)] : (random.nextInt(25) - 12) / 4.0);
      };
    }

    INDArray random(DataType type, long... shape) {
      long[] special = Elements.special(type);
      return of(type, i -> Elements.random(type, special, random), shape);
    }
  }

  private Twice() {}

  static void check(String what, Taken taken, Function<Arrays, Object> build) {
    check(what, taken, Tolerance.NONE, build);
  }

  /** {@code build} returns an Op or a CustomOp. */
  static void check(String what, Taken taken, Tolerance tolerance, Function<Arrays, Object> build) {
    long seed = what.hashCode() + Long.getLong("seed", 0);
    var stock = new Arrays(seed);
    var dyad = new Arrays(seed);
    // Stock shares even tiny calls among threads that spin, which is very slow while other tests run. The
    // threads also race on an output that overlaps itself.
    int threads = Nd4j.getEnvironment().maxMasterThreads();
    Nd4j.getEnvironment().setMaxMasterThreads(1);
    String expected = outcome(STOCK, build.apply(stock), stock);
    if (taken != Taken.NO) Nd4j.getEnvironment().setMaxMasterThreads(threads);
    Object op = build.apply(dyad);
    long before = taken();
    String actual = outcome(DYAD, op, dyad);
    Nd4j.getEnvironment().setMaxMasterThreads(threads);
    assertEquals(expected, actual, what);
    if (taken != Taken.EITHER)
      assertEquals(taken == Taken.YES, taken() > before, "whether Dyad took " + what);
    for (int i = 0; i < stock.made.size(); i++) compare(what, tolerance, stock.made, i, dyad.made.get(i));
  }

  static long taken() { return DYAD.report.calls((op, reason) -> reason == null); }

  static long taken(String name) {
    return DYAD.report.calls((op, reason) -> reason == null && op.replace(" ", "").equals(name));
  }

  static long left() { return DYAD.report.calls((op, reason) -> reason != null); }

  static long left(Reason why) { return DYAD.report.calls((op, reason) -> reason == why); }

  /** Runs a program with stock as ND4J's executioner. */
  static <T> T onStock(Supplier<T> program) {
    OpExecutioner before = Nd4j.getExecutioner();
    install(STOCK);
    try {
      return program.get();
    } finally {
      install(before);
    }
  }

  /** Takes two arrays that are no views, or two descriptions of what was thrown. */
  static void assertAlike(String what, Tolerance tolerance, Object stock, Object ours) {
    if (!(stock instanceof INDArray && ours instanceof INDArray)) {
      assertEquals(stock, ours, what);
      return;
    }
    assertArrayEquals(((INDArray) stock).shapeInfoJava(), ((INDArray) ours).shapeInfoJava(), what);
    compare(what, tolerance, List.of((INDArray) stock), 0, (INDArray) ours);
  }

  /** Leaves out the name of an op, which is random. */
  static String describe(RuntimeException thrown) {
    return (thrown + ", from " + thrown.getCause()).replaceAll("with name \\S+", "");
  }

  private static void install(OpExecutioner executioner) {
    try {
      Field field = Nd4j.class.getDeclaredField("OP_EXECUTIONER_INSTANCE");
      field.setAccessible(true);
      field.set(null, executioner);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  private static String outcome(OpExecutioner executioner, Object op, Arrays arrays) {
    try {
      INDArray z = op instanceof CustomOp ? executioner.exec((CustomOp) op)[0] : executioner.exec((Op) op);
      if (!z.isEmpty() && !z.isView() && arrays.made.stream().noneMatch(made -> made.data() == z.data()))
        arrays.made.add(z);
      return java.util.Arrays.toString(z.shapeInfoJava());
    } catch (RuntimeException e) {
      return describe(e);
    }
  }

  private static void compare(
      String what, Tolerance tolerance, List<INDArray> stock, int array, INDArray ours) {
    DataType type = ours.dataType();
    long[] expected = Elements.bitsIn(stock.get(array));
    long[] actual = Elements.bitsIn(ours);
    for (int i = 0; i < expected.length; i++) {
      if (expected[i] == actual[i]) continue;
      double a = Elements.valueOf(type, expected[i]);
      double b = Elements.valueOf(type, actual[i]);
      if (type.isFPType() && tolerance.allows(type, a, b)) continue;
      var others = new ArrayList<Double>();
      for (INDArray other : stock)
        others.add(Elements.valueOf(other.dataType(), Elements.bitsIn(other)[i % (int) other.length()]));
      fail(String.format(
          "%s: element %d of array %d is %s in stock and %s in Dyad; stock's arrays have %s there", what, i,
          array, a, b, others));
    }
  }
}
