package dyad.nd4j;

import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/** A random shape, with some axes to reduce, for one call of an op. */
final class Sample {
  private static final double[] SPECIAL = {
      Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0};

  final DataType type;
  final long[] shape;
  /** These rise, and some count from the last. They have at least two elements to reduce. */
  final int[] axes;
  final boolean keepsAxes;
  final boolean hasSpecialValues;
  /** Each bit is a choice for the test to make. */
  final int choices;

  private Sample(DataType type, int leastRank, Random random) {
    this.type = type;
    shape = random.longs(leastRank + random.nextInt(5 - leastRank), 1, 5).toArray();
    int main = random.nextInt(shape.length);
    shape[main] += random.nextInt(4) == 0 ? 30 : 1;
    axes = IntStream.range(0, shape.length)
               .filter(axis -> axis == main || random.nextInt(3) == 0)
               .map(axis -> random.nextInt(4) == 0 ? axis - shape.length : axis)
               .toArray();
    keepsAxes = random.nextBoolean();
    hasSpecialValues = type.isFPType() && random.nextInt(3) == 0;
    choices = random.nextInt();
  }

  static void forEach(Iterable<DataType> types, int leastRank, int count, Consumer<Sample> check) {
    var random = new Random(Long.getLong("seed", 0));
    for (DataType type : types) {
      for (int i = 0; i < count; i++) check.accept(new Sample(type, leastRank, random));
    }
  }

  static DynamicCustomOp op(String name, INDArray[] inputs, INDArray... outputs) {
    return new DynamicCustomOp(name, inputs, outputs.length == 0 || outputs[0] == null ? null : outputs);
  }

  boolean chooses(int bit) { return (choices >> bit & 1) != 0; }

  boolean reduces(int axis) {
    return IntStream.of(axes).anyMatch(given -> Math.floorMod(given, shape.length) == axis);
  }

  long[] reducedShape() {
    return IntStream.range(0, shape.length)
        .filter(axis -> keepsAxes || !reduces(axis))
        .mapToLong(axis -> reduces(axis) ? 1 : shape[axis])
        .toArray();
  }

  /** Makes the arrays of one side, each in a layout of its own. */
  final class Maker {
    private final Twice.Arrays arrays;
    private final Random layouts = new Random(choices);

    Maker(Twice.Arrays arrays) {
      this.arrays = arrays;
      arrays.keepSumsExact(type, hasSpecialValues ? SPECIAL : new double[0]);
    }

    INDArray of(long... extents) { return of(type, extents); }

    INDArray of(DataType own, long... extents) { return MovementTest.laidOut(arrays, own, extents, layouts); }
  }

  @Override
  public String toString() {
    return " of " + type + Arrays.toString(shape) + " over " + Arrays.toString(axes)
        + (keepsAxes ? ", kept, " : ", ") + choices;
  }
}
