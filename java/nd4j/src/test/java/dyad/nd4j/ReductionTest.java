package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.nd4j.linalg.api.buffer.DataType.*;

import dyad.nd4j.Twice.Taken;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.indexaccum.custom.ArgMax;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Mean;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Norm2;
import org.nd4j.linalg.api.ops.impl.reduce.same.Max;
import org.nd4j.linalg.api.ops.impl.reduce.same.Sum;
import org.nd4j.linalg.api.ops.impl.reduce3.BaseReduce3Op;
import org.nd4j.linalg.api.ops.impl.reduce3.Dot;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.factory.Nd4j;

/** Compares every reduction with stock, on random shapes, layouts and axes, with ties and special values. */
class ReductionTest {
  @TestFactory
  Stream<DynamicTest> everyRowAgreesWithStock() {
    return Table.keys()
        .stream()
        .filter(key -> Subject.nameOf(key).matches(".*reduction.*|arg.*|reduce_.*(?<!_bp)"))
        .sorted(Comparator.comparing(Object::toString))
        .flatMap(
            key -> Table.rowsOf(key).stream().map(row -> dynamicTest(Subject.nameOf(key) + row.types, () -> {
              Sample.forEach(row.types, 1, 8 + 100 / row.types.size(), sample -> check(key, sample));
            })));
  }

  private static void check(Object key, Sample sample) {
    String name = Subject.nameOf(key);
    boolean isExtreme = name.matches("(?i).*(max|min).*");
    boolean isSpread = name.matches("(?i).*(var|dev).*");
    boolean mayMeetNan = sample.hasSpecialValues && (isExtreme || isSpread);
    boolean isCustom = key instanceof String;
    boolean takesY = !isCustom && BaseReduce3Op.class.isAssignableFrom((Class<?>) key);
    int rank = sample.shape.length;
    // On other layouts of these calls, stock writes past its arrays.
    boolean needsCOrder = rank > 2
        && (isCustom ? sample.keepsAxes
                     : takesY && sample.axes.length > 1 && (sample.axes.length < rank || sample.keepsAxes));
    // Stock may give a custom op a z in Fortran order.
    boolean mayBeLeft = mayMeetNan || (isCustom && rank > 2 && !needsCOrder && sample.chooses(0));
    Tolerance tolerance = isSpread  ? Tolerance.LAST_BITS_OF_SIXTEEN
        : name.startsWith("Cosine") ? Tolerance.LAST_BITS_OF_ONE
                                    : Tolerance.LAST_BITS;
    Twice.check(name + sample, mayBeLeft ? Taken.EITHER : Taken.YES, tolerance, arrays -> {
      var make = sample.new Maker(arrays);
      Supplier<INDArray> operand =
          () -> needsCOrder ? arrays.random(sample.type, sample.shape) : make.of(sample.shape);
      INDArray x = operand.get();
      INDArray z = sample.chooses(0)
          ? null
          : arrays.random(name.startsWith("arg") ? INT64 : sample.type, sample.reducedShape());
      boolean listsNone = sample.axes.length == rank && sample.chooses(1) && !(isCustom && sample.keepsAxes);
      int[] axes = listsNone ? new int[0] : sample.axes;
      if (isCustom) {
        DynamicCustomOp op = Sample.op(name, new INDArray[] {x}, z);
        op.addIArgument(axes);
        op.addBArgument(sample.keepsAxes, sample.chooses(2));
        return op;
      }
      BaseReduceOp op = legacy(key, x, z, axes);
      op.setKeepDims(sample.keepsAxes);
      if (op instanceof Variance) ((Variance) op).setBiasCorrected(sample.chooses(2));
      if (takesY) {
        boolean isVector = axes.length == 1 && sample.chooses(2);
        op.setY(isVector ? make.of(x.size(axes[0])) : operand.get());
      }
      return op;
    });
  }

  @TestFactory
  Stream<DynamicTest> allPairsAgreeWithStock() {
    return Table.keys()
        .stream()
        .filter(key -> key instanceof Class && BaseReduce3Op.class.isAssignableFrom((Class<?>) key))
        .map(
            key -> dynamicTest(Subject.nameOf(key), () -> Sample.forEach(Types.WIDE_FLOATS, 3, 20, sample -> {
              Twice.check(Subject.nameOf(key) + sample, Taken.YES, Tolerance.LAST_BITS_OF_ONE, arrays -> {
                var make = sample.new Maker(arrays);
                long[] sizes = sample.shape;
                int along = sample.chooses(0) ? 1 : 0;
                Function<Long, INDArray> vectors =
                    count -> along == 1 ? make.of(count, sizes[2] + 1) : make.of(sizes[2] + 1, count);
                BaseReduceOp op = legacy(key, vectors.apply(sizes[0]),
                    sample.chooses(1) ? null : arrays.random(sample.type, sizes[0], sizes[1]), along);
                op.setY(vectors.apply(sizes[1]));
                op.setComplex(true);
                return op;
              });
            })));
  }

