package dyad.nd4j;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.ReduceOp;

/** Counts and times the calls that Dyad took, and the calls that it left to stock. */
final class Report {
  /** The calls of an op that Dyad left for one reason, or that it took if the reason is null. */
  private static final class Line {
    final String op;
    final Reason reason;
    final long calls;
    final long nanoseconds;

    Line(String op, Reason reason, long calls, long nanoseconds) {
      this.op = op;
      this.reason = reason;
      this.calls = calls;
      this.nanoseconds = nanoseconds;
    }

    Line plus(Line other) {
      return new Line(op, reason, calls + other.calls, nanoseconds + other.nanoseconds);
    }

    String label() { return reason == null ? op : op + ": " + reason.text; }
  }

  /** A call that has begun. Stock makes further calls inside some, and those have lines of their own. */
  private static final class Running {
    final Object op;
    Reason reason = Reason.OP;
    long innerNanoseconds;

    Running(Object op) { this.op = op; }
  }

  private final Map<String, Line> lines = new ConcurrentHashMap<>();
  private final ThreadLocal<Running> innermost = new ThreadLocal<>();

  /** Returns a report that is printed at exit, to standard error, since a logger may have stopped by then. */
  static Report atExit() {
    var report = new Report();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.print(report), "Dyad's report"));
    return report;
  }

  /** Runs a call, which counts as an op that is not in the table unless it calls {@code decide}. */
  <T> T time(Object op, Supplier<T> call) {
    Running outer = innermost.get();
    if (outer != null && outer.op == op) return call.get(); // Stock went on to another overload.
    var running = new Running(op);
    innermost.set(running);
    long start = System.nanoTime();
    try {
      return call.get();
    } finally {
      long elapsed = System.nanoTime() - start;
      innermost.set(outer);
      if (outer != null) outer.innerNanoseconds += elapsed;
      var line = new Line(nameOf(op), running.reason, 1, elapsed - running.innerNanoseconds);
      lines.merge(line.label(), line, Line::plus);
    }
  }

  /** Notes why this thread's current call is left to stock, or with null, that Dyad took the call. */
  void decide(Reason reason) { innermost.get().reason = reason; }

  long calls(BiPredicate<String, Reason> which) {
    return select(which).stream().mapToLong(line -> line.calls).sum();
  }

  @Override
  public String toString() {
    return String.format("%12s %10s%n", "ms", "calls")
        + table("Dyad took", select((op, reason) -> reason == null))
        + table("Dyad left to ND4J", select((op, reason) -> reason != null));
  }

  private static String nameOf(Object op) {
    if (op instanceof CustomOp) return ((CustomOp) op).opName();
    // Some reductions have the names of element-wise ops.
    return op.getClass().getSimpleName() + (op instanceof ReduceOp ? " (reduction)" : "");
  }

  /** Returns the slowest lines first. */
  private List<Line> select(BiPredicate<String, Reason> which) {
    return lines.values()
        .stream()
        .filter(line -> which.test(line.op, line.reason))
        .sorted(Comparator.comparingLong(line -> - line.nanoseconds))
        .collect(Collectors.toList());
  }

  private static String table(String title, List<Line> lines) {
    Line total = lines.stream().reduce(new Line(title, null, 0, 0), Line::plus);
    return row(total, "") + lines.stream().map(line -> row(line, "  ")).collect(Collectors.joining());
  }

  private static String row(Line line, String indent) {
    return String.format(
        Locale.ROOT, "%12.3f %10d  %s%n", line.nanoseconds / 1e6, line.calls, indent + line.label());
  }
}
