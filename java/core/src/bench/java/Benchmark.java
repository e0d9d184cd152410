import static java.util.stream.Collectors.toList;

import com.sun.management.ThreadMXBean;
import dyad.DataType;
import dyad.Dyad;
import dyad.Expression;
import dyad.NDArray;
import dyad.NativeOps;
import dyad.Op;
import dyad.Term;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Times Dyad beside plain Java loops. The cases of a table take turns, so that they meet the same noise. */
public final class Benchmark {
  private static final int WARM_UP_ROUNDS = 10;
  private static final int ROUNDS = 21;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Random RANDOM = new Random(1);

  /** Each case has its own loop, so that no call through an interface is timed. */
  private static final class Case {
    final String name;
    final IntConsumer repeat;

    Case(String name, IntConsumer repeat) {
      this.name = name;
      this.repeat = repeat;
    }
  }

  private Benchmark() {}

  public static void main(String[] args) {
    System.out.printf("Java %s, %s, %d threads%n", Runtime.version(), Dyad.cpuTarget(), Dyad.threads());
    var groups = List.of(args);
    if (groups.isEmpty() || groups.contains("small")) small();
    if (groups.isEmpty() || groups.contains("large")) large();
    if (groups.isEmpty() || groups.contains("fused")) fused();
    if (groups.isEmpty() || groups.contains("batched")) batched();
    if (groups.isEmpty() || groups.contains("adamw")) adamW();
  }

  private static void small() {
    float[] x = random(32);
    float[] y = random(32);
    long[] info = NativeOps.shapeInfo(DataType.FLOAT32, 32);
    LongBuffer infoBuffer = LongBuffer.wrap(info);
    FloatBuffer u = direct(x);
    FloatBuffer v = direct(y);
    int add = Op.ADD.opNum();
    try (var a = NDArray.of(x); var b = NDArray.of(y); var c = NDArray.of(y)) {
      // clang-format off
      table("32 floats", 20_000,
          new Case("a.addi(b)", n -> { while (n-- > 0) a.addi(b); }),
          new Case("a.add(b, c)", n -> { while (n-- > 0) a.add(b, c); }),
          new Case("a.addi(0.5)", n -> { while (n-- > 0) a.addi(0.5); }),
          new Case("a.add(b).close()", n -> { while (n-- > 0) a.add(b).close(); }),
          new Case("NativeOps, buffers", n -> {
            while (n-- > 0) NativeOps.execPairwiseTransform(add, u, infoBuffer, v, infoBuffer, u, infoBuffer, null);
          }),
          new Case("NativeOps, arrays", n -> {
            while (n-- > 0) NativeOps.execPairwiseTransform(add, x, 0, info, y, 0, info, x, 0, info, null);
          }),
          new Case("Java loop", n -> { while (n-- > 0) add(x, y, x); }));
      // clang-format on
    }
  }

  private static void large() {
    int length = 1 << 24;
    float[] x = random(length);
    float[] y = random(length);
    float[] z = new float[length];
    long[] info = NativeOps.shapeInfo(DataType.FLOAT32, length);
    long[] columns = NativeOps.shapeInfo(DataType.FLOAT32, new long[] {4096, 4096}, new long[] {1, 4096});
    try (var a = NDArray.of(x); var b = NDArray.of(y); var c = NDArray.of(z)) {
      for (int threads : new int[] {1, 0}) {
        Dyad.setThreads(threads);
        for (Op op : List.of(Op.ADD, Op.POW)) {
          int number = op.opNum();
          IntConsumer raw = n -> {
            NativeOps.execPairwiseTransformUnchecked(
                number, a.address(), info, b.address(), info, c.address(), info, null);
          };
          IntConsumer onHeap =
              n -> NativeOps.execPairwiseTransform(number, x, 0, info, y, 0, info, z, 0, info, null);
          IntConsumer inFortranOrder =
              n -> NativeOps.execPairwiseTransform(number, x, 0, columns, y, 0, columns, z, 0, columns, null);
          table(op + " of 2^24 floats, threads: " + Dyad.threads(), 1,
              new Case("dyad_exec on the same memory", raw),
              new Case("NDArray, into a result", n -> op.apply(a, b, c)),
              new Case("NDArray, a new result", n -> op.apply(a, b).close()),
              new Case("NativeOps, arrays", onHeap),
              new Case("NativeOps, arrays in Fortran order", inFortranOrder));
        }
      }
    }
    table("Java loops over 2^24 floats, threads: 1", 1, new Case("add", n -> add(x, y, z)),
        new Case("Math.pow", n -> pow(x, y, z)));
  }

  private static void fused() {
    int side = 4096;
    Term normalized = Term.input(0).sub(Term.input(1)).div(Term.input(2));
    Expression expression = Expression.of(normalized.mul(Term.input(3)).add(Term.input(4)));
    try (var x = NDArray.of(random(side * side), side, side); var z = x.dup();
        var mean = NDArray.of(random(side), side, 1); var std = NDArray.of(random(side), side, 1);
        var w = NDArray.of(random(side)); var b = NDArray.of(random(side))) {
      table("(x - mean) / std * w + b on 2^24 floats", 1,
          new Case("Expression", n -> expression.applyInto(z, x, mean, std, w, b)),
          new Case("four calls", n -> x.sub(mean, z).divi(std).muli(w).addi(b)));
    }
  }

