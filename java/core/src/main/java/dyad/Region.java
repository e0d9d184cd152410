package dyad;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * An operand in the caller's memory, for the native checks. {@code carrier} is the type of the Java elements,
 * or none for bytes; {@code origin} is the index of the first, and {@code limit} is their number.
 */
final class Region {
  private static final int HEADER = 4;
  private static final int LONGEST_SHAPE_INFO = 68;

  private final int carrier;
  private final long origin;
  private final int limit;
  private final long[] shapeInfo;

  private Region(int carrier, long origin, int limit, long[] shapeInfo) {
    this.carrier = carrier;
    this.origin = origin;
    this.limit = limit;
    this.shapeInfo = shapeInfo;
  }

  static Region ofAddress(String name, long address, long[] shapeInfo) {
    return new Region(DataType.NONE, address, 0, present(name, shapeInfo));
  }

  static Region ofArray(String name, Object array, int offset, long[] shapeInfo) {
    DataType carrier = DataType.ofElements(Require.present(array, name));
    if (carrier == null)
      throw new IllegalArgumentException(
          name + " is a " + array.getClass().getSimpleName() + ", not an array of primitives");
    return new Region(carrier.ordinal(), offset, Array.getLength(array), present(name, shapeInfo));
  }

  static Region ofBuffer(String name, Buffer buffer, LongBuffer shapeInfo) {
    if (!Require.present(buffer, name).isDirect()) {
      throw new IllegalArgumentException(name + " is not a direct buffer; pass its array() instead");
    }
    int carrier = carrier(name, buffer);
    var copy = new long[Math.min(present(name, shapeInfo).remaining(), LONGEST_SHAPE_INFO)];
    int first = shapeInfo.position();
    for (int i = 0; i < copy.length; i++) copy[i] = shapeInfo.get(first + i);
    return new Region(carrier, buffer.position(), buffer.limit(), copy);
  }

  /** Returns one region as native code reads it. */
  long[] words() {
    var words = new long[size()];
    write(words, 0);
    return words;
  }

  /** Returns them all in one array, since native code pays for each that it reads. */
  static long[] join(Region... regions) {
    int size = 0;
    for (Region region : regions) size += region.size();
    var words = new long[size];
    int at = 0;
    for (Region region : regions) {
      region.write(words, at);
      at += region.size();
    }
    return words;
  }

  /**
   * Copies evenly spaced elements between two primitive arrays of one type. Native code calls this, because
   * JNI alone would need a call for each element, or would write to the gaps between them.
   */
  static void copy(Object from, int i, int iStep, Object to, int j, int jStep, int count) {
    if (from instanceof float[]) {
      for (; count-- > 0; i += iStep, j += jStep) ((float[]) to)[j] = ((float[]) from)[i];
    } else if (from instanceof double[]) {
      for (; count-- > 0; i += iStep, j += jStep) ((double[]) to)[j] = ((double[]) from)[i];
    } else if (from instanceof byte[]) {
      for (; count-- > 0; i += iStep, j += jStep) ((byte[]) to)[j] = ((byte[]) from)[i];
    } else if (from instanceof short[]) {
      for (; count-- > 0; i += iStep, j += jStep) ((short[]) to)[j] = ((short[]) from)[i];
    } else if (from instanceof char[]) {
      for (; count-- > 0; i += iStep, j += jStep) ((char[]) to)[j] = ((char[]) from)[i];
    } else if (from instanceof int[]) {
      for (; count-- > 0; i += iStep, j += jStep) ((int[]) to)[j] = ((int[]) from)[i];
    } else if (from instanceof long[]) {
      for (; count-- > 0; i += iStep, j += jStep) ((long[]) to)[j] = ((long[]) from)[i];
    } else {
      for (; count-- > 0; i += iStep, j += jStep) ((boolean[]) to)[j] = ((boolean[]) from)[i];
    }
  }

  private int size() { return HEADER + Math.min(shapeInfo.length, LONGEST_SHAPE_INFO); }

  private void write(long[] words, int at) {
    words[at] = size();
    words[at + 1] = carrier;
    words[at + 2] = origin;
    words[at + 3] = limit;
    System.arraycopy(shapeInfo, 0, words, at + HEADER, size() - HEADER);
  }

  private static <T> T present(String name, T shapeInfo) {
    if (shapeInfo == null) throw new IllegalArgumentException(name + "'s shape info is null");
    return shapeInfo;
  }

  private static int carrier(String name, Buffer buffer) {
    ByteOrder order = orderOf(buffer);
    if (order != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException(name + " is " + order + "; give it order(ByteOrder.nativeOrder())");
    }
    if (buffer instanceof ByteBuffer) return DataType.NONE;
    if (buffer instanceof FloatBuffer) return DataType.FLOAT32.ordinal();
    if (buffer instanceof DoubleBuffer) return DataType.FLOAT64.ordinal();
    if (buffer instanceof ShortBuffer) return DataType.INT16.ordinal();
    if (buffer instanceof CharBuffer) return DataType.UINT16.ordinal();
    return (buffer instanceof IntBuffer ? DataType.INT32 : DataType.INT64).ordinal();
  }

  // Buffer has no order(), though each of its subclasses does.
  private static ByteOrder orderOf(Buffer buffer) {
    if (buffer instanceof ByteBuffer) return ((ByteBuffer) buffer).order();
    if (buffer instanceof FloatBuffer) return ((FloatBuffer) buffer).order();
    if (buffer instanceof DoubleBuffer) return ((DoubleBuffer) buffer).order();
    if (buffer instanceof ShortBuffer) return ((ShortBuffer) buffer).order();
    if (buffer instanceof CharBuffer) return ((CharBuffer) buffer).order();
    return buffer instanceof IntBuffer ? ((IntBuffer) buffer).order() : ((LongBuffer) buffer).order();
  }
}
