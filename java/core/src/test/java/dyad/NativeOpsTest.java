package dyad;

import static dyad.DataType.*;
import static dyad.NativeOps.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NativeOpsTest {
  private static final int ADD = Op.ADD.opNum();

  private static ByteBuffer bytes(int count) {
    return ByteBuffer.allocateDirect(count).order(ByteOrder.nativeOrder());
  }

  private static IntBuffer ints(int... values) {
    return bytes(4 * values.length).asIntBuffer().put(values).rewind();
  }

  private static IntBuffer window(IntBuffer whole, int start, int length) {
    return whole.duplicate().position(start).limit(start + length).slice();
  }

  private static int[] contents(IntBuffer buffer) {
    var values = new int[buffer.capacity()];
    buffer.duplicate().clear().get(values);
    return values;
  }

  private static long[] strided(DataType type, long extent, long stride) {
    return shapeInfo(type, new long[] {extent}, new long[] {stride});
  }

  private static void add(Buffer x, Buffer z, long[] info) {
    LongBuffer words = LongBuffer.wrap(info);
    execPairwiseTransform(ADD, x, words, x, words, z, words, null);
  }

  private static void add(Object x, int offset, Object z, long[] info) {
    execPairwiseTransform(ADD, x, offset, info, x, offset, info, z, offset, info, null);
  }

  @Test
  void buildsShapeInfos() {
    assertArrayEquals(new long[] {2, 2, 3, 3, 1, 1 << 13, 1, 'c'}, shapeInfo(FLOAT32, 2, 3));
    assertArrayEquals(new long[] {0, 1 << 19, 1, 'c'}, shapeInfo(BOOL));
    assertArrayEquals(new long[] {1, 4, -2, 1 << 17, 0, 'c'}, strided(INT32, 4, -2));
    assertRefused("differ in rank", () -> shapeInfo(INT8, new long[2], new long[1]));
  }

  @Test
  void eachFamilyRunsOnBuffers() {
    IntBuffer x = ints(1, 2, 3);
    IntBuffer z = ints(0, 0, 0);
    LongBuffer info = LongBuffer.wrap(shapeInfo(INT32, 3));
    execPairwiseTransform(Op.AXPY.opNum(), x, info, x, info, z, info, new double[] {10});
    assertArrayEquals(new int[] {11, 22, 33}, contents(z));
    execPairwiseTransformInt(Op.SHIFT_RIGHT.opNum(), z, info, x.asReadOnlyBuffer(), info, z, info, null);
    assertArrayEquals(new int[] {5, 5, 4}, contents(z));

    ByteBuffer flags = bytes(3);
    LongBuffer bools = LongBuffer.wrap(shapeInfo(BOOL, 3));
    execPairwiseTransformBool(Op.EPSILON.opNum(), z, info, x, info, flags, bools, new double[] {3});
    assertEquals(ByteBuffer.wrap(new byte[] {0, 1, 1}), flags);
  }

  @Test
  void eachFamilyRunsOnArrays() {
    short[] halves = {0x3c00, 0x4000}; // 1 and 2
    var doubles = new double[2];
    long[] half = shapeInfo(FLOAT16, 2);
    long[] wide = shapeInfo(FLOAT64, 2);
    execPairwiseTransform(Op.LDEXP.opNum(), halves, 0, half, halves, 0, half, doubles, 0, wide, null);
    assertArrayEquals(new double[] {2, 8}, doubles);

    char[] chars = {1, 40_000};
    long[] unsigned = shapeInfo(UINT16, 2);
    execPairwiseTransformInt(Op.SHIFT_RIGHT.opNum(), chars, 0, unsigned, new long[] {9, 1}, 1,
        shapeInfo(INT64), chars, 0, unsigned, null);
    assertArrayEquals(new char[] {0, 20_000}, chars);

    var flags = new boolean[2];
    execPairwiseTransformBool(
        Op.LESS_THAN.opNum(), doubles, 0, wide, chars, 0, unsigned, flags, 0, shapeInfo(BOOL, 2), null);
    assertArrayEquals(new boolean[] {false, true}, flags);
  }

  @Test
  void positionsAndLimitsCountAndStay() {
    IntBuffer x = ints(1, 2, 3, 4).position(2).limit(3);
    IntBuffer z = ints(0, 0, 0, 0).position(3);
    LongBuffer info = bytes(80).asLongBuffer().position(2).put(strided(INT32, 3, -1)).position(2);
    execPairwiseTransform(ADD, x, info, x, info, z, info, null);
    assertArrayEquals(new int[] {0, 2, 4, 6}, contents(z));
    assertArrayEquals(new int[] {2, 3, 2}, new int[] {x.position(), z.position(), info.position()});
    assertRefused("x's shape and strides reach bytes 8 to 15, but its data has 12",
        () -> add(x, ints(0, 0), shapeInfo(INT32, 2)));
    assertRefused("reach bytes -4 to 11", () -> add(x, z, strided(INT32, 4, -1)));
  }

  @Test
  void unsuitableBuffersAreRefused() {
    long[] info = shapeInfo(FLOAT32, 2);
    ByteBuffer good = bytes(12);
    assertRefused("z is read-only", () -> add(good, good.asReadOnlyBuffer(), info));
    assertRefused("x is not a direct buffer", () -> add(FloatBuffer.allocate(2), good, info));
    assertRefused("x is BIG_ENDIAN", () -> add(ByteBuffer.allocateDirect(8), good, info));
    assertRefused("z is BIG_ENDIAN", () -> add(good, ByteBuffer.allocateDirect(8).asFloatBuffer(), info));
    assertRefused("says float32, but its data holds int32", () -> add(ints(1, 2), good, info));
    assertRefused("not aligned", () -> add(bytes(12).position(1), good, info));
    assertRefused("x's shape info has 3 words, but needs 4", () -> add(good, good, Arrays.copyOf(info, 3)));
    assertRefused("z is null", () -> add(good, null, info));
  }

  @Test
  void unsuitableArraysAreRefused() {
    long[] info = shapeInfo(FLOAT32, 2);
    var good = new float[2];
    assertRefused("x is a float[][], not an array of primitives", () -> add(new float[2][2], 0, good, info));
    assertRefused("says float32, but its data holds float64", () -> add(good, 0, new double[2], info));
    assertRefused(
        "says int8, but its data holds bool", () -> add(new byte[2], 0, new boolean[2], shapeInfo(INT8, 2)));
    assertRefused("offset -1 is outside", () -> add(good, -1, good, info));
    assertRefused("reach bytes 4 to 11", () -> add(good, 1, good, info));
    assertRefused("reach bytes 0 to 17179869187", () -> add(good, 0, good, strided(FLOAT32, 2, 1L << 32)));
    assertRefused("x's shape info is null", () -> add(good, 0, good, null));
    assertRefused("unknown opNum 99",
        () -> execPairwiseTransformInt(99, good, 0, info, good, 0, info, good, 0, info, null));
    assertRefused(
        "data pointer is null", () -> execPairwiseTransformUnchecked(ADD, 0, info, 0, info, 0, info, null));
  }

  @Test
  void longCallsOnArraysKeepThePromiseOnOverlap() {
    int n = 300_000;
    long[] info = shapeInfo(INT32, n);
    int[] a = IntStream.rangeClosed(0, n).toArray();
    execPairwiseTransform(ADD, a, 0, info, a, n, strided(INT32, n, -1), a, 1, info, null);
    assertArrayEquals(IntStream.rangeClosed(0, n).map(i -> i == 0 ? 0 : n).toArray(), a);

    int[] b = IntStream.range(1, n + 1).toArray();
    execPairwiseTransform(ADD, b, 0, info, b, 0, shapeInfo(INT32), b, 0, info, null);
    assertArrayEquals(IntStream.range(2, n + 2).toArray(), b);
  }

  @Test
  void longCallsOnArraysLeaveTheGapsInZAlone() {
    int n = 100_000;
    int[] x = IntStream.range(0, 2 * n).toArray();
    var z = new int[2 * n];
    add(x, 1, z, strided(INT32, n, 2));
    assertArrayEquals(IntStream.range(0, 2 * n).map(i -> i % 2 * 2 * i).toArray(), z);
  }

  // Under -Xcheck:jni the JVM guards the arrays' ends. The buffers are windows with guards of their own.
  @Test
  void randomBadArgumentsAreRefusedOrStayInBounds() {
    var random = new Random(4);
    int size = 48;
    int[] filled = IntStream.range(0, 3 * size).map(i -> i + 1).toArray();
    IntBuffer whole = ints(filled);
    int accepted = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      long[] shape = random.longs(random.nextInt(4), 1, 4).toArray();
      long[][] info = {damaged(random, shape), damaged(random, shape), damaged(random, shape)};
      int[] at = random.ints(3, 0, size + 1).toArray();
      int opNum = random.nextInt(47) - 1;
      double[] extras = random.nextBoolean() ? null : random.doubles(random.nextInt(7), -1, 3).toArray();
      int[] array = Arrays.copyOfRange(filled, size, 2 * size);
      IntBuffer[] window =
          IntStream.of(at).mapToObj(i -> window(whole, size, size).position(i)).toArray(IntBuffer[] ::new);
      whole.duplicate().put(filled);

      String onArray = refusal(()
                                   -> execPairwiseTransform(opNum, array, at[0], info[0], array, at[1],
                                       info[1], array, at[2], info[2], extras));
      String onBuffer =
          refusal(()
                      -> execPairwiseTransform(opNum, window[0], LongBuffer.wrap(info[0]), window[1],
                          LongBuffer.wrap(info[1]), window[2], LongBuffer.wrap(info[2]), extras));
      assertEquals(onArray, onBuffer);
      int[] expected = filled.clone();
      System.arraycopy(array, 0, expected, size, size);
      if (onArray == null && !Arrays.equals(expected, contents(whole))) {
        for (int i : writtenTwice(at[2], info[2])) expected[size + i] = whole.get(size + i);
      }
      assertArrayEquals(expected, contents(whole));
      if (onArray == null) {
        accepted++;
      } else {
        assertArrayEquals(filled, expected, onArray);
      }
    }
    assertTrue(2000 < accepted && accepted < 15_000, accepted + " accepted");
  }

  /** Returns the indices where elements of z coincide. Which result lands there is unspecified. */
  private static int[] writtenTwice(int offset, long[] info) {
    int rank = (int) info[0];
    int[] indices = {offset};
    for (int axis = 1; axis <= rank; axis++) {
      int extent = (int) info[axis];
      int stride = (int) info[axis + rank];
      indices =
          IntStream.of(indices).flatMap(i -> IntStream.range(0, extent).map(k -> i + k * stride)).toArray();
    }
    var seen = new HashSet<Integer>();
    return IntStream.of(indices).filter(i -> !seen.add(i)).toArray();
  }

  private static long[] damaged(Random random, long[] shape) {
    long[] info = shapeInfo(INT32, shape, random.longs(shape.length, -5, 6).toArray());
    if (random.nextInt(4) == 0) {
      info[random.nextInt(info.length)] = pick(random, 0L, -1L, 33L, 1L << 13, 1L << 18, 1L << 31, 1L << 32,
          1L << 62, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong());
    }
    return random.nextInt(20) == 0 ? Arrays.copyOf(info, random.nextInt(80)) : info;
  }

  private static String refusal(Runnable call) {
    try {
      call.run();
      return null;
    } catch (IllegalArgumentException e) {
      return e.getMessage();
    }
  }

  @Test
  void aShapeInfoThatChangesDuringTheCallIsHarmless() throws InterruptedException {
    IntBuffer whole = ints(1, 1, 1, 1, 1, 1, 1, 1);
    IntBuffer window = window(whole, 0, 4);
    LongBuffer info = bytes(48).asLongBuffer().put(shapeInfo(INT32, 4)).rewind();
    var done = new AtomicBoolean();
    var meddler = new Thread(() -> {
      for (int i = 0; !done.get(); i++) info.put(1, i % 2 == 0 ? 8 : 4);
    });
    meddler.start();
    int accepted = 0;
    int refused = 0;
    while (accepted < 500 || refused < 500) {
      if (refusal(() -> execPairwiseTransform(ADD, window, info, window, info, window, info, null)) == null) {
        accepted++;
      } else {
        refused++;
      }
    }
    done.set(true);
    meddler.join();
    assertArrayEquals(new int[] {0, 0, 0, 0, 1, 1, 1, 1}, contents(whole)); // 1 doubled 500 times wraps to 0
  }
}
