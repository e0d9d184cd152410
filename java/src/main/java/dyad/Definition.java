package dyad;

/** How a {@link Term} comes from its operands. */
interface Definition {
  /** Adds it to a native formula, given its operands' numbers there, and returns its own. */
  int addTo(long formula, int[] operands);

  final class Input implements Definition {
    final int index;

    Input(int index) { this.index = index; }

    @Override
    public int addTo(long formula, int[] operands) {
      return index;
    }
  }

  final class Constant implements Definition {
    private final int type;
    private final long bits;

    Constant(Number number) {
      type = Numbers.type(number);
      bits = Numbers.bits(number);
    }

    @Override
    public int addTo(long formula, int[] operands) {
      return Jni.addNumber(formula, type, bits);
    }
  }

  final class Step implements Definition {
    final Op op;
    private final double[] extras;

    Step(Op op, double[] extras) {
      this.op = op;
      this.extras = extras == null ? new double[0] : extras.clone();
    }

    @Override
    public int addTo(long formula, int[] operands) {
      return Jni.addStep(formula, op.id(), operands[0], operands[1], extras);
    }
  }

  final class Cast implements Definition {
    private final DataType type;

    Cast(DataType type) { this.type = type; }

    @Override
    public int addTo(long formula, int[] operands) {
      return Jni.addCast(formula, operands[0], type.ordinal());
    }
  }
}
