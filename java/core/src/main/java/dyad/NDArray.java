package dyad;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;

/**
 * An array of up to 32 axes, off the Java heap or on a GPU.
 *
 * <p>The common ops are methods, and {@link Op} has them all. A method that ends in {@code i} writes to this
 * array, and a method that takes a {@code result} writes to the result; both return the array that they wrote
 * to. The other methods return a new array or a view, which should be closed. An array that is not closed is
 * freed after it becomes unreachable.
 *
 * <p>A serialised array holds only its own elements, and comes back as a new array on the host, in C order.
 * {@code equals} is identity.
 */
public final class NDArray extends NDArrayOps implements AutoCloseable, Serializable {
  private static final long serialVersionUID = 1;
  private static final DataType[] TYPES = DataType.values();
  private static final int LONGEST_JAVA_ARRAY = Integer.MAX_VALUE - 8;

  final transient Handle handle;
  final transient boolean isReadOnly;

  NDArray(LongSupplier make) { this(make, null); }

  /** {@code lender} is the buffer that holds the elements, or null if they are Dyad's own. */
  private NDArray(LongSupplier make, Buffer lender) {
    handle = new Handle(make, lender);
    isReadOnly = lender != null && lender.isReadOnly();
  }

  /** Copies elements that are in C order. With no shape, the array has one axis. */
  public static NDArray of(float[] data, long... shape) { return copyOf(DataType.FLOAT32, data, shape); }

  /** Copies elements that are in C order. With no shape, the array has one axis. */
  public static NDArray of(double[] data, long... shape) { return copyOf(DataType.FLOAT64, data, shape); }

  /** Copies elements that are in C order. With no shape, the array has one axis. */
  public static NDArray of(byte[] data, long... shape) { return copyOf(DataType.INT8, data, shape); }

  /** Copies elements that are in C order. With no shape, the array has one axis. */
  public static NDArray of(short[] data, long... shape) { return copyOf(DataType.INT16, data, shape); }

  /** Copies elements that are in C order. With no shape, the array has one axis. */
  public static NDArray of(int[] data, long... shape) { return copyOf(DataType.INT32, data, shape); }

  /** Copies elements that are in C order. With no shape, the array has one axis. */
  public static NDArray of(long[] data, long... shape) { return copyOf(DataType.INT64, data, shape); }

  /** Copies elements that are in C order. With no shape, the array has one axis. */
  public static NDArray of(boolean[] data, long... shape) { return copyOf(DataType.BOOL, data, shape); }

  /**
   * Returns an array over a direct buffer's own memory, in C order from its position. With no shape, the
   * array has one axis, and reaches the limit.
   *
   * <p>The buffer may be a mapped file, and must be in native byte order. It holds the types that it holds
   * for {@link NativeOps}. The array and its views keep it reachable until they are closed, and cannot be
   * written if it is read-only.
   */
  public static NDArray wrap(Buffer buffer, DataType type, long... shape) {
    Require.that(Require.present(buffer, "the buffer").isDirect(),
        "the buffer is not direct; NDArray.of copies an array");
    long[] extents = Require.present(shape, "the shape");
    if (extents.length == 0) {
      int size =
          buffer instanceof ByteBuffer ? Jni.elementSize(Require.present(type, "the type").ordinal()) : 1;
      Require.that(buffer.remaining() % size == 0, "%d bytes are not a whole number of %s elements",
          buffer.remaining(), type);
      extents = new long[] {buffer.remaining() / size};
    }
    long[] region =
        Region.ofBuffer("the buffer", buffer, LongBuffer.wrap(NativeOps.shapeInfo(type, extents))).words();
    return new NDArray(() -> Jni.wrap(buffer, region), buffer);
  }

  /** Returns zeros on the host. With no shape, the array has rank 0 and one element. */
  public static NDArray zeros(DataType type, long... shape) { return zeros(0, type, shape); }

  /** Returns zeros on a stream's GPU. */
  public static NDArray zeros(GpuStream stream, DataType type, long... shape) {
    return Require.present(stream, "the stream").use(place -> zeros(place, type, shape));
  }

  /**
   * Reads one of NumPy's .npy files into an array on the host, of the file's type and order.
   *
   * @throws IOException if the file cannot be read, or does not hold a whole array of a supported type
   */
  public static NDArray loadNpy(Path file) throws IOException {
    byte[] name = systemName(file);
    return new NDArray(() -> Jni.load(name));
  }

