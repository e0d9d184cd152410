package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.AddOp;
import org.nd4j.linalg.factory.Nd4j;

class ReportTest {
  @Test
  void everyKindOfOpIsCountedOnce() {
    INDArray x = Nd4j.ones(FLOAT, 3, 4);
    // clang-format off
    Map<String, Runnable> calls = Map.of(
        "Sum (reduction)", () -> x.sum(0),
        "StandardDeviation (reduction)", () -> x.std(0),
        "argmax", () -> x.argMax(0),
        "UniformDistribution", () -> Nd4j.rand(FLOAT, 3),
        "Tan", () -> Nd4j.math.tan(x),
        "add", () -> Nd4j.exec(new AddOp(new INDArray[] {x, x}, null)));
    // clang-format on
    calls.forEach((name, call) -> {
      long before = Twice.DYAD.report.calls((op, reason) -> op.equals(name));
      call.run();
      assertEquals(before + 1, Twice.DYAD.report.calls((op, reason) -> op.equals(name)), name);
    });
  }

  @Test
  void anInnerCallsTimeIsItsOwnAndTheSlowestComesFirst() {
    var report = new Report();
    long start = System.nanoTime();
    report.time("an op named String", () -> report.time(1, () -> {
      while (System.nanoTime() - start < 200e6) Thread.yield();
      return null;
    }));
    double elapsed = (System.nanoTime() - start) / 1e6;
    List<String[]> rows =
        report.toString().lines().skip(2).map(line -> line.trim().split(" +")).collect(Collectors.toList());
    assertTrue(Double.parseDouble(rows.get(0)[0]) <= elapsed, report.toString());
    assertTrue(Double.parseDouble(rows.get(1)[0]) >= Double.parseDouble(rows.get(2)[0]), report.toString());
    assertEquals("2", rows.get(0)[1]);
  }
}
