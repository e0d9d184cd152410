package dyad;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Holds arrays open for the length of a native call. An {@code Object} operand is an NDArray or a Number,
 * and absent extras are null.
 */
final class Calls {
  private static final Map<String, Integer> FUNCTION_IDS = new ConcurrentHashMap<>();

  private Calls() {}

  static NDArray apply(Op op, Object x, Object y, double[] extras) {
    return new NDArray(() -> call(op, x, y, null, extras));
  }

  static NDArray applyInto(Op op, NDArray x, NDArray y, NDArray z, double[] extras) {
    boolean isDone =
        maybeSmall(x, y, z, extras) && trySmall(op, x.handle, y.handle, DataType.NONE, 0, z.handle);
    return isDone ? z : applyInto(op, (Object) x, y, z, extras);
  }

  // This method is short enough to be inlined, so its number need not be boxed.
  static NDArray applyInto(Op op, NDArray x, Number y, NDArray z, double[] extras) {
    boolean isDone = maybeSmall(x, y, z, extras)
        && trySmall(op, x.handle, null, Numbers.type(y), Numbers.bits(y), z.handle);
    return isDone ? z : applyInto(op, (Object) x, y, z, extras);
  }

  static NDArray applyInto(Op op, Object x, Object y, NDArray z, double[] extras) {
    call(op, x, y, writable(z, "z"), extras);
    return z;
  }

  static NDArray writable(NDArray z, String name) {
    if (Require.present(z, name).isReadOnly) throw new IllegalArgumentException(name + " is read-only");
    return z;
  }

  private static boolean maybeSmall(NDArray x, Object y, NDArray z, double[] extras) {
    return x != null && y != null && z != null && !z.isReadOnly && extras == null;
  }

  // This is false if an array is closed or borrowed already, or if the engine does not find the call small. A
  // close waits for a borrower, so only a call that is short and runs none of the program's code may borrow.
  // y is null for a number.
  private static boolean trySmall(Op op, Handle x, Handle y, int yType, long yBits, Handle z) {
    long xAddress = 0;
    long zAddress = 0;
    try {
      xAddress = x.tryBorrow();
      zAddress = z == x ? xAddress : z.tryBorrow();
      if (y != null) yBits = y == x ? xAddress : y == z ? zAddress : y.tryBorrow();
      return xAddress != 0 && zAddress != 0 && (y == null || yBits != 0)
          && Jni.trySmall(op.id(), xAddress, yType, yBits, zAddress);
    } finally {
      if (xAddress != 0) x.giveBack();
      if (zAddress != 0 && z != x) z.giveBack();
      if (y != null && yBits != 0 && y != x && y != z) y.giveBack();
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
          return Jni.apply(op.id(), type(x), xBits, type(y), yBits, zBits, extras);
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

  /**
   * Returns the id of one of the engine's NumPy functions. Unlike an op's id, it may change in any release.
   */
  static int idOf(String function) {
    return FUNCTION_IDS.computeIfAbsent(
        function, name -> Jni.functionId(name.getBytes(StandardCharsets.UTF_8)));
  }

  /** This and the next take the id of an op or a function, of any number of operands. */
  static NDArray evaluate(int id, double[] extras, Object... operands) {
    return Operands.ofCall(new Object[0], operands, i -> "operand " + i)
        .use((codes, all) -> new NDArray(() -> Jni.evaluate(id, codes, all, extras)));
  }

  static NDArray evaluateInto(int id, NDArray z, Object... operands) {
    return Operands.ofCall(new Object[] {z}, operands, i -> i == 0 ? "z" : "operand " + (i - 1))
        .use((codes, all) -> {
          Jni.evaluateInto(id, codes, all);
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
}
