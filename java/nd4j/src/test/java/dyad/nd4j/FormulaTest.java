package dyad.nd4j;

import static dyad.nd4j.Types.WIDE_FLOATS;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;

import dyad.nd4j.Twice.Taken;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/** Compares the formulas that have reductions among their steps with stock, as ReductionTest does. */
class FormulaTest {
  private static final int CALLS_OF_EACH_TYPE = 50;

  @ParameterizedTest
  @ValueSource(strings = {"softmax", "log_softmax", "softmax_bp", "log_softmax_bp"})
  void softmax(String name) {
    Sample.forEach(WIDE_FLOATS, 1, CALLS_OF_EACH_TYPE, sample -> {
      // Stock writes outside a vector that has gaps.
      boolean needsCOrder =
          name.equals("log_softmax") && Arrays.stream(sample.shape).filter(extent -> extent > 1).count() == 1;
      Twice.check(name + sample, Taken.YES, Tolerance.LAST_BITS_OF_SIXTEEN, arrays -> {
        var make = sample.new Maker(arrays);
        Supplier<INDArray> array =
            () -> needsCOrder ? arrays.random(sample.type, sample.shape) : make.of(sample.shape);
        INDArray x = array.get();
        INDArray[] inputs = name.endsWith("_bp") ? new INDArray[] {x, array.get()} : new INDArray[] {x};
        DynamicCustomOp op = Sample.op(name, inputs,
            sample.chooses(0)       ? array.get()
                : sample.chooses(1) ? x
                                    : null);
        op.addIArgument(
            Arrays.stream(sample.axes).filter(axis -> x.size(axis) > 1).findFirst().orElseThrow());
        return op;
      });
    });
  }

