package dyad.nd4j;

import dyad.Expression;
import dyad.Term;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.buffer.DataType;

/** The forms of one formula, such as one for each set of axes. Each is made when it is first needed. */
final class Family {
  private static final long[] FLAG_INFO = {0, Storage.flagsOf(DataType.BOOL), 1, 'c'};
  private static final ThreadLocal<BytePointer> FLAG =
      ThreadLocal.withInitial(() -> new BytePointer(Storage.allocate(1)));

  private final Map<Long, Expression> made = new ConcurrentHashMap<>();
  private final LongFunction<Term[]> results;

  /** The function takes the number of a form, of which there must be few. */
  Family(LongFunction<Term[]> results) { this.results = results; }

  Expression get(long form) {
    Expression found = made.get(form);
    return found != null ? found : made.computeIfAbsent(form, key -> Expression.of(results.apply(key)));
  }

  void run(long form, Call call) { get(form).applyUnchecked(call.addresses, call.shapeInfos); }

  /**
   * Runs a formula whose last result says whether it met values for which stock has a rule of its own. If so,
   * stock runs the call again, so no input may have changed.
   */
  void runChecked(long form, Call call) { runChecked(form, call, call.addresses.length); }

  /** Passes only the call's first arrays, and returns whether the call is still Dyad's. */
  boolean runChecked(long form, Call call, int count) {
    BytePointer flag = FLAG.get();
    long[] addresses = Arrays.copyOf(call.addresses, count + 1);
    long[][] infos = Arrays.copyOf(call.shapeInfos, count + 1);
    addresses[count] = flag.address();
    infos[count] = FLAG_INFO;
    get(form).applyUnchecked(addresses, infos);
    if (flag.get() != 0) call.reason = Reason.VALUES;
    return call.reason == null;
  }
}
