package dyad.nd4j;

import java.lang.ref.Reference;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;

/**
 * One call of ND4J's as Dyad sees it: a row of the table over addresses and shape infos, or a reason
 * against.
 */
final class Call {
  /** This is null for a call that Dyad can run. The other fields are set only then. */
  Reason reason;

  Object op;
  Row row;
  /** These three list the inputs, and then the outputs. */
  INDArray[] arrays;
  long[] addresses;
  long[][] shapeInfos;
  /** The {@link Axes} that the op reduces, if its rule for shapes has found any. */
  long axes;
  /** The time at which ND4J's profiler saw the call begin. */
  long start;

  private OpContext context;

  private Call() {}

  static Call leftFor(Reason reason) {
    var call = new Call();
    call.reason = reason;
    return call;
  }

  /** Checks the arrays and their types. {@code Calls} goes on to check their shapes. */
  static Call of(Row row, Object op, OpContext context, INDArray[] arrays) {
    var call = new Call();
    call.row = row;
    call.op = op;
    call.context = context;
    call.arrays = arrays;
    call.addresses = new long[arrays.length];
    call.shapeInfos = new long[arrays.length][];
    for (int i = 0; i < arrays.length; i++) {
      if (!Storage.isPlain(arrays[i])) return leftFor(Reason.ARRAY);
      if (!row.takes(arrays[0].dataType(), i, arrays[i].dataType())) return leftFor(Reason.TYPES);
      call.addresses[i] = Storage.addressOf(arrays[i]);
      if (call.addresses[i] == 0) return leftFor(Reason.RECORDS);
      call.shapeInfos[i] = arrays[i].shapeInfoJava();
    }
    return call;
  }

  /** Returns this call, or the reason against it, once its shapes have been checked. */
  Call finish(boolean shapesAgree) {
    if (!shapesAgree) return leftFor(Reason.SHAPES);
    if (Overlap.matters(this)) return leftFor(Reason.OVERLAP);
    return row.condition.test(this) ? this : leftFor(Reason.ARGUMENTS);
  }

  void run() {
    try {
      row.kernel.run(this);
    } finally {
      // ND4J frees the memory of whatever has become unreachable, and a legacy op holds its extras.
      Reference.reachabilityFence(arrays);
      Reference.reachabilityFence(op);
    }
  }

  boolean isCustom() { return op instanceof CustomOp; }

  DataType type() { return arrays[0].dataType(); }

  /** Returns the bytes in an element of an operand. */
  int width(int operand) { return arrays[operand].dataType().width(); }

  /** Returns the number by which stock chooses a legacy op. */
  int opNum() { return ((Op) op).opNum(); }

  INDArray z() { return arrays[row.inputs]; }

  /** Returns a legacy op's extra arguments as stock gets them, in the type of x, or null. */
  DataBuffer extras() {
    Op legacy = (Op) op;
    return legacy.extraArgs() == null ? null : legacy.extraArgsDataBuff(type());
  }

  /** Returns a custom op's floating-point arguments. */
  double[] reals() { return Arguments.reals((CustomOp) op, context); }

  boolean[] booleans() { return Arguments.booleans((CustomOp) op, context); }

  /** Returns a custom op's boolean argument, or false if it has too few. */
  boolean flag(int index) {
    boolean[] flags = booleans();
    return index < flags.length && flags[index];
  }

  /** Returns the elements of the last input, or null unless it is a short vector. */
  long[] list() { return Arguments.list(arrays[row.inputs - 1]); }

  boolean isMarkedInPlace() { return ((CustomOp) op).isInplaceCall(); }

  /** Returns a custom op's integer arguments. */
  long[] integers() { return Arguments.integers((CustomOp) op, context); }
}
