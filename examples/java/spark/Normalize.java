import dyad.DataType;
import dyad.Dyad;
import dyad.Expression;
import dyad.NDArray;
import dyad.Term;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Fits and normalises an array column in Spark's executors, and checks both against the driver's own calls.
 */
public final class Normalize {
  private static final int ROWS = 20_000;
  private static final int WIDTH = 128;
  private static final int PARTITIONS = 8;
  private static final int ROWS_PER_CALL = 1024;

  private interface Normalizer extends UnaryOperator<NDArray>, Serializable {}

  /** A row of the table. */
  public static final class Sample implements Serializable {
    private static final long serialVersionUID = 1;

    private long id;
    private float[] features;

    public long getId() { return id; }
    public void setId(long id) { this.id = id; }
    public float[] getFeatures() { return features; }
    public void setFeatures(float[] features) { this.features = features; }
  }

  public static void main(String[] args) {
    try (SparkSession spark = SparkSession.builder().appName("Dyad").getOrCreate()) {
      CollectionAccumulator<Long> processes = spark.sparkContext().collectionAccumulator();
      Encoder<Sample> encoder = Encoders.bean(Sample.class);
      Dataset<Sample> table =
          spark.range(0, ROWS, 1, PARTITIONS).map((MapFunction<Long, Sample>) Normalize::sample, encoder);
      NDArray[] fitted = fit(table);
      // Spark serialises these three with the task.
      Expression formula =
          Expression.of(Term.input(0).sub(Term.input(1)).div(Term.input(2)).pow(2).add(1).pow(-0.75));
      NDArray mean = fitted[0];
      NDArray deviation = fitted[1];
      Normalizer normalizer = x -> formula.applyInto(x, x, mean, deviation);
      MapPartitionsFunction<Sample, Sample> task = rows -> {
        processes.add(ProcessHandle.current().pid());
        return normalizePartition(normalizer, rows);
      };
      List<Sample> distributed = table.mapPartitions(task, encoder).collectAsList();

      List<Sample> local = LongStream.range(0, ROWS).mapToObj(Normalize::sample).collect(Collectors.toList());
      checkFit(mean, deviation, local);
      check(distributed, normalize(normalizer, local));
      long executors =
          processes.value().stream().filter(pid -> pid != ProcessHandle.current().pid()).distinct().count();
      System.out.printf("%d rows of %d floats, from %d executor JVMs, equal the single-process result%n",
          distributed.size(), WIDTH, executors);
    }
  }

  /** Returns each column's mean and standard deviation. The executors find them for each block of rows. */
  private static NDArray[] fit(Dataset<Sample> table) {
    Term x = Term.input(0).castTo(DataType.FLOAT64);
    Expression moments = Expression.of(x.mean(0), x.var(false, 0));
    FlatMapFunction<Iterator<Sample>, double[][]> task = rows
        -> blocks(rows)
               .map(block -> {
                 try (NDArray values = matrixOf(block); var means = NDArray.zeros(DataType.FLOAT64, WIDTH);
                     var variances = means.dup()) {
                   moments.applyInto(List.of(means, variances), values);
                   return new double[][] {{block.size()}, means.toDoubleArray(), variances.toDoubleArray()};
                 }
               })
               .iterator();
    List<double[][]> parts = table.javaRDD().mapPartitions(task).collect();

    // The whole's variance is the mean of the blocks' variances, plus the variance of their means.
    Term weight = Term.input(0).div(Term.input(0).sum());
    Term mean = Term.input(1).mul(weight).sum(0);
    Term variance = Term.input(1).sub(mean).square().add(Term.input(2)).mul(weight).sum(0);
    Expression combine =
        Expression.of(mean.castTo(DataType.FLOAT32), variance.sqrt().castTo(DataType.FLOAT32));
    try (NDArray counts = stack(parts, 0); NDArray means = stack(parts, 1);
        NDArray variances = stack(parts, 2)) {
      return combine.applyAll(counts, means, variances).toArray(new NDArray[0]);
    }
  }

  private static NDArray stack(List<double[][]> parts, int which) {
    double[] values = parts.stream().flatMapToDouble(part -> Arrays.stream(part[which])).toArray();
    return NDArray.of(values, parts.size(), values.length / parts.size());
  }

  private static Iterator<Sample> normalizePartition(Normalizer normalizer, Iterator<Sample> rows) {
    return blocks(rows).flatMap(block -> normalize(normalizer, block).stream()).iterator();
  }

  // A block of rows at a time, so that memory does not grow with the partition.
  private static Stream<List<Sample>> blocks(Iterator<Sample> rows) {
    Dyad.setThreads(1); // Spark already runs a task on each core
    return Stream.generate(() -> nextBlock(rows)).takeWhile(block -> !block.isEmpty());
  }

  private static List<Sample> nextBlock(Iterator<Sample> rows) {
    var block = new ArrayList<Sample>();
    while (block.size() < ROWS_PER_CALL && rows.hasNext()) block.add(rows.next());
    return block;
  }

  private static NDArray matrixOf(List<Sample> rows) {
    var values = new float[rows.size() * WIDTH];
    for (int i = 0; i < rows.size(); i++) System.arraycopy(rows.get(i).features, 0, values, i * WIDTH, WIDTH);
    return NDArray.of(values, rows.size(), WIDTH);
  }

  private static List<Sample> normalize(Normalizer normalizer, List<Sample> rows) {
    try (NDArray x = matrixOf(rows)) {
      float[] values = normalizer.apply(x).toFloatArray();
      for (int i = 0; i < rows.size(); i++)
        System.arraycopy(values, i * WIDTH, rows.get(i).features, 0, WIDTH);
    }
    return rows;
  }

  private static void checkFit(NDArray mean, NDArray deviation, List<Sample> rows) {
    Term column = Term.input(0);
    Expression agrees = Expression.of(
        column.mean(0).isClose(Term.input(1)).all(), column.std(false, 0).isClose(Term.input(2)).all());
    try (NDArray x = matrixOf(rows)) {
      List<NDArray> answers = agrees.applyAll(x, mean, deviation);
      if (answers.stream().anyMatch(answer -> answer.getLong() == 0))
        throw new AssertionError("the fit differs");
    }
  }

  private static void check(List<Sample> distributed, List<Sample> local) {
    if (distributed.size() != local.size()) throw new AssertionError(distributed.size() + " rows came back");
    for (int i = 0; i < local.size(); i++) {
      if (!Arrays.equals(distributed.get(i).features, local.get(i).features)) {
        throw new AssertionError("row " + i + " differs");
      }
    }
  }

  private static Sample sample(long id) {
    var sample = new Sample();
    sample.id = id;
    sample.features = randomRow(id);
    return sample;
  }

  private static float[] randomRow(long seed) {
    var random = new Random(seed);
    var row = new float[WIDTH];
    for (int i = 0; i < WIDTH; i++) row[i] = random.nextFloat();
    return row;
  }
}
