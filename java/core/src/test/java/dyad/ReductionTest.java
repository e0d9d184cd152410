package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Checks the reductions against plain Java, which adds in BigDecimal. */
class ReductionTest {
  static final List<String> NAMES =
      List.of("sum", "prod", "mean", "var", "std", "max", "min", "argMax", "argMin", "any", "all");
  // Release 0.2.0 wrote this: x.sub(x.mean(true, -1)).div(x.std(true, true, 1)), and x.argMax().
  private static final String STORED =
      "rO0ABXNyABVkeWFkLlN0b3JlZEV4cHJlc3Npb24AAAAAAAAAAQMAAHhwd2kBAAAABkkAAAAAAFIB/////wAETUVBTgABAQAA"
      + "AABTAAYAAgAAAAAAAAABUgEAAAABAANTVEQBAQEAAAAAUwACAAIAAAACAAAAA1IAAAdBUkdfTUFYAAABAAAAAAIAAAAEAAAA"
      + "BbalLCp4";

  /** A random call of a reduction. */
  static final class Case {
    final String name;
    final NDArray x;
    final int[] axes;
    final boolean keeps;
    final boolean corrects;

    Case(String name, DataType type, Random random) {
      this.name = name;
      long[] shape = random.longs(random.nextInt(5), 1, 5).toArray();
      if (shape.length > 0 && !name.equals("prod")) shape[random.nextInt(shape.length)] += random.nextInt(70);
      List<Integer> order = shuffled(shape.length, random);
      int length = (int) LongStream.of(shape).reduce(1, (a, b) -> a * b);
      // Few values make ties likely, and keep a product exact.
      double[] values = name.equals("prod") ? new double[] {1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1}
                                            : new double[] {0, 1, 2.25, -3.5, 7, 0.1, 7};
      double[] elements = random.ints(length, 0, values.length).mapToDouble(i -> values[i]).toArray();
      if (random.nextInt(4) == 0) elements[random.nextInt(length)] = Double.NaN;
      if (!isFloat(type)) Arrays.setAll(elements, i -> Math.abs(elements[i]));
      elements[random.nextInt(length)] = 2;
      NDArray whole = NDArray.of(elements).reshape(shape).castTo(type);
      if (shape.length > 0 && random.nextBoolean()) whole = whole.slice(0, shape[0] - 1, -1, -2);
      x = whole.permute(order.stream().mapToInt(axis -> axis).toArray());
      axes = shuffled(shape.length, random)
                 .stream()
                 .limit(random.nextInt(shape.length + 1))
                 .mapToInt(axis -> random.nextBoolean() ? axis : axis - shape.length)
                 .toArray();
      keeps = random.nextBoolean();
      corrects = random.nextBoolean();
    }

    /** Calls the longest form of the method on an NDArray or a Term, after any result. */
    Object call(Object operand, NDArray... result) throws ReflectiveOperationException {
      var types = new ArrayList<Class<?>>(Collections.nCopies(result.length, NDArray.class));
      var arguments = new ArrayList<Object>(List.of(result));
      if (name.matches("var|std")) {
        types.add(boolean.class);
        arguments.add(corrects);
      }
      types.addAll(List.of(boolean.class, int[].class));
      arguments.addAll(List.of(keeps, axes));
      return operand.getClass()
          .getMethod(name, types.toArray(new Class<?>[0]))
          .invoke(operand, arguments.toArray());
    }

    boolean reduces(int axis) {
      return axes.length == 0 || IntStream.of(axes).anyMatch(given -> Math.floorMod(given, x.rank()) == axis);
    }

    long[] shape() {
      return IntStream.range(0, x.rank())
          .filter(axis -> keeps || !reduces(axis))
          .mapToLong(axis -> reduces(axis) ? 1 : x.shape()[axis])
          .toArray();
    }

    DataType type() {
      DataType type = x.dataType();
      if (name.startsWith("arg")) return INT64;
      if (name.matches("any|all")) return BOOL;
      if (name.matches("max|min") || isFloat(type)) return type;
      if (name.matches("sum|prod")) return type.name().startsWith("U") ? UINT64 : INT64;
      return FLOAT64;
    }

    /** Returns the elements of each result, in C order. */
    double[][] groups() {
      int[] order = IntStream
                        .concat(IntStream.range(0, x.rank()).filter(axis -> !reduces(axis)),
                            IntStream.range(0, x.rank()).filter(this::reduces))
                        .toArray();
      double[] all = x.permute(order).toDoubleArray();
      var groups = new double[(int) LongStream.of(shape()).reduce(1, (a, b) -> a * b)][];
      int size = all.length / groups.length;
      Arrays.setAll(groups, i -> Arrays.copyOfRange(all, i * size, (i + 1) * size));
      return groups;
    }