  /**
   * Writes a .npy file. An existing file is replaced only once the new file is complete.
   *
   * @throws IOException if the file cannot be written
   */
  public void saveNpy(Path file) throws IOException {
    byte[] name = systemName(file);
    runWithRoom(array -> Jni.save(array, name));
  }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static NDArray where(NDArray condition, NDArray a, NDArray b) {
    return Calls.evaluate(Op.WHERE.id(), null, condition, a, b);
  }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static NDArray where(NDArray condition, NDArray a, Number b) {
    return Calls.evaluate(Op.WHERE.id(), null, condition, a, b);
  }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static NDArray where(NDArray condition, Number a, NDArray b) {
    return Calls.evaluate(Op.WHERE.id(), null, condition, a, b);
  }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static NDArray where(NDArray condition, Number a, Number b) {
    return Calls.evaluate(Op.WHERE.id(), null, condition, a, b);
  }

  /** Returns {@code abs(this - other) <= absolute + relative * abs(other)}. */
  public NDArray isClose(NDArray other, double relative, double absolute) {
    return Calls.evaluate(Calls.idOf("isclose"), new double[] {relative, absolute}, this, other);
  }

  /** Returns {@code abs(this - other) <= absolute + relative * abs(other)}. */
  public NDArray isClose(Number other, double relative, double absolute) {
    return Calls.evaluate(Calls.idOf("isclose"), new double[] {relative, absolute}, this, other);
  }

  /** Returns the type of the elements. */
  public DataType dataType() { return TYPES[use(Jni::type)]; }

  /** Returns the extent of each axis. */
  public long[] shape() { return use(Jni::shape); }

  /** Returns the distance between neighbours along each axis, in elements. */
  public long[] strides() { return use(Jni::strides); }

  /** Returns the number of axes. */
  public int rank() { return shape().length; }

  /** Returns the number of elements. */
  public long length() { return use(Jni::length); }

  /** Returns the number of the GPU that holds the elements, or -1 for the host. */
  public int device() { return use(Jni::device); }

  /**
   * Returns the first element's address, for native code. It is valid while this array is open and
   * reachable.
   */
  public long address() { return use(Jni::address); }

  /** Returns the elements in C order, converted as by {@link #castTo}. */
  public float[] toFloatArray() { return toJava(DataType.FLOAT32, float[] ::new); }

  /** Returns the elements in C order, converted as by {@link #castTo}. */
  public double[] toDoubleArray() { return toJava(DataType.FLOAT64, double[] ::new); }

  /** Returns the elements in C order, converted as by {@link #castTo}. */
  public byte[] toByteArray() { return toJava(DataType.INT8, byte[] ::new); }

  /** Returns the elements in C order, converted as by {@link #castTo}. */
  public short[] toShortArray() { return toJava(DataType.INT16, short[] ::new); }

  /** Returns the elements in C order, converted as by {@link #castTo}. */
  public int[] toIntArray() { return toJava(DataType.INT32, int[] ::new); }

  /** Returns the elements in C order, converted as by {@link #castTo}. */
  public long[] toLongArray() { return toJava(DataType.INT64, long[] ::new); }

  /** Returns the elements in C order, converted as by {@link #castTo}. */
  public boolean[] toBooleanArray() { return toJava(DataType.BOOL, boolean[] ::new); }

  /** Copies the elements in C order, converted as by {@link #castTo}, to a Java array of this length. */
  public void copyTo(float[] values) { copyTo(DataType.FLOAT32, values); }

  /** Copies the elements in C order, converted as by {@link #castTo}, to a Java array of this length. */
  public void copyTo(double[] values) { copyTo(DataType.FLOAT64, values); }

  /** Copies the elements in C order, converted as by {@link #castTo}, to a Java array of this length. */
  public void copyTo(byte[] values) { copyTo(DataType.INT8, values); }

  /** Copies the elements in C order, converted as by {@link #castTo}, to a Java array of this length. */
  public void copyTo(short[] values) { copyTo(DataType.INT16, values); }

  /** Copies the elements in C order, converted as by {@link #castTo}, to a Java array of this length. */
  public void copyTo(int[] values) { copyTo(DataType.INT32, values); }

  /** Copies the elements in C order, converted as by {@link #castTo}, to a Java array of this length. */
  public void copyTo(long[] values) { copyTo(DataType.INT64, values); }

