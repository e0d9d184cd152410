package dyad;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** How a {@link Term} comes from its operands. */
interface Definition {
  /**
   * Adds the term to a native formula. It takes the operands' value numbers there, and returns the term's.
   */
  int addTo(long formula, int[] operands);

  /** Writes a letter for its kind, and then its fields. This is part of a {@link StoredForm}. */
  void write(DataOutput out) throws IOException;

  static Definition read(DataInput in) throws IOException {
    int kind = in.readUnsignedByte();
    if (kind == 'I') return new Input(in.readInt());
    if (kind == 'N') return new Constant(DataType.valueOf(in.readUTF()), in.readLong());
    if (kind == 'C') return new Cast(DataType.valueOf(in.readUTF()));
    if (kind == 'F') return new Call(in.readUTF(), readExtras(in));
    if (kind == 'R') return Reduce.read(in);
    Require.that(kind == 'S', "%d is no kind of term", kind);
    return new Step(Op.withId(in.readUnsignedShort()), readExtras(in));
  }

  private static double[] readExtras(DataInput in) throws IOException {
    var extras = new double[in.readUnsignedByte()];
    for (int i = 0; i < extras.length; i++) extras[i] = in.readDouble();
    return extras;
  }

  private static void writeExtras(DataOutput out, double[] extras) throws IOException {
    out.writeByte(extras == null ? 0 : extras.length);
    for (int i = 0; extras != null && i < extras.length; i++) out.writeDouble(extras[i]);
  }

  final class Input implements Definition {
    final int index;

    Input(int index) {
      Require.that(0 <= index && index < Integer.MAX_VALUE, "there is no input %d", index);
      this.index = index;
    }

    @Override
    public int addTo(long formula, int[] operands) {
      return index;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('I');
      out.writeInt(index);
    }
  }

  final class Constant implements Definition {
    private final DataType type;
    private final long bits;

    Constant(Number number) { this(DataType.values()[Numbers.type(number)], Numbers.bits(number)); }

    private Constant(DataType type, long bits) {
      this.type = type;
      this.bits = bits;
    }

    @Override
    public int addTo(long formula, int[] operands) {
      return Jni.addNumber(formula, type.ordinal(), bits);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('N');
      out.writeUTF(type.name());
      out.writeLong(bits);
    }
  }

  final class Step implements Definition {
    final Op op;
    private final double[] extras;

    Step(Op op, double[] extras) {
      this.op = op;
      this.extras = extras;
    }

    @Override
    public int addTo(long formula, int[] operands) {
      return Jni.addStep(formula, op.id(), operands, extras);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('S');
      out.writeShort(op.id());
      writeExtras(out, extras);
    }
  }

  /** One of the engine's NumPy functions. It is stored by name, since its id may change. */
  final class Call implements Definition {
    private final String function;
    private final double[] extras;

    Call(String function, double[] extras) {
      this.function = function;
      this.extras = extras;
    }

    @Override
    public int addTo(long formula, int[] operands) {
      return Jni.addStep(formula, Calls.idOf(function), operands, extras);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('F');
      out.writeUTF(function);
      writeExtras(out, extras);
    }
  }

  /** A reduction over some axes. An NDArray's reductions use this too. */
  final class Reduce implements Definition {
    private static final int MOST_AXES = 32;

    private final Reduction reduction;
    private final boolean correctsBias;
    private final boolean keepsAxes;
    private final int[] axes; // An empty list stands for all of them.

    Reduce(Reduction reduction, boolean correctsBias, boolean keepsAxes, int... axes) {
      this.reduction = reduction;
      this.correctsBias = correctsBias;
      this.keepsAxes = keepsAxes;
      this.axes = Require.present(axes, "the list of dimensions").clone();
      Require.that(axes.length <= MOST_AXES, "no array has %d dimensions", axes.length);
    }

    static Reduce read(DataInput in) throws IOException {
      var axes = new int[in.readUnsignedByte()];
      for (int i = 0; i < axes.length; i++) axes[i] = in.readInt();
      return new Reduce(Reduction.valueOf(in.readUTF()), in.readBoolean(), in.readBoolean(), axes);
    }

    NDArray apply(NDArray x) { return x.handle.use("the array", from -> new NDArray(() -> run(from, 0))); }

    NDArray applyInto(NDArray x, NDArray z) {
      Handle result = Calls.writable(z, "the result").handle;
      x.handle.use("the array", from -> result.use("the result", to -> run(from, to)));
      return z;
    }

    @Override
    public int addTo(long formula, int[] operands) {
      Require.that(operands.length == 1, "a reduction has %d operands", operands.length);
      return Jni.addReduction(formula, reduction.ordinal(), operands[0], axes, keepsAxes, correctsBias);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('R');
      out.writeByte(axes.length);
      for (int axis : axes) out.writeInt(axis);
      out.writeUTF(reduction.name());
      out.writeBoolean(correctsBias);
      out.writeBoolean(keepsAxes);
    }

    private long run(long x, long zOrZero) {
      return Jni.reduce(reduction.ordinal(), x, zOrZero, axes, keepsAxes, correctsBias);
    }
  }

  final class Cast implements Definition {
    private final DataType type;

    Cast(DataType type) { this.type = type; }

    @Override
    public int addTo(long formula, int[] operands) {
      Require.that(operands.length == 1, "a cast has %d operands", operands.length);
      return Jni.addCast(formula, operands[0], type.ordinal());
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('C');
      out.writeUTF(type.name());
    }
  }
}
