package dyad;

import java.nio.Buffer;
import java.nio.LongBuffer;

/**
 * Runs ops by number over shape infos, on memory that the caller owns.
 *
 * <p>A shape info is {@code rank, extents[rank], strides[rank], extras, ews, order}, as in libnd4j, and must
 * name its type. {@code extras} are the op's extra parameters, or null. Each family of ops has four forms.
 *
 * <p><b>Direct buffers</b>, in native byte order. The first element is at the position, and the strides may
 * reach anything from index 0 up to the limit. No position or limit is changed.
 *
 * <p><b>Primitive arrays</b>, of one dimension. The first element is at the offset, and the strides may reach
 * anything in the array. They are copied a section at a time, and never pinned.
 *
 * <p><b>Unchecked host addresses</b>, and <b>unchecked addresses on the current GPU</b> with the {@code
 * cudaStream_t} to queue the op on. Nothing can check an address, so a wrong one can crash the JVM.
 *
 * <p>A {@code ByteBuffer} holds any type. Other buffers and arrays hold their own, and those of integers also
 * hold the types of their size that Java lacks: {@code short[]} holds uint16, float16 and bfloat16.
 */
public final class NativeOps {
  private static final int TRANSFORM = 0;
  private static final int INT = 1;
  private static final int BOOL = 2;

  private NativeOps() {}

  /** Returns the shape info of a contiguous array in C order. */
  public static long[] shapeInfo(DataType type, long... shape) {
    return Jni.shapeInfo(
        Require.present(type, "the type").ordinal(), Require.present(shape, "the shape"), null);
  }

  /** Returns the shape info of an array with these strides, which count elements. */
  public static long[] shapeInfo(DataType type, long[] shape, long[] strides) {
    boolean match = Require.present(shape, "the shape").length == Require.present(strides, "strides").length;
    Require.that(match, "the shape %s and the strides %s differ in rank", shape, strides);
    return Jni.shapeInfo(Require.present(type, "the type").ordinal(), shape, strides);
  }

  /** Runs a transform op on direct buffers. */
  public static void execPairwiseTransform(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(TRANSFORM, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an int op on direct buffers. */
  public static void execPairwiseTransformInt(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(INT, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op on direct buffers. */
  public static void execPairwiseTransformBool(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(BOOL, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a transform op on primitive arrays. */
  public static void execPairwiseTransform(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(
        TRANSFORM, opNum, x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs an int op on primitive arrays. */
  public static void execPairwiseTransformInt(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(INT, opNum, x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs a bool op on primitive arrays. */
  public static void execPairwiseTransformBool(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(BOOL, opNum, x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs a transform op on host addresses. */
  public static void execPairwiseTransformUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    onAddresses(TRANSFORM, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Runs an int op on host addresses. */
  public static void execPairwiseTransformIntUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    onAddresses(INT, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Runs a bool op on host addresses. */
  public static void execPairwiseTransformBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    onAddresses(BOOL, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Queues a transform op on GPU addresses. */
  public static void execPairwiseTransformUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(TRANSFORM, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Queues an int op on GPU addresses. */
  public static void execPairwiseTransformIntUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(INT, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Queues a bool op on GPU addresses. */
  public static void execPairwiseTransformBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(BOOL, opNum, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Waits for the work on a {@code cudaStream_t} of the current GPU. */
  public static void synchronizeUnchecked(long cudaStream) { Jni.synchronize(-1, cudaStream); }

  private static void onBuffers(int family, int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    if (z != null && z.isReadOnly()) throw new IllegalArgumentException("z is read-only");
    long[] regions = Region.join(Region.ofBuffer("x", x, xShapeInfo), Region.ofBuffer("y", y, yShapeInfo),
        Region.ofBuffer("z", z, zShapeInfo));
    Jni.execBuffers(family, opNum, x, y, z, regions, extras);
  }

  private static void onArrays(int family, int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    long[] regions = Region.join(Region.ofArray("x", x, xOffset, xShapeInfo),
        Region.ofArray("y", y, yOffset, yShapeInfo), Region.ofArray("z", z, zOffset, zShapeInfo));
    Jni.execArrays(family, opNum, x, y, z, regions, extras);
  }

  private static void onAddresses(int family, int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras, boolean onGpu, long cudaStream) {
    long[] regions = Region.join(Region.ofAddress("x", x, xShapeInfo), Region.ofAddress("y", y, yShapeInfo),
        Region.ofAddress("z", z, zShapeInfo));
    Jni.execAddresses(family, opNum, regions, extras, onGpu, cudaStream);
  }
}