  private static void batched() {
    List<NDArray> x = Stream.generate(() -> NDArray.of(random(1000))).limit(1000).collect(toList());
    List<NDArray> y = x.stream().map(NDArray::dup).collect(toList());
    table("1000 arrays of 1000 floats", 1, new Case("applyBatch", n -> Op.ADD.applyBatch(x, y, x)),
        new Case("a call for each", n -> {
          for (int i = 0; i < x.size(); i++) x.get(i).addi(y.get(i));
        }));
    Stream.concat(x.stream(), y.stream()).forEach(NDArray::close);
  }

  // The step's numbers change at each call, as they do in training.
  private static void adamW() {
    Term p = Term.input(0);
    Term g = Term.input(3);
    Term m = Term.input(1).mul(0.9).add(g.mul(0.1));
    Term v = Term.input(2).mul(0.999).add(g.mul(g).mul(0.001));
    Term change = m.mul(Term.input(5)).div(v.sqrt().mul(Term.input(6)).add(1e-8));
    Expression step = Expression.of(p.mul(Term.input(4)).sub(change), m, v);
    Dyad.setThreads(1);
    for (int length = 1000; length <= 10_000_000; length *= 10) {
      float[][] heap = {random(length), random(length), random(length), random(length)};
      try (var ps = NDArray.of(heap[0]); var ms = NDArray.of(heap[1]); var vs = NDArray.of(heap[2]);
          var gs = NDArray.of(heap[3])) {
        List<NDArray> outputs = List.of(ps, ms, vs);
        IntConsumer loop = n -> {
          while (n-- > 0) adamW(heap[0], heap[1], heap[2], heap[3], 0.999f, 1e-3f + n * 1e-9f, 1.5f);
        };
        IntConsumer fused = n -> {
          while (n-- > 0) step.applyInto(outputs, ps, ms, vs, gs, 0.999, 1e-3 + n * 1e-9, 1.5);
        };
        List<float[]> heapOutputs = List.of(heap[0], heap[1], heap[2]);
        IntConsumer onHeap = n -> {
          while (n-- > 0)
            step.applyInto(heapOutputs, heap[0], heap[1], heap[2], heap[3], 0.999, 1e-3 + n * 1e-9, 1.5);
        };
        table("AdamW on " + length + " floats, threads: 1", 10_000_000 / length, new Case("Java loop", loop),
            new Case("Expression", fused), new Case("Expression, on float[]", onHeap));
      }
    }
    Dyad.setThreads(0);
  }

  private static void adamW(
      float[] p, float[] m, float[] v, float[] g, float decay, float stepSize, float correction) {
    for (int i = 0; i < p.length; i++) {
      m[i] = m[i] * 0.9f + g[i] * 0.1f;
      v[i] = v[i] * 0.999f + g[i] * g[i] * 0.001f;
      p[i] = p[i] * decay - m[i] * stepSize / ((float) Math.sqrt(v[i]) * correction + 1e-8f);
    }
  }

  private static void table(String title, int calls, Case... cases) {
    var nanoseconds = new double[cases.length][ROUNDS];
    var garbage = new long[cases.length];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int i = 0; i < cases.length; i++) {
        long allocated = allocatedBytes();
        long start = System.nanoTime();
        cases[i].repeat.accept(calls);
        nanoseconds[i][Math.max(round, 0)] = (double) (System.nanoTime() - start) / calls;
        garbage[i] = (allocatedBytes() - allocated) / calls;
      }
    }
    System.out.printf("%n%-44s %14s %14s %9s %8s%n", title, "median, ns", "least, ns", "to first", "garbage");
    for (double[] times : nanoseconds) Arrays.sort(times);
    for (int i = 0; i < cases.length; i++) {
      double median = nanoseconds[i][ROUNDS / 2];
      System.out.printf("  %-42s %,14.0f %,14.0f %8.2fx %6d B%n", cases[i].name, median, nanoseconds[i][0],
          median / nanoseconds[0][ROUNDS / 2], garbage[i]);
    }
  }

  @SuppressWarnings("deprecation") // Its replacement needs Java 14.
  private static long allocatedBytes() {
    return THREADS.getThreadAllocatedBytes(Thread.currentThread().getId());
  }

  private static void add(float[] x, float[] y, float[] z) {
    for (int i = 0; i < z.length; i++) z[i] = x[i] + y[i];
  }

  private static void pow(float[] x, float[] y, float[] z) {
    for (int i = 0; i < z.length; i++) z[i] = (float) Math.pow(x[i], y[i]);
  }

  private static float[] random(int length) {
    var values = new float[length];
    for (int i = 0; i < length; i++) values[i] = 0.5f + 2 * RANDOM.nextFloat();
    return values;
  }

  private static FloatBuffer direct(float[] values) {
    var bytes = ByteBuffer.allocateDirect(Float.BYTES * values.length).order(ByteOrder.nativeOrder());
    return bytes.asFloatBuffer().put(values).rewind();
  }
}
