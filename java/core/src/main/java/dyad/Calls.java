package dyad;

import java.util.List;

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

  /** This and the next take an op of any number of operands. */
  static NDArray evaluate(Op op, Object... operands) {
    return Operands.ofCall(new Object[0], operands, i -> "operand " + i)
        .use((codes, all) -> new NDArray(() -> Jni.evaluate(op.id(), codes, all)));
  }

  static NDArray evaluateInto(Op op, NDArray z, Object... operands) {
    return Operands.ofCall(new Object[] {z}, operands, i -> i == 0 ? "z" : "operand " + (i - 1))
        .use((codes, all) -> {
          Jni.evaluateInto(op.id(), codes, all);
          return z;
        });
  }

  /** y is a list of arrays, or a number. */
  static void applyBatch(Op op, List<NDArray> x, Object y, List<NDArray> z, double[] extras) {
    Operands operands =
        Operands.ofBatch(new Object[] {z}, new Object[] {x, y}, i -> "zxy".substring(i, i + 1));
    operands.use((codes, all) -> {
      Jni.applyBatch(op.id(), codes, all, operands.calls, extras);
      return null;
    });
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