  @ParameterizedTest
  @ValueSource(strings = {"standardize", "standardize_bp", "layer_norm", "layer_norm_bp"})
  void layerNorm(String name) {
    Sample.forEach(WIDE_FLOATS, 2, CALLS_OF_EACH_TYPE, sample -> {
      // Dyad leaves a call if all the elements of some row are equal.
      Taken taken = Arrays.stream(sample.shape).anyMatch(extent -> extent > 30) ? Taken.YES : Taken.EITHER;
      Twice.check(name + sample, taken, Tolerance.LAST_BITS_OF_SUMS, arrays -> {
        var make = sample.new Maker(arrays);
        long channels = sample.shape[sample.chooses(0) ? 1 : sample.shape.length - 1];
        int vectors = name.startsWith("standardize") ? 0 : sample.chooses(1) ? 1 : 2;
        var inputs = new ArrayList<>(List.of(make.of(sample.shape)));
        var outputs = new ArrayList<>(List.of(make.of(sample.shape)));
        for (int i = 0; i < vectors; i++) {
          inputs.add(make.of(channels));
          if (name.endsWith("_bp")) outputs.add(make.of(channels));
        }
        if (name.endsWith("_bp")) inputs.add(make.of(sample.shape));
        if (sample.chooses(2) && !name.equals("standardize_bp"))
          outputs.set(0, inputs.get(name.endsWith("_bp") ? inputs.size() - 1 : 0));
        DynamicCustomOp op =
            Sample.op(name, inputs.toArray(new INDArray[0]), outputs.toArray(new INDArray[0]));
        op.addIArgument(sample.axes);
        op.addBArgument(sample.chooses(0));
        return op;
      });
    });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowOfZerosIsTakenAndAnyOtherConstantRowIsLeft(boolean inPlace) {
    for (double value : new double[] {0, 0.1}) {
      Twice.check("a row of " + value, value == 0 ? Taken.YES : Taken.NO, Tolerance.LAST_BITS, arrays -> {
        INDArray x = arrays.of(DOUBLE, i -> Elements.bitsOf(DOUBLE, i < 7 ? value : i), 2, 7);
        DynamicCustomOp op = Sample.op("standardize", new INDArray[] {x}, inPlace ? x : null);
        op.addIArgument(1);
        return op;
      });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"add_bp", "subtract_bp", "reversesubtract_bp", "multiply_bp", "divide_bp",
                   "realdiv_bp", "reversedivide_bp", "squaredsubtract_bp"})
  void
  arithmetic(String name) {
    Sample.forEach(WIDE_FLOATS, 1, CALLS_OF_EACH_TYPE, sample -> {
      var random = new Random(sample.choices);
      long[] x = sample.chooses(0) ? sample.shape : partOf(sample.shape, random);
      long[] y = sample.chooses(1) ? sample.shape : partOf(sample.shape, random);
      boolean xIsScalar = Arrays.stream(x).allMatch(extent -> extent == 1);
      boolean yIsScalar = Arrays.stream(y).allMatch(extent -> extent == 1);
      // Stock drops the axes of such a scalar, and may then leave garbage in an output.
      if ((xIsScalar && x.length > y.length) || (yIsScalar && y.length > x.length)) return;
      boolean isLeft = yIsScalar && name.matches(".*div.*|squared.*");
      Tolerance tolerance = name.contains("div") ? Tolerance.LAST_BITS_OF_SUMS : Tolerance.LAST_BITS;
      Twice.check(name + Arrays.deepToString(new long[][] {x, y}) + sample, isLeft ? Taken.NO : Taken.YES,
          tolerance, arrays -> {
            var make = sample.new Maker(arrays);
            return Sample.op(name, new INDArray[] {make.of(x), make.of(y), make.of(broadcast(x, y))},
                make.of(x), make.of(y));
          });
    });
  }

  private static long[] broadcast(long[] a, long[] b) {
    if (a.length < b.length) return broadcast(b, a);
    long[] both = a.clone();
    for (int i = 1; i <= b.length; i++) both[a.length - i] = Math.max(a[a.length - i], b[b.length - i]);
    return both;
  }

  /** Returns a shape that broadcasts to the whole. */
  private static long[] partOf(long[] whole, Random random) {
    return Arrays.stream(whole)
        .skip(random.nextInt(whole.length + 1))
        .map(extent -> random.nextInt(3) == 0 ? 1 : extent)
        .toArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prelu", "prelu_bp"})
  void parametricRelu(String name) {
    Sample.forEach(WIDE_FLOATS, 2, CALLS_OF_EACH_TYPE, sample -> {
      long[] shape = sample.shape;
      int[] shared = IntStream.range(1, shape.length).filter(sample::chooses).toArray();
      long[] slopes = IntStream.range(1, shape.length)
                          .mapToLong(axis -> sample.chooses(axis) ? 1 : shape[axis])
                          .toArray();
      long each = shape[0] * IntStream.of(shared).mapToLong(axis -> shape[axis]).reduce(1, (a, b) -> a * b);
      Taken taken = name.equals("prelu") || each <= 64 ? Taken.YES : Taken.NO;
      Twice.check(name + sample, taken, Tolerance.LAST_BITS, arrays -> {
        var make = sample.new Maker(arrays);
        DynamicCustomOp op = name.equals("prelu")
            ? Sample.op(name, new INDArray[] {make.of(shape), make.of(slopes)}, make.of(shape))
            : Sample.op(name, new INDArray[] {make.of(shape), make.of(slopes), make.of(shape)},
                  make.of(shape), make.of(slopes));
        op.addIArgument(shared);
        return op;
      });
    });
  }

  @Test
  void biasAdd() {
    Sample.forEach(WIDE_FLOATS, 2, CALLS_OF_EACH_TYPE, sample -> {
      Twice.check("biasadd_bp" + sample, Taken.YES, Tolerance.LAST_BITS, arrays -> {
        var make = sample.new Maker(arrays);
        long[] shape = sample.shape;
        long channels = shape[sample.chooses(0) ? 1 : shape.length - 1];
        DynamicCustomOp op =
            Sample.op("biasadd_bp", new INDArray[] {make.of(shape), make.of(channels), make.of(shape)},
                make.of(shape), make.of(channels));
        op.addBArgument(sample.chooses(0));
        return op;
      });
    });
  }

  @ParameterizedTest
  @ValueSource(strings = {"reduce_sum_bp", "reduce_mean_bp"})
  void sum(String name) {
    Sample.forEach(WIDE_FLOATS, 1, CALLS_OF_EACH_TYPE, sample -> {
      Twice.check(name + sample, Taken.YES, Tolerance.LAST_BITS, arrays -> {
        var make = sample.new Maker(arrays);
        DynamicCustomOp op = Sample.op(name,
            new INDArray[] {make.of(sample.shape), make.of(sample.reducedShape())}, make.of(sample.shape));
        op.addIArgument(sample.axes);
        op.addBArgument(sample.keepsAxes);
        return op;
      });
    });
  }
}
