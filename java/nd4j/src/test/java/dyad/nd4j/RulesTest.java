package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import dyad.nd4j.Twice.Arrays;
import dyad.nd4j.Twice.Taken;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastGradientArgs;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastMin;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastSubOp;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarMin;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSubtraction;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarLessThan;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndReplace;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.AddOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.FModOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.SubOp;
import org.nd4j.linalg.api.ops.impl.transforms.same.Abs;
import org.nd4j.linalg.api.ops.impl.transforms.same.Min;
import org.nd4j.linalg.api.ops.impl.transforms.same.TimesOneMinus;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.profiler.ProfilerConfig;

/** Compares with stock on what all the rows share: shapes, overlap, missing results and ND4J's checks. */
class RulesTest {
  private static final long[][] SHAPES = {
      {}, {1}, {3}, {1, 1}, {1, 3}, {3, 1}, {3, 3}, {1, 1, 1}, {2, 1, 3}, {2, 3, 3}};

  // clang-format off
  /** These make a call of each kind that reads x and writes z. Both are 3 x 3. */
  private static final List<Kind> KINDS = List.of(
      (arrays, x, z) -> new AddOp(x, arrays.random(FLOAT, 3, 3), z),
      (arrays, x, z) -> new ScalarAdd(x, null, z, 1),
      (arrays, x, z) -> new BroadcastSubOp(x, arrays.random(FLOAT, 3), z, 1),
      (arrays, x, z) -> along(new ScalarSubtraction(x, arrays.random(FLOAT, 3), z, 0), 1),
      (arrays, x, z) -> new Abs(x, z));
  // clang-format on

  private interface Kind {
    Object of(Arrays arrays, INDArray x, INDArray z);
  }

  @AfterEach
  void restoreProfiler() {
    Twice.DYAD.setProfilingConfig(ProfilerConfig.builder().build());
  }

  @Test
  void customOpsBroadcastAndRefuseAlike() {
    long before = Twice.taken();
    for (long[] x : SHAPES) {
      for (long[] y : SHAPES) {
        // Stock prints each refusal, so only the likeliest wrong shapes of z are tried.
        for (long[] z : List.of(x, y)) {
          Twice.check("subtract " + text(x, y, z), Taken.EITHER,
              arrays -> new SubOp(arrays.random(FLOAT, x), arrays.random(FLOAT, y), arrays.random(FLOAT, z)));
        }
        Twice.check("subtract without z " + text(x, y), Taken.EITHER,
            arrays
            -> new DynamicCustomOp(
                "subtract", new INDArray[] {arrays.random(FLOAT, x), arrays.random(FLOAT, y)}, null));
      }
    }
    assertTrue(Twice.taken() - before > SHAPES.length * SHAPES.length);
  }

  @Test
  void legacyOpsPairOtherShapesAlike() {
    long[][] shapes = {{12}, {1, 12}, {12, 1}, {3, 4}, {4, 3}, {3, 1, 4}, {2, 3, 2}};
    for (long[] x : shapes) {
      for (long[] z : shapes) {
        for (String orders : List.of("cc", "cf", "fc", "ff")) {
          Taken taken = orders.equals("cc") || x == z ? Taken.YES : Taken.EITHER;
          Function<Arrays, INDArray> source = arrays -> ordered(arrays, orders.charAt(0), x);
          Function<Arrays, INDArray> target = arrays -> ordered(arrays, orders.charAt(1), z);
          Twice.check("assign " + orders + text(x, z), taken,
              arrays -> new Assign(source.apply(arrays), target.apply(arrays)));
          Twice.check("add " + orders + text(x, z), taken,
              arrays -> new ScalarAdd(source.apply(arrays), null, target.apply(arrays), 1));
          Twice.check("fmod " + orders + text(x, z), taken,
              arrays -> new FModOp(source.apply(arrays), target.apply(arrays), target.apply(arrays)));
        }
      }
    }
  }

