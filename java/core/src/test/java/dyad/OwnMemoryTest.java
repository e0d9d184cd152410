package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arrays over buffers, buffers over arrays, and copies to and from primitive arrays. */
class OwnMemoryTest {
  private static final int MEBIBYTE = 1 << 20;

  private static ByteBuffer bytes(int count) {
    return ByteBuffer.allocateDirect(count).order(ByteOrder.nativeOrder());
  }

  @Test
  void aWrappedBufferSharesItsMemoryFromItsPosition() {
    FloatBuffer buffer = bytes(24).asFloatBuffer().put(new float[] {0, 1, 2, 3, 4, 5}).position(1);
    NDArray a = NDArray.wrap(buffer, FLOAT32, 2, 2);
    Expression.of(Term.input(0).mul(10).add(Term.input(1))).applyInto(a, a, a.transpose());
    assertEquals(1, buffer.position());
    assertHolds(NDArray.wrap(buffer.rewind(), FLOAT32), 0, 11, 23, 32, 44, 5);
    buffer.put(4, -1);
    assertEquals(-1, a.getDouble(1, 1));
    assertHolds(NDArray.wrap(bytes(0), FLOAT64));
  }

  @Test
  void halfPrecisionBitsGoInAndComeOut() {
    NDArray a = NDArray.wrap(bytes(4).asShortBuffer().put(new short[] {0x3c00, 0x4000}).rewind(), FLOAT16);
    assertHolds(a, 1, 2);
    assertEquals(0x4000, a.castTo(BFLOAT16).asByteBuffer().getShort(2));
    assertEquals(0x4200, a.add(1).asByteBuffer().getShort(2));
  }

