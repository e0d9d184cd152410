package dyad.nd4j;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import org.nd4j.autodiff.samediff.serde.FlatBuffersMapper;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseOp;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOpsHolder;

/** An op of the table, with what a test must know to call it. */
final class Subject {
  private static final Set<String> INEXACT = Set.of(
      "Pow", "PowPairwise", "PowDerivative", "tf_atan2", "LogX", "Exp", "Log", "Erf", "Erfc", "Sin", "Cos");
  private static final Set<String> INEXACT_NEAR_ZERO =
      Set.of("Tanh", "Sigmoid", "Expm1", "Log1p", "tanh_bp", "sigmoid_bp", "elu", "elu_bp", "SELU", "selu_bp",
          "SoftPlus", "softplus_bp", "RectifiedTanh", "rectifiedtanh_bp", "RationalTanh", "rationaltanh_bp",
          "Swish", "SwishDerivative", "MishDerivative", "GELU", "GELUDerivative", "PreciseGELUDerivative");
  /** Each row is a rate, two betas and epsilon. An updater with fewer real arguments takes the last ones. */
  private static final double[][] SETTINGS = {
      {0.01, 0.9, 0.999, 1e-8}, {0.3, 0.5, 0.7, 0.1}, {0, 0.1, 0.95, 1e-6}, {0.01, 0.9, 0.999, 0}};
  private static final Map<String, Integer> REALS = Map.of("sgd_updater", 1, "nesterovs_updater", 2,
      "ada_grad_updater", 2, "ada_delta_updater", 2, "rms_prop_updater", 3, "lrelu_bp", 1, "elu", 1, "elu_bp",
      1, "thresholdedrelu", 1, "thresholdedrelu_bp", 1);
  private static final double[] COMPARANDS = {1, 0.1, -2, 0};
  private static final int MODES = 16;

  final Row row;
  private final Object key;
  private final String name;

  Subject(Object key, Row row) {
    this.key = key;
    this.row = row;
    name = nameOf(key);
  }

  static String nameOf(Object key) {
    if (key instanceof String) return (String) key;
    return ((Class<?>) key).getSimpleName()
        + (ReduceOp.class.isAssignableFrom((Class<?>) key) ? "(reduction)" : "");
  }

  boolean isCustom() { return key instanceof String; }

  boolean takesScalar() { return isCustom() ? isShift() : ScalarOp.class.isAssignableFrom((Class<?>) key); }

  boolean isShift() { return name.endsWith("shift_bits"); }

  /** Returns y for an op that takes a scalar. A shift is taken only with a count within the width. */
  INDArray scalar(Twice.Arrays arrays, DataType type, long bits) {
    if (type == DataType.BOOL) return arrays.of(type, unused -> bits & 1);
    return arrays.of(type, unused -> isShift() ? Math.floorMod(bits, 8 * type.width()) : bits);
  }

  boolean takesVector() { return !isCustom() && BroadcastOp.class.isAssignableFrom((Class<?>) key); }

  Tolerance tolerance() {
    // ND4J's builds for AVX2 and above fuse products with sums.
    boolean fuses = (isUpdater() || name.equals("HardSigmoid"))
        && NativeOpsHolder.getInstance().getDeviceNativeOps().binaryLevel() > 1;
    if (name.matches("Mish|PreciseGELU")) return Tolerance.LAST_BITS_OF_SIXTEEN;
    if (fuses || INEXACT_NEAR_ZERO.contains(name)) return Tolerance.LAST_BITS_OF_ONE;
    return INEXACT.contains(name) ? Tolerance.LAST_BITS : Tolerance.NONE;
  }

  /** Stock kills the JVM when it divides an integer by 0, or the least one by -1. */
  LongBinaryOperator allowedValues(DataType type) {
    // A gradient multiplies the derivative's error, so it is kept small.
    if (name.endsWith("_bp") && tolerance() != Tolerance.NONE)
      return (operand, bits)
                 -> operand > 0 && Math.abs(Elements.valueOf(type, bits)) > 1 ? Elements.bitsOf(type, 0.3)
                                                                              : bits;
    // Where stock fuses, a sum that cancels would differ by more than its last bits.
    if (name.equals("adabelief_updater") && tolerance() != Tolerance.NONE)
      return (operand,
                 bits) -> operand == 2 ? 0 : Elements.bitsOf(type, Math.abs(Elements.valueOf(type, bits)));
    if (name.equals("nesterovs_updater") && tolerance() != Tolerance.NONE)
      return (operand, bits)
                 -> operand == 0 ? Elements.bitsOf(type, -Math.abs(Elements.valueOf(type, bits)) / 2)
                                 : Elements.bitsOf(type, Math.min(1, Math.abs(Elements.valueOf(type, bits))));
    if (isUpdater() && tolerance() != Tolerance.NONE)
      return (operand, bits) -> Elements.bitsOf(type, Math.abs(Elements.valueOf(type, bits)));
    if (!type.isIntType() || !name.matches("(?i).*(div|mod|remainder).*")) return (operand, bits) -> bits;
    return (operand,
               bits) -> Elements.valueOf(type, bits) == 0 || Elements.valueOf(type, bits) == -1 ? 5 : bits;
  }

