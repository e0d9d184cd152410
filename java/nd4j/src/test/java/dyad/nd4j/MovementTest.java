package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;

import dyad.nd4j.Twice.Arrays;
import dyad.nd4j.Twice.Taken;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.shade.guava.primitives.Longs;

/** Compares the rows that have shapes of their own with stock, on random shapes, layouts and arguments. */
class MovementTest {
  private static final int CALLS_OF_EACH_TYPE = 60;

  @Test
  void imageToColumns() {
    inEveryType("im2col", (type, random) -> {
      long[] image = {
          1 + random.nextInt(2), 1 + random.nextInt(3), 7 + random.nextInt(3), 7 + random.nextInt(3)};
      long[] arguments = {1 + random.nextInt(4), 1 + random.nextInt(4), 1 + random.nextInt(3),
          1 + random.nextInt(3), random.nextInt(4), random.nextInt(4), 1 + random.nextInt(2),
          1 + random.nextInt(2), random.nextInt(2)};
      check("im2col", Taken.YES, type, image, arguments, null, random);
    });
  }

  @Test
  void columnsToImage() {
    inEveryType("col2im", (type, random) -> {
      long[] arguments = {1 + random.nextInt(3), 1 + random.nextInt(3), random.nextInt(4), random.nextInt(4),
          1 + random.nextInt(9), 1 + random.nextInt(9), 1 + random.nextInt(2), 1 + random.nextInt(2),
          random.nextInt(2)};
      check("col2im", Taken.YES, type, random.longs(6, 1, 5).toArray(), arguments, null, random);
    });
  }

  @Test
  void tile() {
    inEveryType("tile", (type, random) -> {
      long[] shape = random.longs(1 + random.nextInt(4), 1, 5).toArray();
      long[] counts = random.longs(shape.length, 1, 4).toArray();
      boolean asList = random.nextBoolean();
      check("tile", Taken.YES, type, shape, asList ? new long[0] : counts, asList ? counts : null, random);
    });
  }

  @Test
  void repeat() {
    inEveryType("repeat", (type, random) -> {
      long[] shape = random.longs(1 + random.nextInt(4), 1, 5).toArray();
      long[] arguments = {1 + random.nextInt(4), random.nextInt(2 * shape.length) - shape.length};
      check("repeat", Taken.YES, type, shape, arguments, null, random);
    });
  }

  @Test
  void broadcastTo() {
    inEveryType("broadcast_to", (type, random) -> {
      long[] target = random.longs(1 + random.nextInt(4), 1, 5).toArray();
      long[] shape = LongStream.of(target)
                         .skip(random.nextInt(target.length + 1))
                         .map(extent -> random.nextBoolean() ? 1 : extent)
                         .toArray();
      check("broadcast_to", Taken.YES, type, shape, new long[0], target, random);
    });
  }

  @Test
  void permute() {
    inEveryType("permute", (type, random) -> {
      long[] shape = random.longs(1 + random.nextInt(4), 1, 5).toArray();
      long[] axes = random.longs(0, shape.length).distinct().limit(shape.length).toArray();
      check("permute", Taken.YES, type, shape, axes, null, random);
    });
  }

  /** Only arrays that ND4J labels as in C order are taken. */
  @Test
  void reshape() {
    long before = Twice.taken("reshape");
    long[][] shapes = {{12}, {3, 4}, {4, 3}, {2, 3, 2}, {1, 6, 2}, {2, 1, 2, 3}};
    inEveryType("reshape", (type, random) -> {
      long[] extents = shapes[random.nextInt(shapes.length)].clone();
      if (random.nextBoolean()) extents[random.nextInt(extents.length)] = -1;
      boolean asList = random.nextBoolean();
      long[] order = {random.nextInt(4) == 0 ? -'f' : -'c'};
      check("reshape", Taken.EITHER, type, shapes[random.nextInt(shapes.length)],
          asList ? order : Longs.concat(order, extents), asList ? extents : null, random);
    });
    assertTrue(Twice.taken("reshape") - before > CALLS_OF_EACH_TYPE);
  }

  @Test
  void biasAdd() {
    inEveryType("biasadd", (type, random) -> {
      long[] shape = random.longs(2 + random.nextInt(4), 1, 5).toArray();
      boolean channelsFirst = random.nextBoolean();
      boolean inPlace = random.nextBoolean();
      long seed = random.nextLong();
      Twice.check("biasadd of " + type + java.util.Arrays.toString(shape) + channelsFirst + inPlace + seed,
          Taken.YES, arrays -> {
            var layouts = new Random(seed);
            INDArray x = laidOut(arrays, type, shape, layouts);
            INDArray bias = arrays.random(type, shape[channelsFirst ? 1 : shape.length - 1], 2).getColumn(1);
            DynamicCustomOp op = op("biasadd", x, layouts.nextBoolean() ? bias : Twice.onStock(bias::dup),
                inPlace ? x : laidOut(arrays, type, shape, layouts));
            op.addBArgument(channelsFirst);
            return op;
          });
    });
  }

