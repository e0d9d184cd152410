package dyad;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Copies scattered elements of a primitive array to or from native memory. Native code calls this, because
 * JNI alone would need a call for each element, or would write to the gaps between them.
 */
final class Strided {
  private Strided() {}

  /**
   * {@code axes} has an extent and a stride for each of {@code rank} axes, the fastest first. {@code dense}
   * has the same elements without gaps. They go to the array if {@code store} is set, and else come from it.
   */
  static void copy(Object array, int first, int[] axes, int rank, ByteBuffer dense, boolean store) {
    copyAxes(array, first, axes, rank, dense.order(ByteOrder.nativeOrder()), 0, store);
  }

  // This and the methods below return the index in `dense` of the next element.
  private static int copyAxes(
      Object array, int first, int[] axes, int rank, ByteBuffer dense, int at, boolean store) {
    int extent = axes[2 * rank - 2];
    int stride = axes[2 * rank - 1];
    if (rank == 1) {
      return store ? store(array, first, stride, dense, at, at + extent)
                   : load(array, first, stride, dense, at, at + extent);
    }
    for (int i = 0; i < extent; i++)
      at = copyAxes(array, first + i * stride, axes, rank - 1, dense, at, store);
    return at;
  }

  private static int load(Object array, int i, int stride, ByteBuffer dense, int at, int end) {
    if (array instanceof float[]) {
      var a = (float[]) array;
      for (; at < end; at++, i += stride) dense.putFloat(at * Float.BYTES, a[i]);
    } else if (array instanceof double[]) {
      var a = (double[]) array;
      for (; at < end; at++, i += stride) dense.putDouble(at * Double.BYTES, a[i]);
    } else if (array instanceof int[]) {
      var a = (int[]) array;
      for (; at < end; at++, i += stride) dense.putInt(at * Integer.BYTES, a[i]);
    } else if (array instanceof long[]) {
      var a = (long[]) array;
      for (; at < end; at++, i += stride) dense.putLong(at * Long.BYTES, a[i]);
    } else if (array instanceof short[]) {
      var a = (short[]) array;
      for (; at < end; at++, i += stride) dense.putShort(at * Short.BYTES, a[i]);
    } else if (array instanceof char[]) {
      var a = (char[]) array;
      for (; at < end; at++, i += stride) dense.putChar(at * Character.BYTES, a[i]);
    } else if (array instanceof byte[]) {
      var a = (byte[]) array;
      for (; at < end; at++, i += stride) dense.put(at, a[i]);
    } else {
      var a = (boolean[]) array;
      for (; at < end; at++, i += stride) dense.put(at, (byte) (a[i] ? 1 : 0));
    }
    return end;
  }

  private static int store(Object array, int i, int stride, ByteBuffer dense, int at, int end) {
    if (array instanceof float[]) {
      var a = (float[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.getFloat(at * Float.BYTES);
    } else if (array instanceof double[]) {
      var a = (double[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.getDouble(at * Double.BYTES);
    } else if (array instanceof int[]) {
      var a = (int[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.getInt(at * Integer.BYTES);
    } else if (array instanceof long[]) {
      var a = (long[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.getLong(at * Long.BYTES);
    } else if (array instanceof short[]) {
      var a = (short[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.getShort(at * Short.BYTES);
    } else if (array instanceof char[]) {
      var a = (char[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.getChar(at * Character.BYTES);
    } else if (array instanceof byte[]) {
      var a = (byte[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.get(at);
    } else {
      var a = (boolean[]) array;
      for (; at < end; at++, i += stride) a[i] = dense.get(at) != 0;
    }
    return end;
  }
}
