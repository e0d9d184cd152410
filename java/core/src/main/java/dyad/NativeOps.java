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
 * cudaStream_t} to queue the op on. Nothing can check an address, so a wrong address can crash the JVM.
 *
 * <p>A {@code ByteBuffer} holds any type. Other buffers and arrays hold their own, and those of integers also
 * hold the types of their size that Java lacks: {@code short[]} holds uint16, float16 and bfloat16.
 *
 * <p>libnd4j numbers its pairwise, scalar and broadcast ops differently, so an opNum from the wrong table
 * runs another op. The methods that take an {@link Op} cannot make that mistake, and take an op of any
 * family.
 *
 * <p>A <b>scalar</b> call has a y of one element. A <b>broadcast</b> pairs y, in C order, with each sub-array
 * of x that spans the axes in {@code dimension}; its extras are then converted to z's type, or to x's for a
 * bool op. If {@code dimension} is null, it follows NumPy's rule instead.
 */
public final class NativeOps {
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
    execPairwiseTransform(Table.TRANSFORM.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an int op on direct buffers. */
  public static void execPairwiseTransformInt(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    execPairwiseTransform(Table.INT.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op on direct buffers. */
  public static void execPairwiseTransformBool(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    execPairwiseTransform(Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a transform op on primitive arrays. */
  public static void execPairwiseTransform(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    execPairwiseTransform(Table.TRANSFORM.op(opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z,
        zOffset, zShapeInfo, extras);
  }

  /** Runs an int op on primitive arrays. */
  public static void execPairwiseTransformInt(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    execPairwiseTransform(
        Table.INT.op(opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs a bool op on primitive arrays. */
  public static void execPairwiseTransformBool(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    execPairwiseTransform(
        Table.BOOL.op(opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs a transform op on host addresses. */
  public static void execPairwiseTransformUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    execPairwiseTransformUnchecked(
        Table.TRANSFORM.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an int op on host addresses. */
  public static void execPairwiseTransformIntUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    execPairwiseTransformUnchecked(Table.INT.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op on host addresses. */
  public static void execPairwiseTransformBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    execPairwiseTransformUnchecked(Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Queues a transform op on GPU addresses. */
  public static void execPairwiseTransformUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    execPairwiseTransformUnchecked(
        Table.TRANSFORM.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, cudaStream);
  }

  /** Queues an int op on GPU addresses. */
  public static void execPairwiseTransformIntUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    execPairwiseTransformUnchecked(
        Table.INT.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, cudaStream);
  }

  /** Queues a bool op on GPU addresses. */
  public static void execPairwiseTransformBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    execPairwiseTransformUnchecked(
        Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, cudaStream);
  }

  /** Runs an op on direct buffers. */
  public static void execPairwiseTransform(Op op, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    execBroadcast(op, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, null, extras);
  }

  /** Runs an op on primitive arrays. */
  public static void execPairwiseTransform(Op op, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    long[] regions = Region.join(Region.ofArray("x", x, xOffset, xShapeInfo),
        Region.ofArray("y", y, yOffset, yShapeInfo), Region.ofArray("z", z, zOffset, zShapeInfo));
    Jni.execArrays(idOf(op), x, y, z, regions, extras);
  }

  /** Runs an op on host addresses. */
  public static void execPairwiseTransformUnchecked(Op op, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    execBroadcastUnchecked(op, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, null, extras);
  }

  /** Queues an op on GPU addresses. */
  public static void execPairwiseTransformUnchecked(Op op, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    execBroadcastUnchecked(op, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, null, extras, cudaStream);
  }

  /** Runs a transform op of the scalar table on direct buffers. */
  public static void execScalar(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y, LongBuffer yShapeInfo,
      Buffer z, LongBuffer zShapeInfo, double[] extras) {
    execScalar(Table.SCALAR.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op with a scalar on direct buffers. */
  public static void execScalarBool(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    execScalar(Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an op with a scalar on direct buffers. */
  public static void execScalar(Op op, Buffer x, LongBuffer xShapeInfo, Buffer y, LongBuffer yShapeInfo,
      Buffer z, LongBuffer zShapeInfo, double[] extras) {
    execPairwiseTransform(op, x, xShapeInfo, y, ofScalar(yShapeInfo), z, zShapeInfo, extras);
  }

  /** Runs a transform op of the scalar table on primitive arrays. */
  public static void execScalar(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y, int yOffset,
      long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    execScalar(Table.SCALAR.op(opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo,
        extras);
  }

  /** Runs a bool op with a scalar on primitive arrays. */
  public static void execScalarBool(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    execScalar(
        Table.BOOL.op(opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs an op with a scalar on primitive arrays. */
  public static void execScalar(Op op, Object x, int xOffset, long[] xShapeInfo, Object y, int yOffset,
      long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    execPairwiseTransform(
        op, x, xOffset, xShapeInfo, y, yOffset, ofScalar(yShapeInfo), z, zOffset, zShapeInfo, extras);
  }

  /** Runs a transform op of the scalar table on host addresses. */
  public static void execScalarUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras) {
    execScalarUnchecked(Table.SCALAR.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op with a scalar on host addresses. */
  public static void execScalarBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras) {
    execScalarUnchecked(Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an op with a scalar on host addresses. */
  public static void execScalarUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo, long z,
      long[] zShapeInfo, double[] extras) {
    execPairwiseTransformUnchecked(op, x, xShapeInfo, y, ofScalar(yShapeInfo), z, zShapeInfo, extras);
  }

  /** Queues a transform op of the scalar table on GPU addresses. */
  public static void execScalarUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    execScalarUnchecked(
        Table.SCALAR.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, cudaStream);
  }

  /** Queues a bool op with a scalar on GPU addresses. */
  public static void execScalarBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    execScalarUnchecked(
        Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, cudaStream);
  }

  /** Queues an op with a scalar on GPU addresses. */
  public static void execScalarUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo, long z,
      long[] zShapeInfo, double[] extras, long cudaStream) {
    execPairwiseTransformUnchecked(
        op, x, xShapeInfo, y, ofScalar(yShapeInfo), z, zShapeInfo, extras, cudaStream);
  }

  /** Runs a transform op of the broadcast table on direct buffers. */
  public static void execBroadcast(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, int[] dimension, double[] extras) {
    execBroadcast(Table.BROADCAST.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, dimension, extras);
  }

  /** Runs a bool op as a broadcast on direct buffers. */
  public static void execBroadcastBool(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, int[] dimension, double[] extras) {
    execBroadcast(Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, dimension, extras);
  }

  /** Runs an op as a broadcast on direct buffers. */
  public static void execBroadcast(Op op, Buffer x, LongBuffer xShapeInfo, Buffer y, LongBuffer yShapeInfo,
      Buffer z, LongBuffer zShapeInfo, int[] dimension, double[] extras) {
    if (z != null && z.isReadOnly()) throw new IllegalArgumentException("z is read-only");
    long[] regions = Region.join(Region.ofBuffer("x", x, xShapeInfo), Region.ofBuffer("y", y, yShapeInfo),
        Region.ofBuffer("z", z, zShapeInfo));
    Jni.execBuffers(idOf(op), x, y, z, regions, dimension, extras);
  }

  /** Runs a transform op of the broadcast table on host addresses. */
  public static void execBroadcastUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras) {
    execBroadcastUnchecked(
        Table.BROADCAST.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, dimension, extras);
  }

  /** Runs a bool op as a broadcast on host addresses. */
  public static void execBroadcastBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, int[] dimension, double[] extras) {
    execBroadcastUnchecked(
        Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, dimension, extras);
  }

  /** Runs an op as a broadcast on host addresses. */
  public static void execBroadcastUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras) {
    long[] regions = atAddresses(x, xShapeInfo, y, yShapeInfo, z, zShapeInfo);
    Jni.execAddresses(idOf(op), regions, dimension, extras, false, 0);
  }

  /** Queues a transform op of the broadcast table on GPU addresses. */
  public static void execBroadcastUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras, long cudaStream) {
    execBroadcastUnchecked(Table.BROADCAST.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, dimension,
        extras, cudaStream);
  }

  /** Queues a bool op as a broadcast on GPU addresses. */
  public static void execBroadcastBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, int[] dimension, double[] extras, long cudaStream) {
    execBroadcastUnchecked(
        Table.BOOL.op(opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, dimension, extras, cudaStream);
  }

  /** Queues an op as a broadcast on GPU addresses. */
  public static void execBroadcastUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras, long cudaStream) {
    long[] regions = atAddresses(x, xShapeInfo, y, yShapeInfo, z, zShapeInfo);
    Jni.execAddresses(idOf(op), regions, dimension, extras, true, cudaStream);
  }

  /** Waits for the work on a {@code cudaStream_t} of the current GPU. */
  public static void synchronizeUnchecked(long cudaStream) { Jni.synchronize(-1, cudaStream); }

  private static int idOf(Op op) { return Require.present(op, "the op").id(); }

  private static long[] atAddresses(
      long x, long[] xShapeInfo, long y, long[] yShapeInfo, long z, long[] zShapeInfo) {
    return Region.join(Region.ofAddress("x", x, xShapeInfo), Region.ofAddress("y", y, yShapeInfo),
        Region.ofAddress("z", z, zShapeInfo));
  }

  // Any other fault in the shape info is left to the engine's checks.
  private static LongBuffer ofScalar(LongBuffer shapeInfo) {
    for (int axis = 1; shapeInfo != null && axis < shapeInfo.remaining(); axis++) {
      if (axis > shapeInfo.get(shapeInfo.position())) break;
      long extent = shapeInfo.get(shapeInfo.position() + axis);
      if (extent != 1)
        throw new IllegalArgumentException(
            "y, the scalar, must have one element, but has an extent of " + extent);
    }
    return shapeInfo;
  }

  private static long[] ofScalar(long[] shapeInfo) {
    return shapeInfo == null ? null : ofScalar(LongBuffer.wrap(shapeInfo)).array();
  }
}
