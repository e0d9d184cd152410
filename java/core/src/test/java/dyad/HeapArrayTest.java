package dyad;

import static dyad.DataType.*;
import static dyad.NativeOps.*;
import static dyad.Support.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Calls on primitive arrays that are long enough to be cut into sections. */
class HeapArrayTest {
  private static final int ADD = Op.ADD.opNum();

  /** Where an operand is in an int array. It reaches the indices below {@code end}. */
  private static final class Placed {
    final int offset;
    final long[] shapeInfo;
    final int end;

    Placed(int offset, long[] shapeInfo, int end) {
      this.offset = offset;
      this.shapeInfo = shapeInfo;
      this.end = end;
    }
  }

  // The axes come in any order and direction, with or without gaps.
  private static Placed place(Random random, long[] shape) {
    var order = new ArrayList<>(IntStream.range(0, shape.length).boxed().collect(toList()));
    Collections.reverse(order);
    if (random.nextBoolean()) Collections.shuffle(order, random);
    var strides = new long[shape.length];
    long step = pick(random, 1, 1, 1, 2);
    long start = pick(random, 0, 0, 1, 500);
    long offset = start;
    for (int axis : order) {
      strides[axis] = random.nextInt(5) == 0 ? -step : step;
      if (strides[axis] < 0) offset += (shape[axis] - 1) * step;
      step = step * shape[axis] + pick(random, 0, 0, 0, 1);
    }
    return new Placed((int) offset, shapeInfo(INT32, shape, strides), (int) (start + step));
  }

  private static Placed placeInput(Random random, long[] shape, Placed z) {
    List<Long> shuffled = new ArrayList<>(LongStream.of(shape).boxed().collect(toList()));
    Collections.shuffle(shuffled, random);
    long[] reshaped = shuffled.stream().mapToLong(Long::longValue).toArray();
    long[] broadcast =
        LongStream.of(shape).skip(random.nextInt(2)).map(extent -> pick(random, extent, 1L)).toArray();
    long[] flat = {LongStream.of(shape).reduce(1, (a, b) -> a * b)};
    return random.nextInt(6) == 0 ? z : place(random, pick(random, shape, shape, reshaped, broadcast, flat));
  }

  private static IntBuffer direct(int[] values) {
    var bytes = ByteBuffer.allocateDirect(Integer.BYTES * values.length).order(ByteOrder.nativeOrder());
    return bytes.asIntBuffer().put(values).rewind();
  }

  // On buffers the engine gets the whole call at once, so they show what the sections must add up to.
  @Test
  void anyLayoutsAndOverlapsGiveWhatBuffersGet() {
    var random = new Random(8);
    long[][] shapes = {{70_001}, {301, 257}, {3, 25_000}, {25_000, 3}, {41, 1, 37, 53}, {2, 9000, 2, 2},
        {7, 5}, {90, 4}, {}};
    for (int trial = 0; trial < 400; trial++) {
      long[] shape = pick(random, shapes);
      Placed z = place(random, shape);
      Placed x = placeInput(random, shape, z);
      Placed y = random.nextInt(8) == 0 ? x : placeInput(random, shape, z);
      int length = Math.max(z.end, Math.max(x.end, y.end));
      int[][] arrays = {random.ints(length).toArray(), random.ints(length).toArray()};
      IntBuffer[] buffers = {direct(arrays[0]), direct(arrays[1])};
      int xIn = random.nextInt(2);
      int yIn = random.nextInt(2);

      int op = Op.AXPY.opNum();
      double[] extras = {3};
      execPairwiseTransform(op, arrays[xIn], x.offset, x.shapeInfo, arrays[yIn], y.offset, y.shapeInfo,
          arrays[0], z.offset, z.shapeInfo, extras);
      execPairwiseTransform(op, buffers[xIn].duplicate().position(x.offset), LongBuffer.wrap(x.shapeInfo),
          buffers[yIn].duplicate().position(y.offset), LongBuffer.wrap(y.shapeInfo),
          buffers[0].duplicate().position(z.offset), LongBuffer.wrap(z.shapeInfo), extras);
      for (int i = 0; i < 2; i++)
        assertEquals(-1, buffers[i].mismatch(IntBuffer.wrap(arrays[i])), "trial " + trial);
    }
  }

