package dyad.nd4j;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.indexer.Bfloat16Indexer;
import org.bytedeco.javacpp.indexer.HalfIndexer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Reads and writes the bits of whole arrays, through neither executioner. */
final class Elements {
  // This is just over halfway between two float16s, by less than float32 can tell.
  private static final double ROUNDS_TWICE = 1 + 0x1p-11 + 0x1p-30;

  private Elements() {}

  /** Returns the bits of the values of a type at which two implementations are most likely to part. */
  static long[] special(DataType type) {
    if (type == DataType.BOOL) return new long[] {0, 1};
    long sign = 1L << (8 * type.width() - 1);
    if (!type.isFPType())
      return new long[] {
          0, 1, 2, 3, 6, 7, 100, -1, -2, -3, -7, sign, sign + 1, sign - 1, sign / 2 + sign / 512 + 1};
    long infinity = bitsOf(type, Double.POSITIVE_INFINITY);
    LongStream common = DoubleStream.of(0, 1e-3, 0.1, 0.5, 1, ROUNDS_TWICE, 1.5, 2, 2.5, 6, 20, 100, 1000)
                            .mapToLong(v -> bitsOf(type, v));
    // The rest are the least subnormal, the greatest finite value, infinity and two NaNs.
    LongStream rare = LongStream.of(1, infinity - 1, infinity, bitsOf(type, Double.NaN), sign - 1);
    return LongStream.concat(common, rare).flatMap(bits -> LongStream.of(bits, bits | sign)).toArray();
  }

  /** Returns a special value one time in four, and else an ordinary one. */
  static long random(DataType type, long[] special, Random random) {
    if (type == DataType.BOOL || random.nextInt(4) == 0) return special[random.nextInt(special.length)];
    return type.isFPType() ? bitsOf(type, 3 * random.nextGaussian())
                           : random.nextLong() >> random.nextInt(64);
  }

  static INDArray array(DataType type, IntToLongFunction bitsAt, long... shape) {
    INDArray array = Nd4j.createUninitialized(type, shape, 'c');
    ByteBuffer bytes = bytesOf(array);
    for (int i = 0; i < array.length(); i++) {
      long bits = bitsAt.applyAsLong(i);
      for (int b = 0; b < type.width(); b++) bytes.put((byte) (bits >> 8 * b));
    }
    return array;
  }

  /** Takes an array that is no view. */
  static long[] bitsIn(INDArray array) {
    ByteBuffer bytes = bytesOf(array);
    var bits = new long[(int) array.length()];
    for (int i = 0; i < bits.length; i++) {
      for (int b = 0; b < array.dataType().width(); b++) bits[i] |= (bytes.get() & 0xFFL) << 8 * b;
    }
    Reference.reachabilityFence(array);
    return bits;
  }

  static double valueOf(DataType type, long bits) {
    if (type == DataType.DOUBLE) return Double.longBitsToDouble(bits);
    if (type == DataType.FLOAT) return Float.intBitsToFloat((int) bits);
    if (type == DataType.FLOAT16) return HalfIndexer.toFloat((short) bits);
    if (type == DataType.BFLOAT16) return Bfloat16Indexer.toFloat((short) bits);
    int unused = 64 - 8 * type.width();
    return type.isSigned() ? bits << unused >> unused : bits << unused >>> unused;
  }

  static long bitsOf(DataType type, double value) {
    if (type == DataType.DOUBLE) return Double.doubleToLongBits(value);
    if (type == DataType.FLOAT) return Float.floatToIntBits((float) value);
    if (type == DataType.FLOAT16) return HalfIndexer.fromFloat((float) value);
    return type == DataType.BFLOAT16 ? Bfloat16Indexer.fromFloat((float) value) : (long) value;
  }

  private static ByteBuffer bytesOf(INDArray array) {
    long size = array.length() * array.dataType().width();
    return new BytePointer(array.data().addressPointer())
        .capacity(size)
        .limit(size)
        .asByteBuffer()
        .order(ByteOrder.nativeOrder());
  }
}
