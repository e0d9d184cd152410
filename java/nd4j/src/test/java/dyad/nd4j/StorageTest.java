package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import dyad.nd4j.Twice.Arrays;
import dyad.nd4j.Twice.Taken;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.bytedeco.javacpp.Pointer;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastSubOp;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.FModOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.SubOp;
import org.nd4j.linalg.api.ops.impl.transforms.same.Abs;
import org.nd4j.linalg.api.ops.impl.transforms.same.Min;
import org.nd4j.linalg.cpu.nativecpu.NDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.LongBuffer;
import org.nd4j.linalg.factory.Nd4j;

/** Compares with stock on arrays whose memory or shape info is out of the ordinary. */
class StorageTest {
  // clang-format off
  /** These make a call of each of stock's kinds of loop, on matrices of one shape. */
  private static final List<Kind> KINDS = List.of(
      SubOp::new, FModOp::new, Min::new,
      (x, y, z) -> new ScalarAdd(x, null, z, 1),
      (x, y, z) -> new Abs(x, z),
      (x, y, z) -> new Assign(x, z),
      (x, y, z) -> new SubOp(x, y.getRow(1, true), z),
      (x, y, z) -> new BroadcastSubOp(x, y.getRow(1), z, 1));
  // clang-format on

  private interface Kind {
    Object of(INDArray x, INDArray y, INDArray z);
  }

  @Test
  void anOrderThatBeliesTheStridesIsLeftToStock() {
    for (long[] strides : new long[][] {{4, 1}, {1, 3}, {8, 2}, {2, 6}, {5, 1}}) {
      for (char order : "cf".toCharArray()) {
        for (long ews = 0; ews <= 2; ews++) {
          long[] dense = order == 'c' ? new long[] {4 * ews, ews} : new long[] {ews, 3 * ews};
          Taken taken = ews == 0 || java.util.Arrays.equals(strides, dense) ? Taken.YES : Taken.NO;
          // Stock overruns a buffer of its own if an element-wise stride over 1 is false.
          if (ews > 1 && taken == Taken.NO) continue;
          long step = ews;
          inEveryPlace(java.util.Arrays.toString(strides) + order + ews, taken,
              arrays -> view(arrays.random(FLOAT, 100), strides, step, order, FLOAT));
        }
      }
    }
  }

  @Test
  void aTypeThatBeliesTheBufferIsLeftToStock() {
    for (DataType buffer : List.of(INT32, DOUBLE)) {
      // The buffers' type has a row of the table, and stock runs on the type in the shape infos.
      Function<Arrays, INDArray> array =
          arrays -> view(arrays.random(buffer, 12), new long[] {4, 1}, 1, 'c', FLOAT);
      Twice.check("floats in " + buffer, Taken.NO,
          arrays -> new SubOp(array.apply(arrays), array.apply(arrays), array.apply(arrays)));
      Twice.check("floats in " + buffer + " plus 1", Taken.NO,
          arrays -> new ScalarAdd(array.apply(arrays), null, array.apply(arrays), 1));
      Twice.check("floats in " + buffer + " assigned", Taken.NO,
          arrays -> new Assign(array.apply(arrays), arrays.random(buffer, 3, 4)));
    }
  }

  @Test
  void anOutputWhoseElementsCoincideIsLeftToStock() {
    for (long[] strides : new long[][] {{1, 1}, {2, 1}, {3, 1}, {0, 1}, {1, 0}, {3, 2}}) {
      Function<Arrays, INDArray> window = arrays -> view(arrays.random(FLOAT, 100), strides, 0, 'c', FLOAT);
      for (Kind kind : KINDS) {
        String what = KINDS.indexOf(kind) + java.util.Arrays.toString(strides);
        Twice.check("read " + what, Taken.YES,
            arrays -> kind.of(window.apply(arrays), matrix(arrays), matrix(arrays)));
        Twice.check("write " + what, Taken.NO,
            arrays -> kind.of(matrix(arrays), matrix(arrays), window.apply(arrays)));
        Twice.check("update " + what, Taken.NO, arrays -> {
          INDArray both = window.apply(arrays);
          return kind.of(both, matrix(arrays), both);
        });
      }
    }
  }