  @Test
  void callsAlongDimensionsPairAlike() {
    for (char order : "cf".toCharArray()) {
      for (int[] axes : new int[][] {{0}, {1}, {2}, {-1}, {0, 1}, {0, 2}, {1, 2}}) {
        for (long[] shape : new long[][] {{3, 3, 3}, {2, 3, 4}, {2, 1, 4}}) {
          long[] kept = java.util.Arrays.stream(axes).mapToLong(axis -> shape[(axis + 3) % 3]).toArray();
          long[] padded = {1, 1, 1};
          long[] others = shape.clone();
          for (int axis : axes) {
            padded[(axis + 3) % 3] = shape[(axis + 3) % 3];
            others[(axis + 3) % 3] = 1;
          }
          String what = order + java.util.Arrays.toString(axes) + text(shape);
          for (long[] y : List.of(kept, padded)) {
            Twice.check("broadcast " + what + text(y), Taken.YES,
                arrays
                -> new BroadcastSubOp(ordered(arrays, order, shape), ordered(arrays, order, y),
                    arrays.random(FLOAT, shape), axes));
          }
          Twice.check("scalars " + what, axes.length == 1 ? Taken.YES : Taken.NO,
              arrays
              -> along(new ScalarSubtraction(ordered(arrays, order, shape), arrays.random(FLOAT, others),
                           arrays.random(FLOAT, shape), 0),
                  axes));
        }
      }
    }
    Twice.check("a column along the rows", Taken.NO,
        arrays
        -> new BroadcastSubOp(
            arrays.random(FLOAT, 3, 3), arrays.random(FLOAT, 3, 1), arrays.random(FLOAT, 3, 3), 1));
  }

  @Test
  void partialOverlapIsLeftToStock() {
    // Stock's own results for these change from run to run, as its threads race.
    INDArray square = Nd4j.zeros(FLOAT, 6, 6);
    assertEquals(Reason.OVERLAP,
        Calls.of(new Assign(square.get(interval(0, 5)), square.get(interval(1, 6))), null).reason);
    assertEquals(Reason.OVERLAP, Calls.of(new Assign(square.transpose(), square), null).reason);
    assertEquals(Reason.OVERLAP, Calls.of(new SubOp(square, square.getRow(2, true), square), null).reason);
    for (int start = 0; start <= 8; start++) {
      int first = start;
      Twice.check("columns from " + start, start % 4 == 0 ? Taken.YES : Taken.NO, arrays -> {
        INDArray a = arrays.random(FLOAT, 5, 12);
        return new Assign(a.get(all(), interval(first, first + 4)), a.get(all(), interval(4, 8)));
      });
    }
  }

  @Test
  void aMissingResultIsMadeAlike() {
    for (char order : "cf".toCharArray()) {
      Function<Arrays, INDArray> x = arrays -> ordered(arrays, order, 3, 4);
      Twice.check("scalar", Taken.YES, arrays -> new ScalarAdd(x.apply(arrays), null, null, 1));
      Twice.check("scalar bool", Taken.YES, arrays -> new ScalarLessThan(x.apply(arrays), null, 1));
      Twice.check("transform", Taken.YES, arrays -> new Abs(x.apply(arrays), null));
      Twice.check(
          "match", Taken.YES, arrays -> new MatchConditionTransform(x.apply(arrays), Conditions.isNan()));
      Twice.check("pairwise", Taken.YES,
          arrays -> new CompareAndReplace(x.apply(arrays), x.apply(arrays), Conditions.lessThan(0)));
      Twice.check("custom", Taken.YES, arrays -> new AddOp(x.apply(arrays), x.apply(arrays)));
    }
  }

