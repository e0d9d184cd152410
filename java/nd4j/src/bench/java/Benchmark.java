import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.locks.LockSupport;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.same.Min;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Times ND4J's calls with Dyad off and on, in JVMs that take turns. Its argument is this file. */
public class Benchmark {
  static final int TURNS = 2;
  static final double TRAINING_SECONDS = 8;
  static final long[][] SIZES = {{8, 8}, {256, 256}, {2048, 1024}};

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length == 0) {
      for (long[] size : SIZES) timeCalls(size[0], size[1]);
      timeTraining();
      return;
    }
    Map<String, Double> stock = new LinkedHashMap<>();
    Map<String, Double> dyad = new LinkedHashMap<>();
    for (int turn = 0; turn < TURNS; turn++) {
      runChild(args[0], "off", stock);
      runChild(args[0], "on", dyad);
    }
    System.out.printf("%-40s %12s %12s %6s%n", "", "ND4J, us", "Dyad, us", "ratio");
    stock.forEach((row, time)
                      -> System.out.printf(
                          "%-40s %12.2f %12.2f %6.1f%n", row, time, dyad.get(row), time / dyad.get(row)));
  }

  static void runChild(String source, String mode, Map<String, Double> best)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process child = new ProcessBuilder(
        java, "-Xmx2g", "-Ddyad.nd4j=" + mode, "-cp", System.getProperty("java.class.path"), source)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
    try (var lines = new Scanner(child.getInputStream())) {
      while (lines.hasNextLine()) {
        String[] fields = lines.nextLine().split("\t");
        if (fields.length == 2) best.merge(fields[0], Double.parseDouble(fields[1]), Math::min);
      }
    }
    if (child.waitFor() != 0) throw new IllegalStateException("the run with Dyad " + mode + " failed");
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
  }

  static void timeTraining() {
    train("dense network, a step", random(128, 512), random(128, 16),
        new DenseLayer.Builder().nIn(512).nOut(256).activation(Activation.RELU).build(),
        new OutputLayer.Builder(LossFunction.MSE).nIn(256).nOut(16).activation(Activation.IDENTITY).build());
    train("LSTM, a step", random(32, 16, 30), random(32, 4, 30),
        new LSTM.Builder().nIn(16).nOut(64).activation(Activation.TANH).build(),
        new RnnOutputLayer.Builder(LossFunction.MSE).nIn(64).nOut(4).activation(Activation.IDENTITY).build());
  }

  static void train(String name, INDArray features, INDArray labels, Layer... layers) {
    var network = new MultiLayerNetwork(
        new NeuralNetConfiguration.Builder().seed(1).updater(new Adam()).list(layers).build());
    network.init();
    // The JIT needs seconds for DL4J's code. After that a step's time still swings fivefold from one second
    // to the next, as Linux moves the spinning threads of OpenMP and OpenBLAS, so this takes a long mean.
    Runnable step = () -> network.fit(features, labels);
    callsIn(TRAINING_SECONDS, step);
    long start = System.nanoTime();
    long steps = callsIn(TRAINING_SECONDS, step);
    System.out.println(name + "\t" + (System.nanoTime() - start) / 1e3 / steps);
  }

  static INDArray random(long... shape) { return Nd4j.rand(FLOAT, shape).addi(0.5); }

  /** Prints the median of seven rounds. The pause lets ND4J free what the row before left it. */
  static void time(String name, Runnable work) {
    System.gc();
    LockSupport.parkNanos(100_000_000);
    long calls = Math.max(1, callsIn(0.3, work) / 8);
    var microseconds = new double[7];
    for (int round = 0; round < microseconds.length; round++) {
      long start = System.nanoTime();
      for (long i = 0; i < calls; i++) work.run();
      microseconds[round] = (System.nanoTime() - start) / 1e3 / calls;
    }
    Arrays.sort(microseconds);
    System.out.println(name + "\t" + microseconds[microseconds.length / 2]);
  }

  static long callsIn(double seconds, Runnable work) {
    long calls = 0;
    for (long start = System.nanoTime(); System.nanoTime() - start < seconds * 1e9; calls++) work.run();
    return calls;
  }
}