    @Override
    public String toString() {
      return name + " of " + x.dataType() + Arrays.toString(x.shape()) + Arrays.toString(x.strides())
          + " over " + Arrays.toString(axes) + ", " + keeps + ", " + corrects;
    }

    private static List<Integer> shuffled(int count, Random random) {
      List<Integer> list = IntStream.range(0, count).boxed().collect(Collectors.toList());
      Collections.shuffle(list, random);
      return list;
    }
  }

  static boolean covers(Method method) {
    return method.isVarArgs() || (NAMES.contains(method.getName()) && method.getParameterCount() == 0);
  }

  @Test
  void randomCallsAgreeWithPlainJavaInEveryForm() throws ReflectiveOperationException {
    var random = new Random(34);
    for (String name : NAMES) {
      for (DataType type : DataType.values()) {
        for (int round = 0; round < 8; round++) check(new Case(name, type, random));
      }
    }
  }

  private static void check(Case call) throws ReflectiveOperationException {
    String what = call.toString();
    var result = (NDArray) call.call(call.x);
    assertEquals(call.type(), result.dataType(), what);
    assertArrayEquals(call.shape(), result.shape(), what);
    double[] actual = result.toDoubleArray();
    double[][] groups = call.groups();
    DataType type = call.type();
    double epsilon = type == BFLOAT16 ? 0x1p-7
        : type == FLOAT16             ? 0x1p-10
        : type == FLOAT32             ? 0x1p-20
                                      : 0x1p-48;
    for (int i = 0; i < groups.length; i++) {
      double expected = expected(call.name, groups[i], call.corrects);
      double scale =
          call.name.equals("sum") ? DoubleStream.of(groups[i]).map(Math::abs).sum() : 7 + Math.abs(expected);
      boolean isExact = !call.name.matches("sum|mean|var|std") || Double.isNaN(expected);
      assertEquals(expected, actual[i], isExact ? 0 : epsilon * scale, what);
    }
    assertIdentical(result, Expression.of((Term) call.call(Term.input(0))).apply(call.x), what);
    NDArray z = NDArray.zeros(type, call.shape());
    assertSame(z, call.call(call.x, z));
    assertIdentical(result, z, what);
  }

  private static double expected(String name, double[] values, boolean corrects) {
    double max = DoubleStream.of(values).max().orElseThrow();
    double min = DoubleStream.of(values).min().orElseThrow();
    List<Double> list = DoubleStream.of(values).boxed().collect(Collectors.toList());
    switch (name) {
      case "max":
        return max;
      case "min":
        return min;
      case "argMax":
        return list.indexOf(max);
      case "argMin":
        return list.indexOf(min);
      case "any":
        return DoubleStream.of(values).anyMatch(value -> value != 0) ? 1 : 0;
      case "all":
        return DoubleStream.of(values).allMatch(value -> value != 0) ? 1 : 0;
      case "prod":
        return DoubleStream.of(values).reduce(1, (a, b) -> a * b);
      default:
        break;
    }
    if (Double.isNaN(max)) return Double.NaN;
    BigDecimal sum = list.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
    if (name.equals("sum")) return sum.doubleValue();
    BigDecimal mean = sum.divide(new BigDecimal(values.length), MathContext.DECIMAL128);
    if (name.equals("mean")) return mean.doubleValue();
    BigDecimal squares = list.stream()
                             .map(value -> new BigDecimal(value).subtract(mean).pow(2))
                             .reduce(BigDecimal.ZERO, BigDecimal::add);
    if (values.length == 1) return corrects ? Double.NaN : 0;
    double variance = squares.doubleValue() / (values.length - (corrects ? 1 : 0));
    return name.equals("var") ? variance : Math.sqrt(variance);
  }

  private static boolean isFloat(DataType type) { return type.name().contains("FLOAT"); }

  @Test
  void theShortFormsHaveTheDefaultsOfNd4j() {
    NDArray x = NDArray.of(new double[] {1, 2, 6, 3, 7, 8}, 2, 3);
    assertIdentical(x.sum(false, 0, 1), x.sum(), "no dimensions");
    assertIdentical(x.argMin(false, 1), x.argMin(1), "argMin");
    assertHolds(x.var(1), 7, 7);
    assertHolds(x.var(false, 0), 1, 6.25, 1);
    assertIdentical(x.std(true, false, 0), x.std(0), "std");
    assertHolds(x.max(), 8);
    assertHolds(x.min(false, 0), 1, 2, 6);
    assertHolds(x.max(4), 4, 4, 6, 4, 7, 8);
  }