  @Test
  void outputsThatShareMemoryAreLeftToStock() {
    // Each number picks an array for Adam's three outputs. The first three arrays are its inputs.
    for (int[] picks : new int[][] {{3, 3, 4}, {3, 4, 4}, {1, 0, 2}, {3, 0, 4}, {3, 2, 1}}) {
      Twice.check(java.util.Arrays.toString(picks), Taken.NO, arrays -> {
        var pool = new ArrayList<INDArray>();
        while (pool.size() < 5) pool.add(matrix(arrays));
        INDArray[] outputs = {pool.get(picks[0]), pool.get(picks[1]), pool.get(picks[2])};
        return new DynamicCustomOp("adam_updater", pool.subList(0, 3).toArray(new INDArray[0]), outputs,
            List.of(0.01, 0.9, 0.999, 1e-8), new int[] {1});
      });
    }
  }

  @Test
  void whatTheEngineRefusesRunsOnStock() {
    long refused = Twice.left(Reason.REFUSED);
    Twice.check("a formula whose input has only z's length", Taken.NO,
        arrays -> new Min(arrays.random(FLOAT, 4, 3), matrix(arrays), matrix(arrays)));
    long[] ones = LongStream.generate(() -> 1).limit(17).toArray();
    Twice.check("a tile that takes over 32 axes", Taken.NO, arrays -> {
      var tile = new DynamicCustomOp(
          "tile", new INDArray[] {arrays.random(FLOAT, ones)}, new INDArray[] {arrays.random(FLOAT, ones)});
      tile.addIArgument(ones);
      return tile;
    });
    assertEquals(refused + 2, Twice.left(Reason.REFUSED));
  }

  /** libnd4j takes a position for a count of bytes, and Java for a count of elements. */
  @Test
  void aPointerIsReadFromItsPosition() {
    for (DataType type : List.of(INT8, FLOAT)) {
      Twice.check("a position among " + type, type == INT8 ? Taken.YES : Taken.NO, arrays -> {
        Pointer pointer = arrays.random(type, 20).data().addressPointer().capacity(20).position(4);
        return new ScalarAdd(Nd4j.create(Nd4j.createBuffer(pointer, 12, type), 3, 4), 1);
      });
    }
  }

  @Test
  void aBufferThatHasMovedIsFollowed() {
    // clang-format off
    // Each returns arrays over one buffer, which libnd4j has moved since the first array was made.
    List<Supplier<List<INDArray>>> histories = List.of(
        () -> {
          INDArray base = Nd4j.ones(FLOAT, 12);
          INDArray view = base.reshape(3, 4);
          view.data().reallocate(100_000);
          return List.of(base, view);
        },
        () -> {
          INDArray base = Nd4j.ones(FLOAT, 12);
          INDArray view = base.get(interval(2, 8));
          base.data().reallocate(100_000);
          return List.of(view, base);
        },
        () -> List.of(Nd4j.zeros(new int[] {3, 4}, new int[] {4, 1}, 2L).assign(1)));
    // clang-format on
    for (Supplier<List<INDArray>> history : histories) {
      Supplier<List<Float>> run = () -> {
        var seen = new ArrayList<Float>();
        for (INDArray x : history.get()) {
          seen.add(x.muli(3).sumNumber().floatValue());
          // After a custom op, stock also lets Java's own reads find the memory.
          seen.add(x.addi(x).getFloat(1));
        }
        return seen;
      };
      assertEquals(Twice.onStock(run), run.get());
    }
  }

  /** Tries an array as x, as y, as z, and as all of them. Some kinds have no y, or make their own. */
  private static void inEveryPlace(String what, Taken taken, Function<Arrays, INDArray> odd) {
    for (Kind kind : KINDS) {
      for (char order : "cf".toCharArray()) {
        Function<Arrays, INDArray> usual =
            arrays -> order == 'c' ? matrix(arrays) : arrays.random(FLOAT, 4, 3).transpose();
        for (String places : List.of("x", "y", "z", "xyz")) {
          Twice.check(what + " as " + places + " of " + KINDS.indexOf(kind) + " among " + order,
              places.equals("y") && KINDS.indexOf(kind) > 2 ? Taken.EITHER : taken,
              arrays
              -> kind.of((places.contains("x") ? odd : usual).apply(arrays),
                  (places.contains("y") ? odd : usual).apply(arrays),
                  (places.contains("z") ? odd : usual).apply(arrays)));
        }
      }
    }
  }

  private static INDArray matrix(Arrays arrays) { return arrays.random(FLOAT, 3, 4); }

  /** Returns 3 x 4 elements of an array's buffer, under a shape info that nothing checks. */
  private static INDArray view(INDArray array, long[] strides, long ews, char order, DataType type) {
    var info = Nd4j.getShapeInfoProvider().createShapeInformation(
        new long[] {3, 4}, strides, ews, order, type, false);
    return new NDArray(array.data(), (LongBuffer) info.getFirst(), info.getSecond());
  }
}
