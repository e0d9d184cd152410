package dyad;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/** The operands of one call or of a batch: for each call, its outputs and then its arguments. */
final class Operands {
  final int calls;

  private final Object[] operands; // This is a copy, so no other thread can change it while it is in use.
  private final int outputs;
  private final int width;
  private final IntFunction<String> name;
  private Map<Object, Integer> firstPlaces; // A primitive array gets one copy, however often it appears.

  private Operands(Object[] operands, int outputs, int width, int calls, IntFunction<String> name) {
    this.operands = operands;
    this.outputs = outputs;
    this.width = width;
    this.calls = calls;
    this.name = name;
  }

  /** {@code name} takes an operand's position, from 0 for the first output. */
  static Operands ofCall(Object[] outputs, Object[] arguments, IntFunction<String> name) {
    Object[] all = join(outputs, arguments);
    return new Operands(all, outputs.length, all.length, 1, name);
  }

  /**
   * Each output is a list with an array for each call. So is each argument, unless all the calls share it.
   */
  static Operands ofBatch(Object[] outputs, Object[] arguments, IntFunction<String> name) {
    Object[] columns = join(outputs, arguments);
    int width = columns.length;
    Require.that(outputs.length > 0, "there are no outputs");
    for (int i = 0; i < outputs.length; i++) Require.present(columns[i], name.apply(i));
    int calls = ((List<?>) columns[0]).size();
    var all = new Object[Math.multiplyExact(calls, width)];
    for (int i = 0; i < width; i++) {
      Object column = Require.present(columns[i], name.apply(i));
      Object[] items = column instanceof List ? ((List<?>) column).toArray() : null;
      if (items != null) {
        Require.that(items.length == calls, "%s has %d arrays, but %s has %d", name.apply(i), items.length,
            name.apply(0), calls);
      }
      for (int call = 0; call < calls; call++) all[call * width + i] = items == null ? column : items[call];
    }
    return new Operands(
        all, outputs.length, width, calls, at -> name.apply(at % width) + "[" + at / width + "]");
  }

  /**
   * Holds the NDArrays open while an action runs. The action gets two words for each operand, as {@link Jni}
   * takes them, and the operands themselves.
   */
  <T> T use(BiFunction<long[], Object[], T> action) {
    var codes = new long[2 * operands.length];
    int held = 0;
    try {
      for (; held < operands.length; held++) acquire(held, codes);
      return action.apply(codes, operands);
    } finally {
      while (held-- > 0) {
        if (operands[held] instanceof NDArray) ((NDArray) operands[held]).handle.release();
      }
    }
  }

  // A name is built only for an error.
  private void acquire(int at, long[] codes) {
    Object operand = operands[at];
    boolean isOutput = at % width < outputs;
    if (operand instanceof NDArray) {
      var array = (NDArray) operand;
      if (isOutput && array.isReadOnly) Calls.writable(array, name.apply(at));
      codes[2 * at] = DataType.NONE;
      codes[2 * at + 1] = array.handle.tryAcquire();
      if (codes[2 * at + 1] == 0) throw Handle.closed(name.apply(at));
    } else if (operand instanceof Number && !isOutput) {
      codes[2 * at] = Numbers.type((Number) operand);
      codes[2 * at + 1] = Numbers.bits((Number) operand);
    } else if (DataType.ofElements(operand) != null) {
      if (firstPlaces == null) firstPlaces = new IdentityHashMap<>();
      codes[2 * at] = DataType.NONE + 1 + DataType.ofElements(operand).ordinal();
      codes[2 * at + 1] = firstPlaces.computeIfAbsent(operand, array -> at);
    } else {
      String type = Require.present(operand, name.apply(at)).getClass().getSimpleName();
      throw new IllegalArgumentException(name.apply(at) + " is a " + type + ", not an NDArray"
          + (isOutput ? "" : ", a Number") + " or an array of primitives");
    }
  }

  private static Object[] join(Object[] outputs, Object[] arguments) {
    var all = new Object[outputs.length + Require.present(arguments, "inputs").length];
    System.arraycopy(outputs, 0, all, 0, outputs.length);
    System.arraycopy(arguments, 0, all, outputs.length, arguments.length);
    return all;
  }
}
