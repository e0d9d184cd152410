// java -cp dyad.jar Tour.java
import dyad.DataType;
import dyad.Expression;
import dyad.NDArray;
import dyad.NativeOps;
import dyad.Op;
import dyad.Term;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

public class Tour {
  public static void main(String[] args) throws IOException {
    ops();
    errors();
    views();
    files();
    reductions();
    fused();
    fusedReductions();
    batched();
    buffers();
    lifetime();
    ownMemory();
  }

  static void ops() {
    try (var a = NDArray.of(new int[] {1, 2, 3, 4, 5, 6}, 2, 3); var row = NDArray.of(new int[] {10, 20, 30});
        var halves = a.mul(0.5); var z = NDArray.zeros(DataType.FLOAT16, 2, 3)) {
      System.out.println(halves.dataType()); // prints: FLOAT64
      System.out.println(a.div(4, z)); // prints: [[0.25, 0.5, 0.75], [1, 1.25, 1.5]]
      System.out.println(Op.AXPY.apply(a, row, z, 2)); // prints: [[12, 24, 36], [18, 30, 42]]
      System.out.println(a.addi(row)); // prints: [[11, 22, 33], [14, 25, 36]]
    }
  }

  static void errors() {
    try (var counts = NDArray.of(new int[] {1, 2, 3}); var halves = counts.mul(0.5)) {
      try {
        counts.muli(0.5);
      } catch (IllegalArgumentException lostFractions) {
        System.out.println(counts); // prints: [1, 2, 3]
      }
      System.out.println(counts.assign(halves)); // prints: [0, 1, 1]
    }
  }

  static void views() {
    try (var a = NDArray.of(new double[] {1, 2, 3, 4, 5, 6}, 2, 3); var column = a.select(1, 0);
        var mirrored = a.slice(1, 2, -1, -1)) {
      column.muli(100);
      System.out.println(mirrored); // prints: [[3, 2, 100], [6, 5, 400]]
    }
  }

  static void files() throws IOException {
    Path file = Files.createTempFile("weights", ".npy");
    try (var weights = NDArray.of(new float[] {0.5f, 2})) {
      weights.saveNpy(file);
    }
    try (var loaded = NDArray.loadNpy(file)) {
      System.out.println(loaded); // prints: [0.5, 2]
    }
    Files.delete(file);
  }

  static void reductions() {
    try (var a = NDArray.of(new float[] {1, 2, 6, 3, 7, 8}, 2, 3); var totals = a.sum(0);
        var means = a.mean(true, 1); var best = a.argMax(1); var greatest = a.max()) {
      System.out.println(totals); // prints: [4, 9, 14]
      System.out.println(means); // prints: [[3], [6]]
      System.out.println(best); // prints: [2, 2]
      System.out.println(greatest.getDouble()); // prints: 8.0
    }
  }

  static void fused() {
    Term x = Term.input(0);
    Term mean = Term.input(1);
    Term deviation = Term.input(2);
    Expression normalize = Expression.of(x.sub(mean).div(deviation).max(0));

    try (var data = NDArray.of(new float[] {1, 10, 5, 30}, 2, 2); var means = NDArray.of(new float[] {3, 20});
        var deviations = NDArray.of(new float[] {2, 5})) {
      normalize.applyInto(data, data, means, deviations);
      System.out.println(data); // prints: [[0, 0], [1, 2]]
    }

    float[] samples = {1, 10, 5, 30};
    normalize.applyInto(samples, samples, 5, 2.5);
    System.out.println(Arrays.toString(samples)); // prints: [0.0, 2.0, 0.0, 10.0]
  }

  static void fusedReductions() {
    Term x = Term.input(0);
    Term exp = x.sub(x.max(true, -1)).exp();
    Expression softmax = Expression.of(exp.div(exp.sum(true, -1)));
    Expression distance = Expression.of(x.sub(Term.input(1)).square().sum().sqrt());

    try (var scores = NDArray.of(new float[] {5, 5, 0, -200}, 2, 2);
        var five = distance.apply(new float[] {1, 2}, new float[] {4, 6})) {
      System.out.println(softmax.applyInto(scores, scores)); // prints: [[0.5, 0.5], [1, 0]]
      System.out.println(five); // prints: 5
    }
  }

  static void batched() {
    try (var weights = NDArray.of(new float[] {1, 2, 3}); var bias = NDArray.of(new float[] {8})) {
      List<NDArray> parameters = List.of(weights, bias);
      Op.MULTIPLY.applyBatch(parameters, 0.5, parameters);
      System.out.println(parameters); // prints: [[0.5, 1, 1.5], [4]]
    }
  }

  static void buffers() {
    ByteBuffer halves = ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder());
    halves.putShort(0, (short) 0x3c00).putShort(2, (short) 0x4000);
    try (var a = NDArray.wrap(halves, DataType.FLOAT16, 2)) {
      System.out.println(a.muli(3)); // prints: [3, 6]
    }
    System.out.println(Integer.toHexString(halves.getShort(0))); // prints: 4200
  }

  static void lifetime() {
    NDArray whole = NDArray.of(new int[] {1, 2, 3});
    try (NDArray tail = whole.slice(0, 1, 3)) {
      whole.close();
      System.out.println(tail); // prints: [2, 3]
    }
  }

  static void ownMemory() {
    float[] x = {1, 2, 3};
    float[] z = new float[3];
    long[] forwards = NativeOps.shapeInfo(DataType.FLOAT32, 3);
    long[] backwards = NativeOps.shapeInfo(DataType.FLOAT32, new long[] {3}, new long[] {-1});
    NativeOps.execPairwiseTransform(Op.POW, x, 0, forwards, x, 2, backwards, z, 0, forwards, null);
    System.out.println(Arrays.toString(z)); // prints: [1.0, 4.0, 3.0]
  }
}
