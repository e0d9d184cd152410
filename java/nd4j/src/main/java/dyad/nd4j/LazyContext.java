package dyad.nd4j;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseOpContext;
import org.nd4j.linalg.api.ops.ExecutionMode;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.cpu.nativecpu.ops.CpuOpContext;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.nd4j.nativeblas.OpaqueContext;
import org.nd4j.shade.guava.primitives.Booleans;
import org.nd4j.shade.guava.primitives.Doubles;
import org.nd4j.shade.guava.primitives.Longs;

/**
 * An op's arrays and arguments, which reach native code only when stock asks for them there. Stock's context
 * makes a native call for each array and an allocation for each list, of which Dyad's ops need none.
 */
final class LazyContext extends BaseOpContext {
  private enum Setting {
    INPUTS,
    OUTPUTS,
    INTEGERS,
    REALS,
    BOOLEANS,
    TYPES,
    RANDOM,
    IN_PLACE,
    HELPERS,
    SHAPES,
    MODE
  }

  // Native code copies a list. JavaCPP reads a file under /proc at each allocation, so each thread keeps its
  // room.
  private static final int ROOM = 32;
  private static final ThreadLocal<LongPointer> INTEGERS =
      ThreadLocal.withInitial(() -> new LongPointer(Storage.allocate(ROOM).asLongBuffer()));
  private static final ThreadLocal<DoublePointer> REALS =
      ThreadLocal.withInitial(() -> new DoublePointer(Storage.allocate(ROOM).asDoubleBuffer()));
  private static final NativeOps NATIVE = NativeOpsHolder.getInstance().getDeviceNativeOps();

  private final Map<Setting, Consumer<OpContext>> unsent = new EnumMap<>(Setting.class);
  private OpContext stock;
  private Pair<Long, Long> unsentStates;

  @Override
  public Pointer contextPointer() {
    return upToDate().contextPointer();
  }

  // Stock sees any unusual array at once, since it may throw.

  @Override
  public void setInputArray(int index, INDArray array) {
    if (!Storage.isPlain(array)) upToDate().setInputArray(index, array);
    super.setInputArray(index, array);
    unsent.put(Setting.INPUTS, context -> fastpath_in.forEach(context::setInputArray));
  }

  @Override
  public void setOutputArray(int index, INDArray array) {
    if (!Storage.isPlain(array)) upToDate().setOutputArray(index, array);
    super.setOutputArray(index, array);
    unsent.put(Setting.OUTPUTS, context -> fastpath_out.forEach(context::setOutputArray));
  }

  // As in stock, an empty list of arguments changes nothing. SameDiff sets the same ones at every run.

  @Override
  public void setIArguments(long... arguments) {
    if (arguments.length == 0 || fastpath_i.equals(Longs.asList(arguments))) return;
    super.setIArguments(arguments);
    unsent.put(Setting.INTEGERS, this::sendIntegers);
  }

  @Override
  public void setTArguments(double... arguments) {
    if (arguments.length == 0 || fastpath_t.equals(Doubles.asList(arguments))) return;
    super.setTArguments(arguments);
    unsent.put(Setting.REALS, this::sendReals);
  }

  @Override
  public void setBArguments(boolean... arguments) {
    if (arguments.length == 0 || fastpath_b.equals(Booleans.asList(arguments))) return;
    super.setBArguments(arguments);
    unsent.put(Setting.BOOLEANS, context -> context.setBArguments(Booleans.toArray(fastpath_b)));
  }

  @Override
  public void setDArguments(DataType... arguments) {
    if (arguments.length == 0 || fastpath_d.equals(Arrays.asList(arguments))) return;
    super.setDArguments(arguments);
    unsent.put(Setting.TYPES, context -> context.setDArguments(fastpath_d.toArray(new DataType[0])));
  }

  @Override
  public void setRngStates(long rootState, long nodeState) {
    unsentStates = Pair.makePair(rootState, nodeState);
    unsent.put(Setting.RANDOM, context -> context.setRngStates(rootState, nodeState));
  }

  @Override
  public Pair<Long, Long> getRngStates() {
    return unsent.containsKey(Setting.RANDOM) ? unsentStates : upToDate().getRngStates();
  }

  @Override
  public void markInplace(boolean isInPlace) {
    unsent.put(Setting.IN_PLACE, context -> context.markInplace(isInPlace));
  }

  @Override
  public void allowHelpers(boolean allows) {
    unsent.put(Setting.HELPERS, context -> context.allowHelpers(allows));
  }

  @Override
  public void shapeFunctionOverride(boolean overrides) {
    unsent.put(Setting.SHAPES, context -> context.shapeFunctionOverride(overrides));
  }

  @Override
  public void setExecutionMode(ExecutionMode mode) {
    super.setExecutionMode(mode);
    unsent.put(Setting.MODE, context -> context.setExecutionMode(mode));
  }

  @Override
  public void purge() {
    super.purge();
    if (stock != null) stock.purge();
  }

  /** As in stock, the collector frees the native context. */
  @Override
  public void close() {}

  private void sendIntegers(OpContext context) {
    long[] list = Longs.toArray(fastpath_i);
    LongPointer copy = list.length <= ROOM ? INTEGERS.get().put(list) : new LongPointer(list);
    NATIVE.setGraphContextIArguments((OpaqueContext) context.contextPointer(), copy, list.length);
  }

  private void sendReals(OpContext context) {
    double[] list = Doubles.toArray(fastpath_t);
    DoublePointer copy = list.length <= ROOM ? REALS.get().put(list) : new DoublePointer(list);
    NATIVE.setGraphContextTArguments((OpaqueContext) context.contextPointer(), copy, list.length);
  }

  private OpContext upToDate() {
    if (stock == null) stock = new CpuOpContext();
    for (Consumer<OpContext> setting : unsent.values()) setting.accept(stock);
    unsent.clear();
    return stock;
  }
}