  @Test
  void aMappedFileIsWrittenInPlaceUnlessItIsReadOnly(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("data"), new byte[] {1, 2, 3, 4});
    try (var channel = FileChannel.open(file, READ, WRITE)) {
      NDArray.wrap(channel.map(MapMode.READ_WRITE, 0, 4).order(ByteOrder.nativeOrder()), UINT8).muli(3);
      assertArrayEquals(new byte[] {3, 6, 9, 12}, Files.readAllBytes(file));

      NDArray fixed =
          NDArray.wrap(channel.map(MapMode.READ_ONLY, 0, 4).order(ByteOrder.nativeOrder()), UINT8);
      assertRefused("z is read-only", () -> fixed.addi(fixed));
      assertRefused("z is read-only", () -> fixed.reshape(2, 2).transpose().select(0, 1).assign(0));
      assertRefused("z is read-only", () -> Expression.of(Term.input(0).add(1)).applyInto(fixed, fixed));
      assertRefused("z[0] is read-only", () -> Op.ADD.applyBatch(List.of(fixed), 1, List.of(fixed)));
      assertRefused("the array is read-only", () -> fixed.copyFrom(new int[4]));
      assertTrue(fixed.asByteBuffer().isReadOnly());
      assertHolds(fixed.dup().addi(fixed), 6, 12, 18, 24);
    }
  }

  @Test
  void unsuitableBuffersAndArraysAreRefused() {
    assertRefused("not direct", () -> NDArray.wrap(ByteBuffer.allocate(8), INT8));
    assertRefused("the buffer is BIG_ENDIAN", () -> NDArray.wrap(ByteBuffer.allocateDirect(8), INT32));
    assertRefused("reach bytes 0 to 11, but its data has 8", () -> NDArray.wrap(bytes(8), INT32, 3));
    assertRefused("reach bytes 4 to 11", () -> NDArray.wrap(bytes(12).limit(8).position(4), INT32, 2));
    assertRefused("7 bytes are not a whole number of INT32", () -> NDArray.wrap(bytes(7), INT32));
    assertRefused("not aligned", () -> NDArray.wrap(bytes(9).position(1), INT32));
    assertRefused(
        "says int32, but its data holds float32", () -> NDArray.wrap(bytes(8).asFloatBuffer(), INT32));
    assertRefused("negative extent", () -> NDArray.wrap(bytes(8), INT8, -1));
    assertRefused("the type is null", () -> NDArray.wrap(bytes(8), null));
    assertRefused("not contiguous", () -> counting(2, 3).transpose().asByteBuffer());
    try (NDArray huge = NDArray.zeros(INT16, 1 << 30)) {
      assertRefused("cannot span 2147483648 bytes", huge::asByteBuffer);
    }
  }

  @Test
  void aBufferOfAnArraySharesItsMemory() {
    NDArray a = counting(3, 2);
    ByteBuffer row = a.select(0, 1).asByteBuffer();
    assertEquals(16, row.remaining());
    row.putLong(8, -7);
    assertHolds(a, 0, 1, 2, -7, 4, 5);
    assertEquals(0, a.slice(0, 1, 1).asByteBuffer().capacity());
  }

  @Test
  void aWrappedBufferLivesExactlyAsLongAsItsViews() throws InterruptedException {
    ByteBuffer buffer = bytes(MEBIBYTE);
    var watch = new WeakReference<>(buffer);
    NDArray a = NDArray.wrap(buffer, INT32).assign(5);
    buffer = null;
    NDArray view = a.slice(0, 0, 2);
    a.close();
    System.gc();
    assertNotNull(watch.get());

    IntBuffer lent = view.asByteBuffer().asIntBuffer();
    view.close();
    System.gc();
    Thread.sleep(20);
    System.gc();
    assertNotNull(watch.get());
    assertEquals(5, lent.get(1));

    lent = null;
    collectUntil(() -> watch.get() == null);
    Reference.reachabilityFence(List.of(a, view)); // Closed arrays hold nothing.
  }

  /** Runs alone, so that no other test's arrays are freed meanwhile. */
  static final class OutlivingBuffer {
    public static void main(String[] args) throws InterruptedException {
      NDArray a = NDArray.zeros(INT32, 16 * MEBIBYTE).assign(9);
      IntBuffer part = a.asByteBuffer().position(8).slice().order(ByteOrder.nativeOrder()).asIntBuffer();
      a.close();
      System.gc();
      Thread.sleep(50);
      assertTrue(Jni.bytesInUse() >= 64 * MEBIBYTE);
      assertEquals(9, part.get(MEBIBYTE));
      part = null;
      collectUntil(() -> Jni.bytesInUse() == 0);
    }
  }

  @Test
  void aBufferOutlivesItsArrayUntilItIsCollected() throws Exception {
    assertEquals("", ChildJvm.run(OutlivingBuffer.class));
  }

  private static void collectUntil(BooleanSupplier isDone) throws InterruptedException {
    for (int attempt = 0; !isDone.getAsBoolean(); attempt++) {
      assertTrue(attempt < 500, "it is never freed");
      System.gc();
      Thread.sleep(10);
    }
  }

  @Test
  void copiesReachAnyLayoutAndConvert() {
    NDArray a = NDArray.zeros(FLOAT32, 2, 2);
    assertSame(a, a.copyFrom(new float[] {1, 2, 3, 4}));
    assertHolds(a, 1, 2, 3, 4);
    assertHolds(a.copyFrom(new double[] {0.5, 1, 2, 3}), 0.5, 1, 2, 3);
    a.select(1, 0).copyFrom(new byte[] {-1, -2});
    a.select(1, 1).copyFrom(new short[] {300, 400});
    assertHolds(a, -1, 300, -2, 400);
    a.transpose().copyFrom(new int[] {1, 2, 3, 4});
    assertHolds(a, 1, 3, 2, 4);
    assertHolds(a.copyFrom(new boolean[] {true, false, false, true}), 1, 0, 0, 1);
    assertHolds(a.copyFrom(new long[] {0, 6, 7, 8}), 0, 6, 7, 8);

    var floats = new float[4];
    a.copyTo(floats);
    assertArrayEquals(new float[] {0, 6, 7, 8}, floats);
    var longs = new long[4];
    a.transpose().copyTo(longs);
    assertArrayEquals(new long[] {0, 7, 6, 8}, longs);

    assertRefused("has 4 elements, but the Java array has 3", () -> a.copyTo(new double[3]));
    assertRefused("has 4 elements, but the Java array has 5", () -> a.copyFrom(new float[5]));
    assertRefused("the Java array is null", () -> a.copyFrom((int[]) null));
    assertHolds(a, 0, 6, 7, 8);
  }

  // Arrays.equals compares the bytes, so it tells a true of 255 from Java's own.
  @Test
  void anyByteButZeroBecomesJavasTrue() throws Exception {
    int n = 5000;
    var raw = new byte[n];
    var expected = new boolean[n];
    for (int i = 0; i < n; i++) {
      raw[i] = (byte) i;
      expected[i] = raw[i] != 0;
    }
    NDArray mask = NDArray.wrap(bytes(n).put(raw).rewind(), BOOL);
    assertTrue(Arrays.equals(expected, mask.toBooleanArray()));
    assertTrue(Arrays.equals(expected, SerializationTest.copy(NDArray.class, mask).toBooleanArray()));
    var copied = new boolean[n];
    mask.copyTo(copied);
    assertTrue(Arrays.equals(expected, copied));
    assertEquals(1, mask.getLong(255));

    var computed = new boolean[n];
    long[] info = NativeOps.shapeInfo(BOOL, n);
    NativeOps.execPairwiseTransform(Op.COPY_PWS, raw, 0, info, raw, 0, info, computed, 0, info, null);
    assertTrue(Arrays.equals(expected, computed));
  }
}
