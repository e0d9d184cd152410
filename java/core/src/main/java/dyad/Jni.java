package dyad;

/**
 * The native methods. They trust their handles: the caller must hold a use of each. A type is an ordinal,
 * an op is an id, and stream 0 is the host. An operand is a number's type and bits, or {@link DataType#NONE}
 * and an array. In the lists of {@link Operands}, a primitive array is NONE + 1 + its type, and its index.
 */
final class Jni {
  static {
    NativeLibrary.load();
    if (!version().equals(Release.VERSION)) {
      throw new UnsatisfiedLinkError(
          "Dyad's classes are of release " + Release.VERSION + ", but its native library is of " + version());
    }
  }

  private Jni() {}

  static native String version();
  static native String cpuTarget();
  static native int threads();
  static native void setThreads(int count);
  static native String catalogue();
  static native long bytesInUse();
  static native void setMaxBytes(long bytes);
  static native void forceCollection();
  static native void free(long handle);

  static native String gpus();
  static native long newStream(int device);
  static native long streamAddress(long stream);
  static native void synchronize(int deviceOrMinusOne, long cudaStream);

  static native long zeros(int type, long[] shape, long stream);
  static native long unset(int type, long[] shape);
  static native long fromJava(int type, Object values, long[] shape);
  static native void intoJava(long array, int type, Object values);
  static native void copyFromJava(long array, int type, Object values);
  static native long cast(long array, int type);
  static native long transfer(long array, long stream);
  static native long slice(long array, int axis, long start, long stop, long step);
  static native long select(long array, int axis, long index);
  static native long permute(long array, int[] axes);
  static native long transpose(long array);
  static native long reshape(long array, long[] shape);
  static native long element(long array, long[] index);
  static native long wrap(Object buffer, long[] region);
  static native long viewBytes(long array);
  static native Object newBuffer(long bytes);
  static native long load(byte[] path); // This and the next also throw IOException.
  static native void save(long array, byte[] path);
  static native int elementSize(int type);
  static native boolean isContiguous(long array);
  static native int type(long array);
  static native long length(long array);
  static native long[] shape(long array);
  static native long[] strides(long array);
  static native long address(long array);
  static native int device(long array);
  static native String format(long array);

  static native double asExtra(int type, long bits);
  static native long apply(int op, int xType, long x, int yType, long y, long zOrZero, double[] extras);
  static native boolean trySmall(int op, long x, int yType, long y, long z);
  static native int functionId(byte[] name);
  static native long evaluate(int function, long[] codes, Object[] operands, double[] extras);
  static native void evaluateInto(int function, long[] codes, Object[] operands);
  static native long reduce(int reduction, long x, long zOrZero, int[] axes, boolean keep, boolean correct);
  static native void applyBatch(int op, long[] codes, Object[] operands, int calls, double[] extras);
  static native long newFormula(int inputs);
  static native int addNumber(long formula, int type, long bits);
  static native int addStep(long formula, int function, int[] operands, double[] extras);
  static native int addReduction(
      long formula, int reduction, int value, int[] axes, boolean keep, boolean correct);
  static native int addCast(long formula, int value, int type);
  static native long newFused(long formula, int[] results, int termCount, boolean reduces);
  static native long[] applyFused(long fused, long[] codes, Object[] operands);
  static native void applyFusedInto(long fused, long[] codes, Object[] operands, int outputs);
  static native void applyFusedAt(long fused, long[] regions, int outputs, double[] numbers);
  static native void applyFusedBatch(long fused, long[] codes, Object[] operands, int outputs, int calls);

  static native long[] shapeInfo(int type, long[] shape, long[] stridesOrNull);
  static native long[] opTable(int table);
  static native void execBuffers(
      int op, Object x, Object y, Object z, long[] regions, int[] dimensionOrNull, double[] extras);
  static native void execArrays(int op, Object x, Object y, Object z, long[] regions, double[] extras);
  static native void execAddresses(
      int op, long[] regions, int[] dimensionOrNull, double[] extras, boolean onGpu, long cudaStream);
}