  @Test
  void otherCallsAreLeftToStock() {
    for (DataType y : List.of(DOUBLE, INT32, BOOL))
      Twice.check("mixed with " + y, Taken.NO,
          arrays -> new AddOp(arrays.random(FLOAT, 5), arrays.random(y, 5), arrays.random(FLOAT, 5)));
    Twice.check("another z", Taken.NO, arrays -> new Abs(arrays.random(FLOAT, 5), arrays.random(DOUBLE, 5)));
    Twice.check("float to integer", Taken.NO,
        arrays -> new Assign(arrays.random(FLOAT, 50), arrays.random(INT32, 50)));
    Twice.check("empty", Taken.NO, arrays -> new AddOp(Nd4j.create(FLOAT, 0, 3), Nd4j.create(FLOAT, 0, 3)));
    Twice.check("a scalar's maximum", Taken.NO,
        arrays
        -> new DynamicCustomOp("maximum", new INDArray[] {arrays.random(FLOAT), arrays.random(FLOAT, 50)},
            new INDArray[] {arrays.random(FLOAT, 50)}));
    Twice.check("a borrowed op number", Taken.NO,
        arrays
        -> new BroadcastGradientArgs(
            arrays.random(FLOAT, 3, 3), arrays.random(FLOAT, 3), arrays.random(FLOAT, 3, 3), 1));
    Twice.check("a subclass", Taken.NO, arrays -> new Abs(arrays.random(FLOAT, 5)) {
      @Override
      public int opNum() {
        return 3;
      }
    });
  }

  @Test
  void closedArraysAreRefusedAlike() {
    for (Kind kind : KINDS) {
      Twice.check("closed " + KINDS.indexOf(kind), Taken.NO, arrays -> {
        INDArray x = Nd4j.create(FLOAT, 3, 3);
        Object op = kind.of(arrays, x, arrays.random(FLOAT, 3, 3));
        x.close();
        return op;
      });
    }
  }

  @Test
  @SuppressWarnings("try")
  void workspacesAreCheckedAlike() {
    var configuration = WorkspaceConfiguration.builder().initialSize(1 << 20).build();
    for (Kind kind : KINDS) {
      try (MemoryWorkspace open = Nd4j.getWorkspaceManager().getAndActivateWorkspace(configuration, "test")) {
        Twice.check("inside " + KINDS.indexOf(kind), Taken.YES,
            arrays
            -> kind.of(arrays, arrays.random(FLOAT, 5, 5).get(interval(1, 4), interval(2, 5)),
                arrays.random(FLOAT, 3, 3)));
      }
      Twice.check("leaked " + KINDS.indexOf(kind), Taken.NO, arrays -> {
        INDArray x;
        try (MemoryWorkspace open =
                 Nd4j.getWorkspaceManager().getAndActivateWorkspace(configuration, "test")) {
          x = Nd4j.create(FLOAT, 3, 3);
        }
        return kind.of(arrays, x, arrays.random(FLOAT, 3, 3));
      });
    }
  }

  @Test
  void theProfilerPanicsAlike() {
    Twice.DYAD.setProfilingConfig(ProfilerConfig.builder().checkForNAN(true).checkForINF(true).build());
    for (double value : new double[] {1, Double.NaN, Double.POSITIVE_INFINITY}) {
      for (Kind kind : KINDS) {
        Twice.check(value + " in " + KINDS.indexOf(kind), Taken.YES, arrays -> {
          arrays.allowed = (operand, bits) -> Elements.bitsOf(FLOAT, value);
          return kind.of(arrays, arrays.random(FLOAT, 3, 3), arrays.random(FLOAT, 3, 3));
        });
      }
    }
  }

  private static ScalarSubtraction along(ScalarSubtraction op, int... axes) {
    op.setDimension(axes);
    return op;
  }

  private static INDArray ordered(Arrays arrays, char order, long... shape) {
    INDArray array = arrays.random(FLOAT, shape);
    return order == 'c' ? array : Nd4j.create(array.data(), shape, Nd4j.getStrides(shape, 'f'), 0, 'f');
  }

  private static String text(long[]... shapes) { return java.util.Arrays.deepToString(shapes); }
}
