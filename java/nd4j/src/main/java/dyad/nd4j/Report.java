package dyad.nd4j;

import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** Counts the calls that Dyad took, and those that it left to stock. */
final class Report {
  private final Map<String, LongAdder> taken = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> left = new ConcurrentHashMap<>();

  /**
   * Returns a report that is printed at exit. It goes to standard error, since a logger may have stopped by
   * then.
   */
  static Report atExit() {
    var report = new Report();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.print(report), "Dyad's report"));
    return report;
  }

  /** The reason is null for a call that Dyad took. */
  void count(String op, Reason reason) {
    String line = reason == null ? op : op + ": " + reason.text;
    (reason == null ? taken : left).computeIfAbsent(line, unused -> new LongAdder()).increment();
  }

  long taken() { return total(taken); }

  long taken(String op) { return taken.getOrDefault(op, new LongAdder()).sum(); }

  long left(Reason reason) {
    return left.entrySet()
        .stream()
        .filter(entry -> entry.getKey().endsWith(reason.text))
        .mapToLong(entry -> entry.getValue().sum())
        .sum();
  }

  long left() { return total(left); }

  @Override
  public String toString() {
    return "Calls that Dyad took: " + table(taken) + "Calls left to ND4J: " + table(left);
  }

  private static long total(Map<String, LongAdder> counts) {
    return counts.values().stream().mapToLong(LongAdder::sum).sum();
  }

  private static String table(Map<String, LongAdder> counts) {
    Comparator<Map.Entry<String, Long>> mostFirst = Map.Entry.comparingByValue(Comparator.reverseOrder());
    return counts.entrySet()
        .stream()
        .map(entry -> Map.entry(entry.getKey(), entry.getValue().sum()))
        .sorted(mostFirst.thenComparing(Map.Entry.comparingByKey()))
        .map(entry -> String.format("%10d  %s%n", entry.getValue(), entry.getKey()))
        .collect(Collectors.joining("", String.format("%d%n", total(counts)), ""));
  }
}
