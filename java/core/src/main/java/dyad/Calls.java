package dyad;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Holds arrays open for the length of a native call. An {@code Object} operand is an NDArray or a Number. */
final class Calls {
  private Calls() {}

  static NDArray apply(Op op, Object x, Object y, double[] extras) {
    return new NDArray(() -> call(op, x, y, null, extras));
  }

  static NDArray applyInto(Op op, NDArray x, NDArray y, NDArray z, double[] extras) {
    boolean maybeSmall = x != null && y != null && z != null && !z.isReadOnly && nullIfNone(extras) == null;
    if (maybeSmall && trySmall(op, x.handle, y.handle, z.handle)) return z;
    return applyInto(op, (Object) x, y, z, extras);
  }

  static NDArray applyInto(Op op, NDArray x, Number y, NDArray z, double[] extras) {
    boolean maybeSmall = x != null && y != null && z != null && !z.isReadOnly && nullIfNone(extras) == null;
    if (maybeSmall && trySmall(op, x.handle, Numbers.type(y), Numbers.bits(y), z.handle)) return z;
    return applyInto(op, (Object) x, y, z, extras);
  }

  static NDArray applyInto(Op op, Object x, Object y, NDArray z, double[] extras) {
    call(op, x, y, writable(z, "z"), extras);
    return z;
  }

  static NDArray writable(NDArray z, String name) {
    if (Require.present(z, name).isReadOnly) throw new IllegalArgumentException(name + " is read-only");
    return z;
  }

  // This is false if an array is closed or borrowed already, or if the engine does not find the call small. A
  // close waits for a borrower, so only a call that is short and runs no Java code may go this way.
  private static boolean trySmall(Op op, Handle x, Handle y, Handle z) {
    long xAddress = 0;
    long yAddress = 0;
    long zAddress = 0;
    try {
      xAddress = x.tryBorrow();
      yAddress = y == x ? xAddress : y.tryBorrow();
      zAddress = z == x ? xAddress : z == y ? yAddress : z.tryBorrow();
      return xAddress != 0 && yAddress != 0 && zAddress != 0
          && Jni.trySmall(op.id(), xAddress, yAddress, zAddress);
    } finally {
      if (xAddress != 0) x.giveBack();
      if (yAddress != 0 && y != x) y.giveBack();
      if (zAddress != 0 && z != x && z != y) z.giveBack();
    }
  }

  private static boolean trySmall(Op op, Handle x, int yType, long yBits, Handle z) {
    long xAddress = 0;
    long zAddress = 0;
    try {
      xAddress = x.tryBorrow();
      zAddress = z == x ? xAddress : z.tryBorrow();
      return xAddress != 0 && zAddress != 0
          && Jni.trySmallWithNumber(op.id(), xAddress, yType, yBits, zAddress);
    } finally {
      if (xAddress != 0) x.giveBack();
      if (zAddress != 0 && z != x) z.giveBack();
    }
  }

  // Without lambdas, so that it makes no garbage.
  private static long call(Op op, Object x, Object y, NDArray z, double[] extras) {
    long xBits = acquire(x, "x");
    try {
      long yBits = acquire(y, "y");
      try {
        long zBits = z == null ? 0 : z.handle.acquire("z");
        try {
          return Jni.apply(op.id(), type(x), xBits, type(y), yBits, zBits, nullIfNone(extras));
        } finally {
          release(z);
        }
      } finally {
        release(y);
      }
    } finally {
      release(x);
    }
  }

  static void applyBatch(Op op, List<NDArray> x, List<NDArray> y, List<NDArray> z, double[] extras) {
    batch(op, DataType.NONE, 0, extras, snapshot(z, "z"), snapshot(x, "x"), snapshot(y, "y"));
  }

  static void applyBatch(Op op, List<NDArray> x, Number y, List<NDArray> z, double[] extras) {
    Require.present(y, "y");
    batch(op, Numbers.type(y), Numbers.bits(y), extras, snapshot(z, "z"), snapshot(x, "x"));
  }

  private static void batch(Op op, int yType, long yBits, double[] extras, NDArray[]... lists) {
    String names = "zxy";
    int count = lists[0].length;
    var arrays = new NDArray[Math.multiplyExact(count, lists.length)];
    for (int i = 0; i < lists.length; i++) {
      Require.that(lists[i].length == count, "%c has %d arrays, but z has %d", names.charAt(i),
          lists[i].length, count);
      System.arraycopy(lists[i], 0, arrays, i * count, count);
    }
    for (int i = 0; i < count; i++) {
      if (arrays[i] != null && arrays[i].isReadOnly) writable(arrays[i], "z[" + i + "]");
    }
    withAll(arrays, i -> names.charAt(i / count) + "[" + i % count + "]", handles -> {
      Jni.applyBatch(op.id(), handles, yType, yBits, extras);
      return null;
    });
  }

  /** No other thread may be able to change {@code arrays}. */
  static <T> T withAll(NDArray[] arrays, IntFunction<String> name, Function<long[], T> action) {
    var handles = new long[arrays.length];
    int held = 0;
    try {
      for (; held < arrays.length; held++) {
        if (arrays[held] == null) Require.present(null, name.apply(held));
        handles[held] = arrays[held].handle.tryAcquire();
        if (handles[held] == 0) throw Handle.closed(name.apply(held));
      }
      return action.apply(handles);
    } finally {
      while (held > 0) arrays[--held].handle.release();
    }
  }

  private static NDArray[] snapshot(List<NDArray> arrays, String name) {
    return Require.present(arrays, name).toArray(new NDArray[0]);
  }

  private static long acquire(Object operand, String name) {
    if (operand instanceof NDArray) return ((NDArray) operand).handle.acquire(name);
    return Numbers.bits((Number) Require.present(operand, name));
  }

  private static void release(Object operand) {
    if (operand instanceof NDArray) ((NDArray) operand).handle.release();
  }

  private static int type(Object operand) {
    return operand instanceof NDArray ? DataType.NONE : Numbers.type((Number) operand);
  }

  // Null spares the native side two calls into the JVM.
  private static double[] nullIfNone(double[] extras) {
    return extras == null || extras.length == 0 ? null : extras;
  }
}