  @Test
  void nothingHasASumButNoMaximum() {
    NDArray empty = NDArray.zeros(FLOAT32, 0, 2);
    assertHolds(empty.sum(0), 0, 0);
    assertHolds(empty.prod(), 1);
    assertHolds(empty.mean(), Double.NaN);
    assertHolds(empty.all(), 1);
    assertHolds(empty.max(false, 1));
    assertRefused("max", empty::max);
    assertRefused("argmin", () -> empty.argMin(0));
  }

  @Test
  void aMistakeWritesNothing() {
    NDArray x = counting(2, 3).castTo(FLOAT32);
    NDArray z = floats(7, 7, 7);
    assertRefused("axis", () -> x.sum(z, false, 2));
    assertRefused("axis", () -> x.sum(z, false, 0, -2));
    assertRefused("shape", () -> x.sum(z, false, 1));
    assertRefused("shape", () -> x.sum(z, true, 0));
    assertRefused("axis", () -> Expression.of(Term.input(0).sum(-3)).applyInto(z, x));
    assertHolds(z, 7, 7, 7);
    assertRefused("dimensions is null", () -> x.sum((int[]) null));
    assertRefused("33 dimensions", () -> Term.input(0).sum(new int[33]));
    assertRefused("result is null", () -> x.sum(null, false, 0));
    ByteBuffer readOnly = ByteBuffer.allocateDirect(12).asReadOnlyBuffer().order(ByteOrder.nativeOrder());
    assertRefused("read-only", () -> x.sum(NDArray.wrap(readOnly, FLOAT32), false, 0));
    z.close();
    assertFails(IllegalStateException.class, "the result is closed", () -> x.sum(z, false, 0));
    assertFails(IllegalStateException.class, "the array is closed", z::sum);
  }

  @Test
  void aTermKeepsItsDimensionsWhenTheCallersListChanges() {
    int[] dimensions = {0};
    Term sum = Term.input(0).sum(dimensions);
    dimensions[0] = 1;
    assertHolds(Expression.of(sum).apply(counting(2, 3)), 3, 5, 7);
  }

  @Test
  void aFormulaHasTheBitsOfItsStepsAndMayWorkInPlace() {
    NDArray x = random(new Random(1), FLOAT32, 5, 300);
    NDArray exp = x.sub(x.max(true, -1)).exp();
    Term term = Term.input(0).sub(Term.input(0).max(true, -1)).exp();
    NDArray totals = NDArray.zeros(FLOAT32, 5);
    Expression.of(term.div(term.sum(true, -1)), term.sum(-1)).applyInto(List.of(x, totals), x);
    assertIdentical(exp.div(exp.sum(true, -1)), x, "the softmax");
    assertIdentical(exp.sum(-1), totals, "its totals");
  }

  /** An element-wise formula would take these arrays a section at a time. */
  @Test
  void aFormulaSeesAPrimitiveArrayWhole() {
    double[] values = IntStream.range(0, 300_001).asDoubleStream().toArray();
    Expression centre = Expression.of(Term.input(0).sub(Term.input(0).mean()));
    var centred = new double[values.length];
    centre.applyInto(centred, values);
    assertEquals(-150_000, centred[0]);
    centre.applyBatch(List.of(List.of(values)), List.of(values));
    assertArrayEquals(centred, values);
    var greatest = new double[1];
    Expression.of(Term.input(0).max(true)).applyInto(greatest, values);
    assertEquals(150_000, greatest[0]);
  }

  @Test
  void everyReductionIsSerialised() throws Exception {
    var random = new Random(5);
    for (int round = 0; round < 4 * NAMES.size(); round++) {
      var call = new Case(NAMES.get(round % NAMES.size()), FLOAT64, random);
      Expression copy =
          SerializationTest.copy(Expression.class, Expression.of((Term) call.call(Term.input(0))));
      assertIdentical((NDArray) call.call(call.x), copy.apply(call.x), call.toString());
    }
  }

  @Test
  void aStoredReductionIsStillRead() throws Exception {
    var expression = (Expression) SerializationTest.read(Base64.getDecoder().decode(STORED));
    List<NDArray> results = expression.applyAll(NDArray.of(new double[] {1, 2, 3, 50, 30, 10}, 2, 3));
    assertHolds(results.get(0), -1, 0, 1, 1, 0, -1);
    assertHolds(results.get(1), 3);
  }
}
