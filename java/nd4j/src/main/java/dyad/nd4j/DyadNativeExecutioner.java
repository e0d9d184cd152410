package dyad.nd4j;

import dyad.Dyad;
import org.nd4j.common.config.ND4JSystemProperties;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ScalarOp;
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
  final Report report = Mode.current() == Mode.REPORT ? Report.atExit() : null;

  /** ND4J calls this before it can make arrays. */
  public DyadNativeExecutioner() {
    if (Boolean.parseBoolean(System.getProperty(ND4JSystemProperties.LOG_INITIALIZATION, "true"))) {
      LoggerFactory.getLogger(getClass())
          .info("Dyad {} runs element-wise calls; instructions: [{}]; threads: [{}]", Dyad.version(),
              Dyad.cpuTarget(), Dyad.threads());
    }
  }

  @Override
  public INDArray exec(Op op, OpContext context) {
    boolean stockCallsOverload = op instanceof ScalarOp || op instanceof BroadcastOp;
    return !stockCallsOverload && takes(op, context) ? op.z() : super.exec(op, context);
  }

  @Override
  public INDArray exec(ScalarOp op, OpContext context) {
    return takes(op, context) ? getZ(op, context) : super.exec(op, context);
  }

  @Override
  public INDArray exec(BroadcastOp op, OpContext context) {
    return takes(op, context) ? getZ(op, context) : super.exec(op, context);
  }

  @Override
  public INDArray[] exec(CustomOp op) {
    // Stock makes any missing output and calls the next overload, so a call that is left is counted there.
    if (op == null || tryOnDyad(op, null) != null) return super.exec(op);
    count(op, null);
    return op.outputArguments().toArray(new INDArray[0]);
  }

  @Override
  public INDArray[] exec(CustomOp op, OpContext context) {
    if (op == null || context == null) return super.exec(op, context);
    Reason reason = tryOnDyad(op, context);
    count(op, reason);
    return reason == null ? context.getOutputArrays().toArray(new INDArray[0]) : super.exec(op, context);
  }

  private boolean takes(Op op, OpContext context) {
    if (op == null) return false;
    Reason reason = tryOnDyad(op, context);
    if (report != null) report.count(op.getClass().getSimpleName(), reason);
    return reason == null;
  }

  private void count(CustomOp op, Reason reason) {
    if (report != null) report.count(op.opName(), reason);
  }

  /** Returns null once Dyad has run the call. Otherwise nothing has been written. */
  private Reason tryOnDyad(Op op, OpContext context) {
    Call call = Calls.of(op, context);
    if (call.reason != null) return call.reason;
    if (isDebug() || isVerbose()) return Reason.DEBUGGING;
    long start;
    try {
      start = profilingConfigurableHookIn(op);
      run(call);
    } catch (RuntimeException refusal) {
      return Reason.REFUSED;
    }
    // Stock does not look for NaNs after a call along dimensions.
    if (!Calls.isAlongDimensions(op)) profilingConfigurableHookOut(op, context, start);
    return null;
  }

  private Reason tryOnDyad(CustomOp op, OpContext context) {
    Call call = Calls.of(op, context);
    if (call.reason != null) return call.reason;
    if (isDebug() || isVerbose()) return Reason.DEBUGGING;
    long start;
    try {
      start = profilingConfigurableHookIn(op, context);
      run(call);
    } catch (RuntimeException refusal) {
      return Reason.REFUSED;
    }
    profilingConfigurableHookOut(op, context, start);
    return null;
  }

  private void run(Call call) {
    threadLimit.followBefore(call.z().length());
    call.run();
  }
}
