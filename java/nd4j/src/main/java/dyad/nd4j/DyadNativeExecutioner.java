package dyad.nd4j;

import dyad.Dyad;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.nd4j.common.config.ND4JSystemProperties;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.cpu.nativecpu.ops.NativeOpExecutioner;
import org.slf4j.LoggerFactory;

/**
 * Runs a call on Dyad if that gives stock's result, and otherwise hands it to stock.
 *
 * <p>It words no error of its own. A call that ND4J's checks or the engine refuse goes to stock, which runs
 * it or throws what it always has. The context is null in an eager call, and otherwise holds the arrays in
 * place of the op.
 */
public final class DyadNativeExecutioner extends NativeOpExecutioner {
  private final ThreadLimit threadLimit = new ThreadLimit();
  private final OutputShapeCache outputShapes = new OutputShapeCache();
  final Report report = Mode.current() == Mode.REPORT ? Report.atExit() : null;

  /** ND4J calls this before it can make arrays. */
  public DyadNativeExecutioner() {
    if (Boolean.parseBoolean(System.getProperty(ND4JSystemProperties.LOG_INITIALIZATION, "true"))) {
      LoggerFactory.getLogger(getClass())
          .info("Dyad {} runs element-wise calls and reductions; instructions: [{}]; threads: [{}]",
              Dyad.version(), Dyad.cpuTarget(), Dyad.threads());
    }
  }

  @Override
  public INDArray exec(Op op, OpContext context) {
    // Stock hands every other kind of op to one of the overloads below.
    if (!(op instanceof TransformOp)) return super.exec(op, context);
    return timed(op, () -> takes(op, context) ? op.z() : super.exec(op, context));
  }

  @Override
  public INDArray exec(ScalarOp op, OpContext context) {
    return timed(op, () -> takes(op, context) ? getZ(op, context) : super.exec(op, context));
  }

  @Override
  public INDArray exec(BroadcastOp op, OpContext context) {
    return timed(op, () -> takes(op, context) ? getZ(op, context) : super.exec(op, context));
  }

  @Override
  public INDArray exec(ReduceOp op, OpContext context) {
    return timed(op, () -> reduces(op, context) ? getZ(op, context) : super.exec(op, context));
  }

  /**
   * If an output is missing, stock makes it and calls the next overload, where Dyad may still take the op.
   */
  @Override
  public INDArray[] exec(CustomOp op) {
    return timed(op, () -> takes(op, null) ? outputsOf(op, null) : super.exec(op));
  }

  @Override
  public INDArray[] exec(CustomOp op, OpContext context) {
    if (context == null) return super.exec(op, context);
    return timed(op, () -> takes(op, context) ? outputsOf(op, context) : super.exec(op, context));
  }

  @Override
  public List<LongShapeDescriptor> calculateOutputShape(CustomOp op, OpContext context) {
    return outputShapes.get(op, context, () -> super.calculateOutputShape(op, context));
  }

  @Override
  public OpContext buildContext() {
    return new LazyContext();
  }

  // Dyad takes no op of the next two kinds, and only times them for the report.

  @Override
  public INDArray exec(IndexAccumulation op, OpContext context) {
    return timed(op, () -> super.exec(op, context));
  }

  @Override
  public INDArray exec(RandomOp op, OpContext context, Random random) {
    return timed(op, () -> super.exec(op, context, random));
  }

  private static INDArray[] outputsOf(CustomOp op, OpContext context) {
    return Arguments.outputs(op, context).toArray(new INDArray[0]);
  }

  private <T> T timed(Object op, Supplier<T> call) {
    return report == null || op == null ? call.get() : report.time(op, call);
  }

  private boolean takes(Op op, OpContext context) {
    if (op == null) return false;
    Call call = Calls.of(op, context);
    if (!ran(call, () -> profilingConfigurableHookIn(op))) return false;
    // Stock does not look for NaNs after a call along dimensions.
    if (!Calls.isAlongDimensions(op)) profilingConfigurableHookOut(op, context, call.start);
    return true;
  }

  /** Stock does not look for NaNs after a legacy reduction. */
  private boolean reduces(ReduceOp op, OpContext context) {
    return op instanceof BaseReduceOp
        && ran(Calls.ofReduction((BaseReduceOp) op, context), () -> profilingConfigurableHookIn(op));
  }

  private boolean takes(CustomOp op, OpContext context) {
    if (op == null) return false;
    Call call = Calls.of(op, context);
    if (!ran(call, () -> profilingConfigurableHookIn(op, context))) return false;
    profilingConfigurableHookOut(op, context, call.start);
    return true;
  }

  /** Runs ND4J's checks and then the call. If this returns false, no input has changed. */
  private boolean ran(Call call, LongSupplier checks) {
    Reason reason = call.reason;
    if (reason == null && (isDebug() || isVerbose())) reason = Reason.DEBUGGING;
    if (reason == null) {
      try {
        call.start = checks.getAsLong();
        threadLimit.followBefore(Math.max(call.arrays[0].length(), call.z().length()));
        call.run();
        reason = call.reason;
      } catch (RuntimeException refusal) {
        reason = Reason.REFUSED;
      }
    }
    if (report != null) report.decide(reason);
    return reason == null;
  }
}