  private boolean isUpdater() { return name.endsWith("_updater"); }

  private int reals() { return REALS.getOrDefault(name, isUpdater() ? 4 : 0); }

  /** Returns how many sets of extra arguments there are. */
  int variants() {
    if (reals() > 0) return SETTINGS.length;
    if (name.matches("CompareAnd.*|MatchCondition.*")) return MODES * COMPARANDS.length;
    return name.matches("And|Or|Xor") ? COMPARANDS.length : 1;
  }

  /** Returns whether these extra arguments are ones that the manual says are left to stock. */
  boolean isLeft(DataType type, int variant) {
    if (reals() > 0)
      return reals() > 1 && !name.startsWith("nesterov") && SETTINGS[variant % SETTINGS.length][3] == 0;
    if (variants() == 1) return false;
    // ND4J M2 makes int64 extras for every integer type, and stock then misreads them.
    boolean isMistyped =
        !type.isFPType() && Nd4j.getConstantHandler().getConstantBuffer(new long[1], type).dataType() != type;
    if (type == DataType.UINT64 || isMistyped) return true;
    if (variants() == COMPARANDS.length) return false;
    int mode = modeOf(variant);
    if (type != DataType.FLOAT && type != DataType.DOUBLE) return mode < 2 || mode > 5;
    if (name.startsWith("MatchCondition")) return false;
    return mode > (name.equals("CompareAndSet") && row.inputs == 2 ? 11 : 13);
  }

  private static int modeOf(int variant) { return (2 + variant / COMPARANDS.length) % MODES; }

  /** Takes the inputs, and then the outputs. */
  Object op(List<INDArray> arrays, int variant) {
    INDArray[] inputs = arrays.subList(0, row.inputs).toArray(new INDArray[0]);
    INDArray[] outputs = arrays.subList(row.inputs, arrays.size()).toArray(new INDArray[0]);
    if (reals() > 0) {
      var op = new DynamicCustomOp(name, inputs, outputs);
      int chosen = variant % SETTINGS.length;
      op.addTArgument(reals() == 1 ? new double[] {COMPARANDS[chosen]}
                                   : java.util.Arrays.copyOfRange(SETTINGS[chosen], 4 - reals(), 4));
      if (reals() == 4) op.addIArgument(variant * variant);
      return op;
    }
    if (name.equals("cast"))
      return new DynamicCustomOp(name, inputs, outputs, null,
          new int[] {FlatBuffersMapper.getDataTypeAsByte(outputs[0].dataType())});
    if (isCustom()) return new DynamicCustomOp(name, inputs, outputs);
    try {
      return legacy(inputs, outputs[0], variant);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  private BaseOp legacy(INDArray[] inputs, INDArray z, int variant) throws ReflectiveOperationException {
    Class<? extends BaseOp> type = ((Class<?>) key).asSubclass(BaseOp.class);
    if (takesVector()) {
      int[] axis = {inputs[1].isRowVector() ? 1 : 0};
      return type.getConstructor(INDArray.class, INDArray.class, INDArray.class, int[].class)
          .newInstance(inputs[0], inputs[1], z, axis);
    }
    BaseOp op = type.getConstructor().newInstance();
    op.setX(inputs[0]);
    op.setZ(z);
    if (takesScalar()) {
      ((ScalarOp) op).setScalar(inputs[1]);
    } else if (row.inputs == 2) {
      op.setY(inputs[1]);
    }
    double c = COMPARANDS[variant % COMPARANDS.length];
    int mode = modeOf(variant);
    if (name.startsWith("CompareAnd")) op.setExtraArgs(new Object[] {c, 42.1, 0.5, mode});
    if (name.startsWith("MatchCondition")) op.setExtraArgs(new Object[] {c, 0.5, mode});
    if (name.matches("And|Or|Xor")) op.setExtraArgs(new Object[] {c});
    return op;
  }

  @Override
  public String toString() {
    return name + " of " + row.inputs;
  }
}