  /** Copies the elements in C order, converted as by {@link #castTo}, to a Java array of this length. */
  public void copyTo(boolean[] values) { copyTo(DataType.BOOL, values); }

  /** Sets the elements in C order from a Java array of this length, converted as by {@link #castTo}. */
  public NDArray copyFrom(float[] values) { return copyFrom(DataType.FLOAT32, values); }

  /** Sets the elements in C order from a Java array of this length, converted as by {@link #castTo}. */
  public NDArray copyFrom(double[] values) { return copyFrom(DataType.FLOAT64, values); }

  /** Sets the elements in C order from a Java array of this length, converted as by {@link #castTo}. */
  public NDArray copyFrom(byte[] values) { return copyFrom(DataType.INT8, values); }

  /** Sets the elements in C order from a Java array of this length, converted as by {@link #castTo}. */
  public NDArray copyFrom(short[] values) { return copyFrom(DataType.INT16, values); }

  /** Sets the elements in C order from a Java array of this length, converted as by {@link #castTo}. */
  public NDArray copyFrom(int[] values) { return copyFrom(DataType.INT32, values); }

  /** Sets the elements in C order from a Java array of this length, converted as by {@link #castTo}. */
  public NDArray copyFrom(long[] values) { return copyFrom(DataType.INT64, values); }

  /** Sets the elements in C order from a Java array of this length, converted as by {@link #castTo}. */
  public NDArray copyFrom(boolean[] values) { return copyFrom(DataType.BOOL, values); }

  /**
   * Returns a direct buffer over this array's own memory, in native byte order. The array must be contiguous
   * on the host, in C order, and under 2 GiB.
   *
   * <p>A buffer cannot be closed, so the memory stays until the collector finds it unreachable, even if this
   * array is closed first.
   */
  public ByteBuffer asByteBuffer() {
    try (NDArray bytes = bytes()) {
      long count = bytes.length();
      Require.that(count <= Integer.MAX_VALUE, "a buffer cannot span %d bytes; take slices", count);
      ByteBuffer buffer = count == 0 ? ByteBuffer.allocateDirect(0) : bytes.use(bytes::lendToBuffer);
      return (isReadOnly ? buffer.asReadOnlyBuffer() : buffer).order(ByteOrder.nativeOrder());
    }
  }

  /**
   * Returns one element, converted as by {@link #castTo}. To read many, {@link #toDoubleArray} is far
   * faster.
   */
  public double getDouble(long... index) {
    try (NDArray element = element(index)) {
      return element.toDoubleArray()[0];
    }
  }

  /**
   * Returns one element, converted as by {@link #castTo}. To read many, {@link #toLongArray} is far faster.
   */
  public long getLong(long... index) {
    try (NDArray element = element(index)) {
      return element.toLongArray()[0];
    }
  }

  /** Copies values to this array, broadcast to its shape and converted to its type. */
  public NDArray assign(NDArray values) { return Op.COPY_PWS.apply(this, values, this); }

  /** Sets every element. */
  public NDArray assign(Number value) { return Op.COPY_PWS.apply(this, value, this); }

  /** Returns a copy in C order, in the same place. */
  public NDArray dup() { return castTo(dataType()); }

  /**
   * Returns a converted copy in C order, in the same place. To a float it rounds to nearest, between integers
   * it wraps, and from a float to an integer it truncates and saturates.
   */
  public NDArray castTo(DataType type) {
    return derive(array -> Jni.cast(array, Require.present(type, "the type").ordinal()));
  }

  /** Returns a copy in C order on a stream's GPU. Ops that write to the copy are queued on that stream. */
  public NDArray to(GpuStream stream) {
    return Require.present(stream, "the stream").use(place -> derive(array -> Jni.transfer(array, place)));
  }

  /** Returns a copy in C order on the host, after the work that is queued for this array. */
  public NDArray toHost() { return derive(array -> Jni.transfer(array, 0)); }

  /** Returns a view with the axes reversed. */
  public NDArray transpose() { return view(Jni::transpose); }

  /** Returns a view whose axis i is this array's {@code axes[i]}. */
  public NDArray permute(int... axes) {
    return view(array -> Jni.permute(array, Require.present(axes, "axes")));
  }

