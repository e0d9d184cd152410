package dyad.nd4j;

import java.nio.LongBuffer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.cpu.nativecpu.DirectShapeInfoProvider;
import org.nd4j.shade.guava.cache.Cache;
import org.nd4j.shade.guava.cache.CacheBuilder;

/**
 * Remembers the shape infos of recent arrays. Stock's cache misses the overload that every array and view
 * calls, and making a shape info is most of an array's cost.
 *
 * <p>Arrays of one layout then share a buffer, which is safe. The buffer's memory is a constant that libnd4j
 * already shares among them, and a constant buffer cannot be closed and keeps no list of its views. ND4J
 * writes only to shape infos that it has allocated itself, when it reads a stored array.
 */
public final class ShapeInfoCache extends DirectShapeInfoProvider {
  static final int CAPACITY = 4096;

  private final Cache<LongBuffer, Pair<DataBuffer, long[]>> recent =
      CacheBuilder.newBuilder().maximumSize(CAPACITY).build();

  /** ND4J calls this when it starts. */
  public ShapeInfoCache() {}

  @Override
  public Pair<DataBuffer, long[]> createShapeInformation(
      long[] shape, long[] strides, long elementWiseStride, char order, DataType type, boolean empty) {
    LongBuffer key = LongBuffer.allocate(5 + shape.length + strides.length);
    key.put(shape.length).put(shape).put(strides).put(elementWiseStride).put(order);
    key.put(type.ordinal()).put(empty ? 1 : 0).flip();
    Pair<DataBuffer, long[]> info = recent.getIfPresent(key);
    if (info == null) {
      info = super.createShapeInformation(shape, strides, elementWiseStride, order, type, empty);
      recent.put(key, info);
    }
    // A program can reach the Java copy through shapeInfoJava(), so each array has its own, as in stock.
    return Pair.create(info.getFirst(), info.getSecond().clone());
  }

  @Override
  public void purgeCache() {
    super.purgeCache();
    recent.invalidateAll();
  }
}