  private static BaseReduceOp legacy(Object key, INDArray x, INDArray z, int... axes) {
    try {
      var op = (BaseReduceOp) ((Class<?>) key).getConstructor().newInstance();
      op.setX(x);
      op.setZ(z);
      op.setDimensions(axes);
      return op;
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  /** Stock takes a long array in blocks. */
  @Test
  void theFirstOfEqualElementsWinsInALongArray() {
    for (int[] axes : new int[][] {{}, {0}, {1}}) {
      Twice.check("argmax over " + Arrays.toString(axes), Taken.YES, arrays -> {
        arrays.keepSumsExact(FLOAT);
        return new ArgMax(new INDArray[] {arrays.random(FLOAT, 300, 400)}, null, false, axes);
      });
    }
  }

  @Test
  void aFloat32ResultIsTheNearestToTheTruth() {
    Nd4j.getRandom().setSeed(1);
    INDArray table = Nd4j.randn(FLOAT, 20_000, 3).addi(100);
    List<UnaryOperator<INDArray>> calls =
        List.of(x -> x.sum(0), x -> x.mean(0), x -> x.var(0), x -> x.norm2(0));
    for (int column = 0; column < 3; column++) {
      double[] values = table.getColumn(column).toDoubleVector();
      double sum = exactSum(DoubleStream.of(values));
      double mean = sum / values.length;
      double[] truth = {sum, mean,
          exactSum(DoubleStream.of(values).map(v -> (v - mean) * (v - mean))) / (values.length - 1),
          Math.sqrt(exactSum(DoubleStream.of(values).map(v -> v * v)))};
      for (int i = 0; i < truth.length; i++)
        assertEquals((float) truth[i], calls.get(i).apply(table).getFloat(column));
    }
  }

  private static double exactSum(DoubleStream values) {
    return values.mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add).doubleValue();
  }

  @Test
  void theMaximumOfTheLeastIntegersIsStocks() {
    for (var type : Types.INTEGERS) {
      long least = type.isSigned() ? 1L << 8 * type.width() - 1 : 0;
      Twice.check("max of " + type, type.isSigned() ? Taken.YES : Taken.NO,
          arrays -> new Max(arrays.of(type, i -> least, 2, 3), 1));
    }
  }

  @Test
  void aNanInAnExtremeIsLeftToStock() {
    long before = Twice.left(Reason.VALUES);
    Twice.check("max", Taken.NO, arrays -> new Max(Nd4j.createFromArray(1, Float.NaN, 3)));
    Twice.check("argmax", Taken.NO,
        arrays
        -> new ArgMax(new INDArray[] {Nd4j.createFromArray(1, Float.NaN, 3)}, null, false, new int[0]));
    assertTrue(Twice.left(Reason.VALUES) >= before + 2);
  }

  @Test
  void otherCallsAreLeftToStock() {
    leaves("nothing", arrays -> new Sum(Nd4j.create(FLOAT, 0, 3), 0));
    leaves("one element each", arrays -> new Variance(arrays.random(FLOAT, 2, 1, 3), 1));
    leaves("integers to floats", arrays -> new Mean(arrays.random(INT32, 2, 3), 1));
    leaves("float16", arrays -> new Norm2(arrays.random(FLOAT16, 2, 3), 1));
    leaves("a short z", arrays -> legacy(Sum.class, arrays.random(FLOAT, 2, 3), arrays.random(FLOAT, 2), 0));
    leaves("a z of another type",
        arrays -> legacy(Sum.class, arrays.random(FLOAT, 2, 3), arrays.random(DOUBLE, 3), 0));
    leaves("a z within x", arrays -> {
      INDArray x = arrays.random(FLOAT, 2, 3);
      return legacy(Sum.class, x, x.getRow(0), 0);
    });
    leaves("a z with gaps",
        arrays
        -> legacy(Variance.class, arrays.random(FLOAT, 2, 3), arrays.random(FLOAT, 3, 2).getColumn(0), 0));
    leaves("two orders",
        arrays
        -> new Dot(arrays.random(FLOAT, 4, 3, 2), arrays.random(FLOAT, 4, 2, 3).permute(0, 2, 1), 1, 2));
    leaves("no axes to keep",
        arrays -> new ArgMax(new INDArray[] {arrays.random(FLOAT, 5)}, null, true, new int[0]));
    leaves("two shapes", arrays -> new Dot(arrays.random(FLOAT, 2, 3), arrays.random(FLOAT, 3, 2)));
    leaves("an axis that is missing",
        arrays -> new ArgMax(new INDArray[] {arrays.random(FLOAT, 2, 3)}, null, false, new int[] {2}));
  }

  private static void leaves(String what, Function<Twice.Arrays, Object> build) {
    Twice.check(what, Taken.NO, build);
  }
}
