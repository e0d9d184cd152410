import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleSupplier;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.custom.SoftMax;
import org.nd4j.linalg.api.ops.impl.transforms.same.Min;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Times ND4J with Dyad off and on, in JVMs that take turns. The arguments are "programs", "calls" or both,
 * and -Dturns sets how many JVMs each side's median is taken from.
 */
public class Benchmark {
  static final int TURNS = Integer.getInteger("turns", 3);
  static final long[][] SIZES = {{8, 8}, {256, 256}, {2048, 1024}};
  // The JIT needs seconds for DL4J's code.
  static final double PROGRAM_SECONDS = 2;

  /** The times of one row, and for a program, the number that its second step gave on stock. */
  static final class Row {
    final List<Double> stock = new ArrayList<>();
    final List<Double> dyad = new ArrayList<>();
    Double result;

    double ratio() { return median(stock) / median(dyad); }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    boolean isChild = System.getProperty("dyad.nd4j") != null;
    for (String group : args.length == 0 ? new String[] {"programs", "calls"} : args) {
      if (!isChild) {
        compare(group);
      } else if (group.equals("programs")) {
        WholePrograms.ALL.forEach((name, make) -> {
          Nd4j.getRandom().setSeed(1);
          timeProgram(name, make.get());
        });
      } else {
        for (long[] size : SIZES) timeCalls(size[0], size[1]);
      }
    }
  }

  static void compare(String group) throws IOException, InterruptedException {
    var rows = new LinkedHashMap<String, Row>();
    for (int turn = 0; turn < TURNS; turn++) {
      runChild(group, false, rows);
      runChild(group, true, rows);
    }
    System.out.printf("%-40s %12s %12s %6s%n", group, "ND4J, us", "Dyad, us", "ratio");
    rows.forEach((name, row)
                     -> System.out.printf("%-40s %12.2f %12.2f %6.2f%n", name, median(row.stock),
                         median(row.dyad), row.ratio()));
    DoubleSummaryStatistics logs =
        rows.values().stream().mapToDouble(row -> Math.log(row.ratio())).summaryStatistics();
    System.out.printf("from %.2f to %.2f, geometric mean %.2f%n%n", Math.exp(logs.getMin()),
        Math.exp(logs.getMax()), Math.exp(logs.getAverage()));
  }

  static void runChild(String group, boolean withDyad, Map<String, Row> rows)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String mode = "-Ddyad.nd4j=" + (withDyad ? "on" : "off");
    Process child = new ProcessBuilder(
        java, "-Xmx2g", mode, "-cp", System.getProperty("java.class.path"), "Benchmark", group)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
    try (var lines = new Scanner(child.getInputStream())) {
      while (lines.hasNextLine()) {
        String[] fields = lines.nextLine().split("\t");
        if (fields.length != 3) continue;
        Row row = rows.computeIfAbsent(fields[0], name -> new Row());
        (withDyad ? row.dyad : row.stock).add(Double.parseDouble(fields[1]));
        double result = Double.parseDouble(fields[2]);
        if (row.result == null) row.result = result;
        if (!(Math.abs(result - row.result) <= 1e-3 * Math.abs(row.result)))
          throw new IllegalStateException(
              fields[0] + " gave " + row.result + ", and then " + result + " with " + mode);
      }
    }
    if (child.waitFor() != 0) throw new IllegalStateException("the run with " + mode + " failed");
  }

  static void timeProgram(String name, DoubleSupplier step) {
    step.getAsDouble();
    double result = step.getAsDouble();
    System.out.println(name + "\t" + microseconds(PROGRAM_SECONDS, step::getAsDouble) + "\t" + result);
  }

  static void timeCalls(long rows, long columns) {
    INDArray x = random(rows, columns);
    INDArray y = random(rows, columns);
    INDArray z = x.ulike();
    INDArray transposed = random(columns, rows).transpose();
    INDArray slice = random(rows, 2 * columns).get(all(), interval(0, columns));
    INDArray row = random(1, columns);
    String size = ", " + rows + " x " + columns;
    time("add" + size, () -> x.add(y, z));
    time("times a number" + size, () -> x.mul(3, z));
    time("times a slice" + size, () -> x.mul(slice, z));
    time("minus a row" + size, () -> x.sub(row, z));
    time("assign a transpose" + size, () -> z.assign(transposed));
    time("tanh" + size, () -> Nd4j.exec(new Tanh(x, z)));
    time("minimum" + size, () -> Nd4j.exec(new Min(x, y, z)));
    time("sum of each column" + size, () -> x.sum(row, true, 0));
    time("deviation of each row" + size, () -> x.std(1));
    time("argMax of each row" + size, () -> x.argMax(1));
    time("softmax" + size, () -> Nd4j.exec(new SoftMax(x, z)));
  }

  static INDArray random(long... shape) { return Nd4j.rand(FLOAT, shape).addi(0.5); }

  static void time(String name, Runnable work) {
    System.out.println(name + "\t" + microseconds(0.3, work) + "\t0");
  }

  /**
   * Warms up for some seconds, and returns the median of seven rounds. The pause lets ND4J free its garbage.
   */
  static double microseconds(double seconds, Runnable work) {
    long calls = Math.max(1, callsIn(seconds, work) / 14);
    System.gc();
    LockSupport.parkNanos(100_000_000);
    var rounds = new ArrayList<Double>();
    while (rounds.size() < 7) {
      long start = System.nanoTime();
      for (long i = 0; i < calls; i++) work.run();
      rounds.add((System.nanoTime() - start) / 1e3 / calls);
    }
    return median(rounds);
  }

  static double median(List<Double> values) {
    return values.stream().sorted().skip(values.size() / 2).findFirst().orElseThrow();
  }

  static long callsIn(double seconds, Runnable work) {
    long calls = 0;
    for (long start = System.nanoTime(); System.nanoTime() - start < seconds * 1e9; calls++) work.run();
    return calls;
  }
}