  @Test
  void otherArgumentsAreLeftToStock() {
    long[] plain = {2, 2, 1, 1, 1, 1, 1, 1, 0};
    leaves("im2col", new long[] {1, 1, 3, 3}, new long[] {1, 1, 2, 2, 3, 3}, plain);
    leaves("im2col", new long[] {1, 1, 3, 3}, new long[] {1, 1, 2, 2, 4, 4}, plain, 7);
    leaves("im2col", new long[] {1, 1, 3, 3}, new long[] {1, 1, 2, 2, 4, 4}, new long[] {2, 2});
    leaves("col2im", new long[] {1, 1, 2, 2, 4, 4}, new long[] {1, 1, 3, 3}, plain);
    leaves("tile", new long[] {2, 3}, new long[] {4, 3}, new long[] {1, 2});
    leaves("tile", new long[] {2, 3}, new long[] {2, 6}, new long[] {2});
    leaves("repeat", new long[] {2, 3}, new long[] {4, 3}, new long[] {1, 3, 0});
    leaves("repeat", new long[] {2, 3}, new long[] {4, 3}, new long[] {2, 1});
    leaves("cast", new long[] {2, 3}, new long[] {2, 3}, new long[] {INT32.toInt()});
    Twice.check("a shape that x does not fit", Taken.NO,
        arrays
        -> op("broadcast_to", arrays.random(FLOAT, 2, 3), Nd4j.createFromArray(3, 2),
            arrays.random(FLOAT, 3, 2)));
    Twice.check("columns in the image's own memory", Taken.NO, arrays -> {
      INDArray image = arrays.random(FLOAT, 1, 1, 3, 3);
      return op("im2col", image, null, image.reshape(1, 1, 1, 1, 3, 3), 1, 1, 1, 1, 0, 0, 1, 1, 0);
    });
  }

  private static void leaves(String name, long[] x, long[] z, long[] arguments, double... reals) {
    Twice.check(name + java.util.Arrays.deepToString(new long[][] {x, z, arguments}), Taken.NO, arrays -> {
      DynamicCustomOp op = op(name, arrays.random(FLOAT, x), null, arrays.random(FLOAT, z), arguments);
      op.addTArgument(reals);
      return op;
    });
  }

  private static void inEveryType(String name, BiConsumer<DataType, Random> call) {
    var random = new Random(Long.getLong("seed", 0));
    for (DataType type : Table.rowsOf(name).get(0).types) {
      for (int i = 0; i < CALLS_OF_EACH_TYPE; i++) call.accept(type, random);
    }
  }

  /** Stock gives z's shape. The list, if any, is a second input. */
  private static void check(
      String name, Taken taken, DataType type, long[] shape, long[] arguments, long[] list, Random random) {
    INDArray second =
        list == null ? null : Nd4j.createFromArray(list).castTo(random.nextBoolean() ? INT32 : INT64);
    long[] result =
        Twice.STOCK.calculateOutputShape(op(name, Nd4j.create(type, shape), second, null, arguments))
            .get(0)
            .getShape();
    long seed = random.nextLong();
    Twice.check(
        name + " of " + type + java.util.Arrays.deepToString(new long[][] {shape, arguments, list}) + seed,
        taken, arrays -> {
          var layouts = new Random(seed);
          return op(name, laidOut(arrays, type, shape, layouts), second,
              laidOut(arrays, type, result, layouts), arguments);
        });
  }

  private static DynamicCustomOp op(String name, INDArray x, INDArray list, INDArray z, long... arguments) {
    var op = new DynamicCustomOp(name, list == null ? new INDArray[] {x} : new INDArray[] {x, list},
        z == null ? null : new INDArray[] {z});
    op.addIArgument(arguments);
    return op;
  }

  /** Returns an array with its axes in C, Fortran or any order, which may be part of a larger array. */
  static INDArray laidOut(Arrays arrays, DataType type, long[] shape, Random random) {
    if (shape.length == 0) return arrays.random(type);
    List<Integer> axes =
        IntStream.range(0, shape.length).boxed().collect(Collectors.toCollection(ArrayList::new));
    int order = random.nextInt(3);
    if (order == 1) Collections.reverse(axes);
    if (order == 2) Collections.shuffle(axes, random);
    long[] whole = axes.stream().mapToLong(axis -> shape[axis]).toArray();
    var part = new INDArrayIndex[shape.length];
    java.util.Arrays.setAll(part, axis -> NDArrayIndex.all());
    if (random.nextBoolean()) {
      int cut = random.nextInt(shape.length);
      int first = random.nextInt(2);
      part[cut] = NDArrayIndex.interval(first, first + whole[cut]);
      whole[cut]++;
    }
    return arrays.random(type, whole)
        .get(part)
        .permute(IntStream.range(0, shape.length).map(axes::indexOf).toArray());
  }
}
