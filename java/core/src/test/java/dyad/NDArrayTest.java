package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NDArrayTest {
  @Test
  void everyJavaTypeGoesInAndComesOut() {
    float[] floats = {Float.MIN_VALUE, -0f, Float.NaN};
    double[] doubles = {Double.MAX_VALUE, 0.1};
    byte[] bytes = {-128, 127};
    short[] shorts = {-32768, 7};
    int[] ints = new Random(1).ints(600_001).toArray(); // several pieces
    long[] longs = {Long.MIN_VALUE, Long.MAX_VALUE};
    boolean[] booleans = {true, false};
    assertArrayEquals(floats, NDArray.of(floats).toFloatArray());
    assertArrayEquals(doubles, NDArray.of(doubles).toDoubleArray());
    assertArrayEquals(bytes, NDArray.of(bytes).toByteArray());
    assertArrayEquals(shorts, NDArray.of(shorts).toShortArray());
    assertArrayEquals(ints, NDArray.of(ints).toIntArray());
    assertArrayEquals(longs, NDArray.of(longs).toLongArray());
    assertArrayEquals(booleans, NDArray.of(booleans).toBooleanArray());
  }

  @Test
  void describesItself() {
    for (DataType type : DataType.values()) {
      NDArray zeros = NDArray.zeros(type, 2, 3);
      assertEquals(type, zeros.dataType());
      assertHolds(zeros, new double[6]);
    }
    NDArray a = counting(2, 3);
    assertArrayEquals(new long[] {2, 3}, a.shape());
    assertArrayEquals(new long[] {3, 1}, a.strides());
    assertEquals(2, a.rank());
    assertEquals(6, a.length());
    assertEquals(-1, a.device());
    assertEquals(5, a.getLong(1, 2));
    assertEquals(3, a.getDouble(1, 0));
    assertEquals("[[0, 1, 2],\n [3, 4, 5]]", a.toString());
    assertEquals("[0, 1, 2, ..., 1998, 1999, 2000]", counting(2001).toString());
    assertEquals("7.5", NDArray.zeros(FLOAT16).addi(7.5).toString());
    assertHolds(NDArray.zeros(FLOAT32, 0, 5).add(1));
  }

  @Test
  void namedOpsAgreeWithJavaInEveryForm() throws ReflectiveOperationException {
    Map<String, DoubleBinaryOperator> arithmetic = Map.ofEntries(op("add", (x, y) -> x + y),
        op("sub", (x, y) -> x - y), op("mul", (x, y) -> x * y), op("div", (x, y) -> x / y),
        op("rsub", (x, y) -> y - x), op("rdiv", (x, y) -> y / x), op("pow", Math::pow),
        op("rpow", (x, y) -> Math.pow(y, x)), op("ldexp", (x, y) -> Math.scalb(x, (int) y)),
        op("fmod", (x, y) -> x % y), op("atan2", Math::atan2), op("max", Math::max), op("min", Math::min));
    Map<String, DoubleBinaryOperator> shifts =
        Map.of("shiftLeft", (x, y) -> (int) x << (int) y, "shiftRight", (x, y) -> (int) x >> (int) y);
    Map<String, DoubleBinaryOperator> comparisons =
        Map.ofEntries(op("eq", (x, y) -> x == y ? 1 : 0), op("neq", (x, y) -> x != y ? 1 : 0),
            op("gt", (x, y) -> x > y ? 1 : 0), op("gte", (x, y) -> x >= y ? 1 : 0),
            op("lt", (x, y) -> x < y ? 1 : 0), op("lte", (x, y) -> x <= y ? 1 : 0));
    for (var op : arithmetic.entrySet()) checkForms(op.getKey(), op.getValue(), FLOAT64, FLOAT64);
    for (var op : shifts.entrySet()) checkForms(op.getKey(), op.getValue(), INT32, INT32);
    for (var op : comparisons.entrySet()) checkForms(op.getKey(), op.getValue(), FLOAT32, BOOL);
  }

  private static Map.Entry<String, DoubleBinaryOperator> op(String name, DoubleBinaryOperator formula) {
    return Map.entry(name, formula);
  }

  private static void checkForms(String name, DoubleBinaryOperator formula, DataType type,
      DataType resultType) throws ReflectiveOperationException {
    double[] values = {-7, 2, 3, 11};
    double[] expected = Arrays.stream(values).map(x -> formula.applyAsDouble(x, 3)).toArray();
    NDArray x = NDArray.of(values).castTo(type);
    for (Object y : new Object[] {NDArray.zeros(type, 4).assign(3), 3}) {
      Class<?> kind = y instanceof Number ? Number.class : NDArray.class;
      var made = (NDArray) NDArray.class.getMethod(name, kind).invoke(x, y);
      assertEquals(resultType, made.dataType(), name);
      assertArrayEquals(expected, made.toDoubleArray(), 1e-10, name);

      NDArray result = NDArray.zeros(resultType, 4);
      assertSame(result, NDArray.class.getMethod(name, kind, NDArray.class).invoke(x, y, result));
      assertIdentical(made, result, name);
      if (resultType != BOOL) {
        NDArray copy = x.dup();
        assertSame(copy, NDArray.class.getMethod(name + "i", kind).invoke(copy, y));
        assertIdentical(made, copy, name);
      }
      if (y instanceof Number) {
        var term = (Term) Term.class.getMethod(name, kind).invoke(Term.input(0), y);
        assertIdentical(made, Expression.of(term).apply(x), name);
      }
      assertHolds(x, values);
    }
  }

  @Test
  void theEnumReachesTheSameOpsAsTheirNumbers() {
    int[] x = {-5, 0, 3, 12, 7};
    int[] y = {2, 4, 3, -5, 0};
    for (Op op : Catalogue.opsOfArity(2)) {
      NDArray made = op.apply(NDArray.of(x), NDArray.of(y), extrasFor(op));
      NDArray z = NDArray.zeros(made.dataType(), 5);
      NDArray a = NDArray.of(x);
      NDArray b = NDArray.of(y);
      long[] in = NativeOps.shapeInfo(INT32, 5);
      long[] out = NativeOps.shapeInfo(z.dataType(), 5);
      if (Catalogue.of(op).family.equals("transform")) {
        NativeOps.execPairwiseTransformUnchecked(
            op.opNum(), a.address(), in, b.address(), in, z.address(), out, nativeExtrasFor(op));
      } else if (Catalogue.of(op).family.equals("int")) {
        NativeOps.execPairwiseTransformIntUnchecked(
            op.opNum(), a.address(), in, b.address(), in, z.address(), out, nativeExtrasFor(op));
      } else {
        NativeOps.execPairwiseTransformBoolUnchecked(
            op.opNum(), a.address(), in, b.address(), in, z.address(), out, nativeExtrasFor(op));
      }
      a.close();
      b.close();
      assertIdentical(made, z, op.name());
    }
  }

  @Test
  void theAtan2OfTheTableTakesXFirst() {
    assertEquals(Math.atan2(1, 2), Op.ATAN2.apply(2, floats(1)).getDouble(0), 1e-6);
  }

  @Test
  void resultTypesAreNumPys() {
    DataType[][] rows = {{INT8, UINT8, INT16}, {INT64, UINT64, FLOAT64}, {FLOAT16, BFLOAT16, FLOAT32},
        {INT32, FLOAT32, FLOAT64}, {INT8, FLOAT16, FLOAT16}, {BOOL, UINT16, UINT16}};
    for (DataType[] row : rows) {
      assertEquals(row[2], NDArray.zeros(row[0], 1).add(NDArray.zeros(row[1], 1)).dataType());
    }
    assertEquals(FLOAT64, counting(2).ldexp(1).dataType());
    assertEquals(FLOAT32, floats(1).ldexp(counting(1)).dataType());
  }

  @Test
  void numbersDoNotWidenAndAreNotCutShort() {
    NDArray bytes = NDArray.of(new byte[] {100});
    assertEquals(FLOAT32, floats(1).mul(0.1).dataType());
    assertEquals(INT8, bytes.add(1L).dataType());
    assertEquals(FLOAT64, bytes.add(1f).dataType());
    assertEquals(0.01, floats(1000).castTo(FLOAT16).div(100_000).getDouble(0), 1e-5);
    assertHolds(bytes.lt(356), 1);
    assertRefused("300 does not fit in int8", () -> bytes.add(300));
    assertEquals(Long.MAX_VALUE, counting(1).add(Long.MAX_VALUE).getLong(0));

    var adder = new LongAdder();
    adder.add(Long.MAX_VALUE);
    assertEquals("[9223372036854775807]", NDArray.zeros(UINT64, 1).add(adder).toString());
    BigInteger twoTo64 = BigInteger.ONE.shiftLeft(64);
    assertEquals(
        "[18446744073709551615]", NDArray.zeros(UINT64, 1).add(twoTo64.subtract(BigInteger.ONE)).toString());
    assertRefused("does not fit in 64 bits", () -> bytes.add(twoTo64));
  }

  @Test
  void copiesAreConvertedAndIndependent() {
    NDArray a = floats(1.9f, -1e20f, Float.NaN);
    assertHolds(a.castTo(INT16), 1, -32768, 0);
    assertArrayEquals(new boolean[] {true, true, true}, a.toBooleanArray());
    a.dup().assign(0);
    a.toHost().assign(0);
    assertHolds(a, 1.9f, -1e20f, Double.NaN);
    assertHolds(NDArray.zeros(UINT8, 2, 2).assign(counting(2)), 0, 1, 0, 1);
  }

  @Test
  void overlapActsAsIfTheInputsWereCopied() {
    NDArray a = counting(5);
    a.slice(0, 1, 5).addi(a.slice(0, 0, 4));
    assertHolds(a, 0, 1, 3, 5, 7);
  }

  @Test
  void passesTwoGibibytes() {
    long length = (1L << 31) + 4096;
    try (NDArray a = NDArray.zeros(INT8, length); NDArray sparse = a.slice(0, 5, length, 1L << 31)) {
      sparse.addi(7);
      assertEquals(length, a.length());
      assertEquals(7, a.getLong((1L << 31) + 5));
      assertEquals(0, a.getLong((1L << 31) + 6));
      assertRefused("a Java array cannot hold 2147487744 elements", a::toByteArray);
    }
  }

  @Test
  void aSmallCallMakesNoGarbage() {
    NDArray a = NDArray.zeros(FLOAT32, 32);
    NDArray b = a.add(1);
    int calls = 10_000;
    a.addi(b);
    long before = allocatedBytes();
    for (int i = 0; i < calls; i++) a.addi(b);
    long garbage = allocatedBytes() - before;
    assertTrue(garbage < calls, garbage + " bytes");
    assertEquals(calls + 1, a.getDouble(31));
  }

  @Test
  void onlyShortCallsThatCannotFailBorrowTheirArrays() {
    NDArray small = counting(2, 3);
    NDArray large = NDArray.zeros(FLOAT32, 1 << 20);
    NDArray costly = NDArray.zeros(FLOAT64, 4000);
    assertTrue(trySmall(Op.ADD, small, small));
    assertFalse(trySmall(Op.ADD, large, large));
    assertTrue(trySmall(Op.ADD, costly, costly));
    assertFalse(trySmall(Op.IGAMMA, costly, costly));
    assertFalse(trySmall(Op.ADD, small, counting(3, 2)));
    assertFalse(trySmall(Op.ADD, small, counting(4)));
    assertFalse(trySmall(Op.AXPY, small, small));
    assertTrue(trySmall(Op.ADD, small, 1));
    assertFalse(trySmall(Op.ADD, large, 1));
    assertFalse(trySmall(Op.AXPY, small, 1));
    assertHolds(small, 1, 3, 5, 7, 9, 11);
  }

  private static boolean trySmall(Op op, NDArray x, Object y) {
    return Operands.ofCall(new Object[] {x}, new Object[] {y}, String::valueOf)
        .use((at, all) -> Jni.trySmall(op.id(), at[1], (int) at[2], at[3], at[1]));
  }

  @Test
  void errorsNameTheirCauseAndWriteNothing() {
    NDArray a = counting(2, 3);
    assertRefused("(2, 3) and y has shape (4,)", () -> a.add(counting(4)));
    assertRefused("y has shape (4", () -> a.addi(counting(4)));
    assertRefused("z is int64, but must be bool", () -> a.lt(1, a));
    assertRefused("x is float32, but an int op takes integers", () -> floats(1).shiftLeft(1));
    assertRefused("Axpy: needs 1 extra parameter", () -> Op.AXPY.apply(a, a, a));
    assertRefused("Add: takes 0 extra parameters, but got 1", () -> Op.ADD.apply(a, a, a, 2));
    assertRefused("y is null", () -> a.addi((NDArray) null));
    assertRefused("y is null", () -> a.addi((Number) null));
    assertRefused("z is null", () -> a.add(a, null));
    assertHolds(a, IntStream.range(0, 6).asDoubleStream().toArray());

    assertRefused("the shape (2, 2) has 4 elements, but the data has 3", () -> NDArray.of(new int[3], 2, 2));
    assertRefused("negative extent", () -> NDArray.zeros(INT8, 2, -1));
    assertRefused("rank 33", () -> NDArray.zeros(INT8, new long[33]));
    assertRefused("too large", () -> NDArray.zeros(INT8, 1L << 40, 1L << 40));
    assertRefused("the data is null", () -> NDArray.of((float[]) null));
    assertFails(DyadException.class, "not enough memory", () -> NDArray.zeros(INT8, 1L << 60));
  }

  @Test
  void theThreadLimitIsSetByACall() {
    Dyad.setThreads(1);
    assertEquals(1, Dyad.threads());
    Dyad.setThreads(0);
    assertEquals(Runtime.getRuntime().availableProcessors(), Dyad.threads());
    assertRefused("not -1", () -> Dyad.setThreads(-1));
  }
}