  @Test
  void everyKindOfArrayIsReadAndWrittenWithGaps() {
    int n = 150_000;
    Object[][] kinds = {{BOOL, true}, {INT8, (byte) -3}, {INT16, (short) -300}, {UINT16, (char) 40_000},
        {INT32, -70_000}, {INT64, Long.MIN_VALUE + 1}, {FLOAT32, 0.1f}, {FLOAT64, 0.1}};
    Class<?>[] elements = {
        boolean.class, byte.class, short.class, char.class, int.class, long.class, float.class, double.class};
    for (int kind = 0; kind < kinds.length; kind++) {
      Object x = Array.newInstance(elements[kind], 2 * n);
      Object z = Array.newInstance(elements[kind], 3 * n);
      Object expected = Array.newInstance(elements[kind], 3 * n);
      for (int i = 0; i < n; i += 7) {
        Array.set(x, 2 * i + 1, kinds[kind][1]);
        Array.set(expected, 3 * i + 2, kinds[kind][1]);
      }
      var type = (DataType) kinds[kind][0];
      long[] in = shapeInfo(type, new long[] {n}, new long[] {2});
      long[] out = shapeInfo(type, new long[] {n}, new long[] {3});
      execPairwiseTransform(Op.COPY_PWS.opNum(), x, 1, in, x, 1, in, z, 2, out, null);
      assertArrayEquals(new Object[] {expected}, new Object[] {z}, type.name());
    }
  }

  // A call that wrote back the gaps that it had read would undo some of the other thread's sums.
  @Test
  void twoThreadsMayWriteAlternateElements() throws Exception {
    int n = 100_000;
    int rounds = 200;
    var z = new int[2 * n];
    long[] alternate = shapeInfo(INT32, new long[] {n}, new long[] {2});
    var next = new AtomicInteger();
    inThreads(2, () -> {
      int at = next.getAndIncrement();
      for (int i = 0; i < rounds; i++) {
        execPairwiseTransform(
            ADD, z, at, alternate, new int[] {1}, 0, shapeInfo(INT32), z, at, alternate, null);
      }
      return null;
    });
    assertEquals(2 * n, IntStream.of(z).filter(sum -> sum == rounds).count());
  }

  @Test
  void aRefusedCallNamesTheCallersShapesAndWritesNothing() {
    int[] a = IntStream.range(0, 600 * 500).toArray();
    int[] before = a.clone();
    long[] matrix = shapeInfo(INT32, 600, 500);
    long[] column = shapeInfo(INT32, 600);
    long[] repeated = shapeInfo(INT32, new long[] {600, 500}, new long[] {0, 1});
    assertRefused("y has shape (600,), which neither broadcasts to z's shape (600, 500)",
        () -> execPairwiseTransform(ADD, a, 0, repeated, a, 0, column, a, 0, matrix, null));
    assertRefused("z has a zero stride on axis 0",
        () -> execPairwiseTransform(ADD, a, 0, matrix, a, 0, matrix, a, 0, repeated, null));
    assertRefused("x is empty",
        () -> execPairwiseTransform(ADD, a, 0, shapeInfo(INT32, 0), a, 0, matrix, a, 0, matrix, null));
    assertRefused("needs 1 extra parameter",
        () -> execPairwiseTransform(Op.AXPY.opNum(), a, 0, matrix, a, 0, repeated, a, 0, matrix, null));
    assertRefused("must be bool",
        () -> execPairwiseTransformBool(0, a, 0, matrix, a, 0, matrix, a, 0, shapeInfo(INT32, 0), null));
    assertArrayEquals(before, a);
  }

  /**
   * Collects garbage again and again during calls. The JVM logs each time that a pinned array is in the way.
   */
  static final class CollectionsDuringCalls {
    public static void main(String[] args) throws InterruptedException {
      var x = new float[1 << 20];
      Arrays.fill(x, 1.5f);
      long[] info = shapeInfo(FLOAT32, x.length);
      var calls = new AtomicInteger();
      var caller = new Thread(() -> {
        var z = new float[x.length];
        for (;; calls.incrementAndGet()) {
          execPairwiseTransform(Op.POW.opNum(), x, 0, info, x, 0, info, z, 0, info, null);
        }
      });
      caller.setDaemon(true);
      caller.start();
      while (calls.get() == 0 && caller.isAlive()) Thread.sleep(1);
      for (int i = 0; i < 50; i++) {
        System.gc();
        Thread.sleep(1);
      }
      System.out.println("in a call: " + caller.isAlive());
    }
  }

  @Test
  void theCollectorNeverFindsAnArrayPinned() throws Exception {
    assumeTrue(
        Runtime.version().feature() < 25, "this JVM logs each collection, with or without a pinned array");
    String printed = ChildJvm.run(CollectionsDuringCalls.class, "-XX:+UseSerialGC", "-Xlog:gc+jni=debug");
    assertEquals("in a call: true", printed);
  }
}