  /**
   * Returns a view of another shape, with the elements in the same C order. One extent may be -1, for the
   * rest. It never copies: where the strides allow no such view, it throws, and a {@link #dup} can be
   * reshaped.
   */
  public NDArray reshape(long... shape) {
    return view(array -> Jni.reshape(array, Require.present(shape, "the shape")));
  }

  /** Returns a view of the indices from start up to, but without, stop along one axis. */
  public NDArray slice(int axis, long start, long stop) { return slice(axis, start, stop, 1); }

  /**
   * Returns a view of every step-th index. {@code slice(axis, n - 1, -1, -1)} reverses an axis of extent n.
   */
  public NDArray slice(int axis, long start, long stop, long step) {
    return view(array -> Jni.slice(array, axis, start, stop, step));
  }

  /** Returns a view of one index along an axis, without that axis. */
  public NDArray select(int axis, long index) { return view(array -> Jni.select(array, axis, index)); }

  /** Returns the elements in nested brackets; only the corners if there are over 1000. */
  @Override
  public String toString() {
    try {
      return use(Jni::format);
    } catch (IllegalStateException closed) {
      return "(closed)";
    }
  }

  /**
   * Gives up this array's share of its memory, which is freed at once unless an open view or a running call
   * still uses it. Closing again does nothing.
   */
  @Override
  public void close() {
    handle.close();
  }

  private Object writeReplace() { return new StoredArray(this); }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("only a StoredArray can stand for it in a stream");
  }

  boolean isContiguousOnHost() { return device() < 0 && use(Jni::isContiguous); }

  /** Returns a view of the bytes of an array that is contiguous on the host. */
  NDArray bytes() { return view(Jni::viewBytes); }

  // The buffer owns a native view of its own. Its slices and duplicates keep it reachable.
  private ByteBuffer lendToBuffer(long array) {
    var buffer = (ByteBuffer) Jni.newBuffer(array);
    new Reclaimer.Registration(buffer, Reclaimer.allocate(() -> Jni.viewBytes(array)), handle.lender());
    return buffer;
  }

  private static NDArray copyOf(DataType type, Object data, long[] shape) {
    long[] vector = {Array.getLength(Require.present(data, "the data"))};
    long[] extents = Require.present(shape, "the shape").length == 0 ? vector : shape;
    return new NDArray(() -> Jni.fromJava(type.ordinal(), data, extents));
  }

  private static NDArray zeros(long place, DataType type, long[] shape) {
    Require.present(type, "the type");
    Require.present(shape, "the shape");
    return new NDArray(() -> Jni.zeros(type.ordinal(), shape, place));
  }

  private static byte[] systemName(Path file) {
    Require.that(Require.present(file, "the file").getFileSystem() == FileSystems.getDefault(),
        "%s is not on the default file system", file);
    // This is the encoding that the JDK itself gives paths.
    var encoding = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    return file.toAbsolutePath().toString().getBytes(encoding);
  }

  private <T> T use(LongFunction<T> action) { return handle.use("the array", action); }

  private NDArray derive(LongUnaryOperator make) {
    return use(array -> new NDArray(() -> make.applyAsLong(array)));
  }

  private NDArray view(LongUnaryOperator make) {
    return use(array -> new NDArray(() -> make.applyAsLong(array), handle.lender()));
  }

  private NDArray element(long[] index) {
    return view(array -> Jni.element(array, Require.present(index, "the index")));
  }

  /** Runs a native call that may need a copy of the elements, for another type, layout or device. */
  private void runWithRoom(LongConsumer call) {
    use(array -> Reclaimer.allocate(() -> {
      call.accept(array);
      return 0;
    }));
  }

  private <T> T toJava(DataType type, IntFunction<T> allocate) {
    long length = length();
    Require.that(length <= LONGEST_JAVA_ARRAY, "a Java array cannot hold %d elements; take slices", length);
    T values = allocate.apply((int) length);
    copyTo(type, values);
    return values;
  }

  private void copyTo(DataType type, Object values) {
    requireLength(values);
    runWithRoom(array -> Jni.intoJava(array, type.ordinal(), values));
  }

  private NDArray copyFrom(DataType type, Object values) {
    requireLength(values);
    Calls.writable(this, "the array").runWithRoom(array -> Jni.copyFromJava(array, type.ordinal(), values));
    return this;
  }

  private void requireLength(Object values) {
    int given = Array.getLength(Require.present(values, "the Java array"));
    long length = length();
    Require.that(given == length, "the array has %d elements, but the Java array has %d", length, given);
  }
}
