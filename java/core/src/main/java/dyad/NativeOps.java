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
  private static final int TRANSFORM = 0;
  private static final int INT = 1;
  private static final int BOOL = 2;
  private static final int SCALAR_TABLE = 1;
  private static final int BROADCAST_TABLE = 2;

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
    onBuffers(new Call(TRANSFORM, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an int op on direct buffers. */
  public static void execPairwiseTransformInt(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(new Call(INT, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op on direct buffers. */
  public static void execPairwiseTransformBool(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(new Call(BOOL, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a transform op on primitive arrays. */
  public static void execPairwiseTransform(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(new Call(TRANSFORM, opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset,
        zShapeInfo, extras);
  }

  /** Runs an int op on primitive arrays. */
  public static void execPairwiseTransformInt(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(
        new Call(INT, opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs a bool op on primitive arrays. */
  public static void execPairwiseTransformBool(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(new Call(BOOL, opNum), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo,
        extras);
  }

  /** Runs a transform op on host addresses. */
  public static void execPairwiseTransformUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    onAddresses(new Call(TRANSFORM, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Runs an int op on host addresses. */
  public static void execPairwiseTransformIntUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    onAddresses(new Call(INT, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Runs a bool op on host addresses. */
  public static void execPairwiseTransformBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    onAddresses(new Call(BOOL, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Queues a transform op on GPU addresses. */
  public static void execPairwiseTransformUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(
        new Call(TRANSFORM, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Queues an int op on GPU addresses. */
  public static void execPairwiseTransformIntUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(new Call(INT, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Queues a bool op on GPU addresses. */
  public static void execPairwiseTransformBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(new Call(BOOL, opNum), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Runs an op on direct buffers. */
  public static void execPairwiseTransform(Op op, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(Call.of(op), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an op on primitive arrays. */
  public static void execPairwiseTransform(Op op, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(Call.of(op), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs an op on host addresses. */
  public static void execPairwiseTransformUnchecked(Op op, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras) {
    onAddresses(Call.of(op), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Queues an op on GPU addresses. */
  public static void execPairwiseTransformUnchecked(Op op, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(Call.of(op), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Runs a transform op of the scalar table on direct buffers. */
  public static void execScalar(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y, LongBuffer yShapeInfo,
      Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(new Call(TRANSFORM, Jni.pairwiseOpNum(SCALAR_TABLE, opNum)).withScalar(), x, xShapeInfo, y,
        yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op with a scalar on direct buffers. */
  public static void execScalarBool(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(new Call(BOOL, opNum).withScalar(), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an op with a scalar on direct buffers. */
  public static void execScalar(Op op, Buffer x, LongBuffer xShapeInfo, Buffer y, LongBuffer yShapeInfo,
      Buffer z, LongBuffer zShapeInfo, double[] extras) {
    onBuffers(Call.of(op).withScalar(), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a transform op of the scalar table on primitive arrays. */
  public static void execScalar(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y, int yOffset,
      long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(new Call(TRANSFORM, Jni.pairwiseOpNum(SCALAR_TABLE, opNum)).withScalar(), x, xOffset, xShapeInfo,
        y, yOffset, yShapeInfo, z, zOffset, zShapeInfo, extras);
  }

  /** Runs a bool op with a scalar on primitive arrays. */
  public static void execScalarBool(int opNum, Object x, int xOffset, long[] xShapeInfo, Object y,
      int yOffset, long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(new Call(BOOL, opNum).withScalar(), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset,
        zShapeInfo, extras);
  }

  /** Runs an op with a scalar on primitive arrays. */
  public static void execScalar(Op op, Object x, int xOffset, long[] xShapeInfo, Object y, int yOffset,
      long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    onArrays(Call.of(op).withScalar(), x, xOffset, xShapeInfo, y, yOffset, yShapeInfo, z, zOffset, zShapeInfo,
        extras);
  }

  /** Runs a transform op of the scalar table on host addresses. */
  public static void execScalarUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras) {
    onAddresses(new Call(TRANSFORM, Jni.pairwiseOpNum(SCALAR_TABLE, opNum)).withScalar(), x, xShapeInfo, y,
        yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Runs a bool op with a scalar on host addresses. */
  public static void execScalarBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras) {
    onAddresses(
        new Call(BOOL, opNum).withScalar(), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Runs an op with a scalar on host addresses. */
  public static void execScalarUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo, long z,
      long[] zShapeInfo, double[] extras) {
    onAddresses(Call.of(op).withScalar(), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Queues a transform op of the scalar table on GPU addresses. */
  public static void execScalarUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(new Call(TRANSFORM, Jni.pairwiseOpNum(SCALAR_TABLE, opNum)).withScalar(), x, xShapeInfo, y,
        yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Queues a bool op with a scalar on GPU addresses. */
  public static void execScalarBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(new Call(BOOL, opNum).withScalar(), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true,
        cudaStream);
  }

  /** Queues an op with a scalar on GPU addresses. */
  public static void execScalarUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo, long z,
      long[] zShapeInfo, double[] extras, long cudaStream) {
    onAddresses(
        Call.of(op).withScalar(), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Runs a transform op of the broadcast table on direct buffers. */
  public static void execBroadcast(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, int[] dimension, double[] extras) {
    onBuffers(new Call(TRANSFORM, Jni.pairwiseOpNum(BROADCAST_TABLE, opNum)).along(dimension), x, xShapeInfo,
        y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a bool op as a broadcast on direct buffers. */
  public static void execBroadcastBool(int opNum, Buffer x, LongBuffer xShapeInfo, Buffer y,
      LongBuffer yShapeInfo, Buffer z, LongBuffer zShapeInfo, int[] dimension, double[] extras) {
    onBuffers(new Call(BOOL, opNum).along(dimension), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs an op as a broadcast on direct buffers. */
  public static void execBroadcast(Op op, Buffer x, LongBuffer xShapeInfo, Buffer y, LongBuffer yShapeInfo,
      Buffer z, LongBuffer zShapeInfo, int[] dimension, double[] extras) {
    onBuffers(Call.of(op).along(dimension), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras);
  }

  /** Runs a transform op of the broadcast table on host addresses. */
  public static void execBroadcastUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras) {
    onAddresses(new Call(TRANSFORM, Jni.pairwiseOpNum(BROADCAST_TABLE, opNum)).along(dimension), x,
        xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Runs a bool op as a broadcast on host addresses. */
  public static void execBroadcastBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, int[] dimension, double[] extras) {
    onAddresses(new Call(BOOL, opNum).along(dimension), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras,
        false, 0);
  }

  /** Runs an op as a broadcast on host addresses. */
  public static void execBroadcastUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras) {
    onAddresses(Call.of(op).along(dimension), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, false, 0);
  }

  /** Queues a transform op of the broadcast table on GPU addresses. */
  public static void execBroadcastUnchecked(int opNum, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras, long cudaStream) {
    onAddresses(new Call(TRANSFORM, Jni.pairwiseOpNum(BROADCAST_TABLE, opNum)).along(dimension), x,
        xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Queues a bool op as a broadcast on GPU addresses. */
  public static void execBroadcastBoolUnchecked(int opNum, long x, long[] xShapeInfo, long y,
      long[] yShapeInfo, long z, long[] zShapeInfo, int[] dimension, double[] extras, long cudaStream) {
    onAddresses(new Call(BOOL, opNum).along(dimension), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras,
        true, cudaStream);
  }

  /** Queues an op as a broadcast on GPU addresses. */
  public static void execBroadcastUnchecked(Op op, long x, long[] xShapeInfo, long y, long[] yShapeInfo,
      long z, long[] zShapeInfo, int[] dimension, double[] extras, long cudaStream) {
    onAddresses(
        Call.of(op).along(dimension), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extras, true, cudaStream);
  }

  /** Waits for the work on a {@code cudaStream_t} of the current GPU. */
  public static void synchronizeUnchecked(long cudaStream) { Jni.synchronize(-1, cudaStream); }

  /** An op by its pairwise number, and the way that y pairs with x. */
  private static final class Call {
    final int family;
    final int opNum;
    boolean hasScalar;
    int[] dimension;

    Call(int family, int opNum) {
      this.family = family;
      this.opNum = opNum;
    }

    static Call of(Op op) { return new Call(Jni.family(Require.present(op, "the op").id()), op.opNum()); }

    Call withScalar() {
      hasScalar = true;
      return this;
    }

    Call along(int[] axes) {
      dimension = axes;
      return this;
    }

    long[] join(Region x, Region y, Region z) {
      if (hasScalar) y.requireOneElement("y, the scalar,");
      return Region.join(x, y, z);
    }
  }

  private static void onBuffers(Call call, Buffer x, LongBuffer xShapeInfo, Buffer y, LongBuffer yShapeInfo,
      Buffer z, LongBuffer zShapeInfo, double[] extras) {
    if (z != null && z.isReadOnly()) throw new IllegalArgumentException("z is read-only");
    long[] regions = call.join(Region.ofBuffer("x", x, xShapeInfo), Region.ofBuffer("y", y, yShapeInfo),
        Region.ofBuffer("z", z, zShapeInfo));
    Jni.execBuffers(call.family, call.opNum, x, y, z, regions, call.dimension, extras);
  }

  private static void onArrays(Call call, Object x, int xOffset, long[] xShapeInfo, Object y, int yOffset,
      long[] yShapeInfo, Object z, int zOffset, long[] zShapeInfo, double[] extras) {
    long[] regions = call.join(Region.ofArray("x", x, xOffset, xShapeInfo),
        Region.ofArray("y", y, yOffset, yShapeInfo), Region.ofArray("z", z, zOffset, zShapeInfo));
    Jni.execArrays(call.family, call.opNum, x, y, z, regions, extras);
  }

  private static void onAddresses(Call call, long x, long[] xShapeInfo, long y, long[] yShapeInfo, long z,
      long[] zShapeInfo, double[] extras, boolean onGpu, long cudaStream) {
    long[] regions = call.join(Region.ofAddress("x", x, xShapeInfo), Region.ofAddress("y", y, yShapeInfo),
        Region.ofAddress("z", z, zShapeInfo));
    Jni.execAddresses(call.family, call.opNum, regions, call.dimension, extras, onGpu, cudaStream);
  }
}
