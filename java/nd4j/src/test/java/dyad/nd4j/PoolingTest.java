package dyad.nd4j;

import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import dyad.nd4j.Twice.Taken;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Compares pooling with stock, bit for bit, on random shapes, layouts, arguments and special values. */
class PoolingTest {
  @ParameterizedTest
  @ValueSource(strings = {"maxpool2d", "avgpool2d", "maxpool2d_bp", "avgpool2d_bp"})
  void agreesWithStock(String name) {
    var random = new Random(Long.getLong("seed", 0));
    for (DataType type : Types.WIDE_FLOATS) {
      for (int round = 0; round < 40; round++) {
        int high = 1 + random.nextInt(4);
        int wide = 1 + random.nextInt(3);
        long[] arguments = {high, wide, 1 + random.nextInt(3), 1 + random.nextInt(3), random.nextInt(high),
            random.nextInt(wide), 1 + random.nextInt(2), 1 + random.nextInt(2), random.nextInt(2),
            random.nextInt(2), random.nextInt(2)};
        long[] shape = {
            1 + random.nextInt(2), 7 + random.nextInt(3), 7 + random.nextInt(3), 7 + random.nextInt(3)};
        check(name, Taken.YES, type, shape, arguments, random.nextLong());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"maxpool2d", "avgpool2d"})
  void aWindowOfOnlyPaddingAndAHugeKernelAreLeft(String name) {
    check(name, Taken.NO, FLOAT, new long[] {1, 1, 3, 3}, new long[] {1, 1, 1, 1, 1, 0, 1, 1, 0, 0, 0}, 0);
    check(name, Taken.NO, FLOAT, new long[] {1, 1, 9, 9}, new long[] {8, 8, 1, 1, 0, 0, 1, 1, 0, 0, 0}, 0);
  }

  private static void check(
      String name, Taken taken, DataType type, long[] shape, long[] arguments, long seed) {
    var forward = new DynamicCustomOp("maxpool2d", new INDArray[] {Nd4j.create(type, shape)}, null);
    forward.addIArgument(arguments);
    long[] pooled = Twice.STOCK.calculateOutputShape(forward).get(0).getShape();
    Twice.check(
        name + " of " + type + Arrays.deepToString(new long[][] {shape, arguments}) + seed, taken, arrays -> {
          var layouts = new Random(seed);
          if (layouts.nextBoolean()) arrays.keepSumsExact(type, Double.NEGATIVE_INFINITY, -0.0);
          INDArray image = MovementTest.laidOut(arrays, type, shape, layouts);
          INDArray small = MovementTest.laidOut(arrays, type, pooled, layouts);
          var op = name.endsWith("_bp")
              ? new DynamicCustomOp(name, new INDArray[] {image, small},
                    new INDArray[] {MovementTest.laidOut(arrays, type, shape, layouts)})
              : new DynamicCustomOp(name, new INDArray[] {image}, new INDArray[] {small});
          op.addIArgument(arguments);
          return op;
        });
  }
}
