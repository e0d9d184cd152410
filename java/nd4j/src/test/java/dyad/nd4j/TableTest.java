package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import dyad.nd4j.Twice.Arrays;
import dyad.nd4j.Twice.Taken;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * Compares every row with stock, in every type that it takes. A row with its own shapes has a test of its
 * own.
 */
class TableTest {
  // clang-format off
  /** Each makes 5 x 7 elements. */
  private static final List<BiFunction<Arrays, DataType, INDArray>> VIEWS = List.of(
      (arrays, type) -> arrays.random(type, 5, 7),
      (arrays, type) -> arrays.random(type, 7, 5).transpose(),
      (arrays, type) -> arrays.random(type, 9, 7).get(interval(3, 8), all()),
      (arrays, type) -> arrays.random(type, 10, 15).get(interval(0, 2, 10), interval(1, 2, 15)),
      (arrays, type) -> arrays.random(type, 10, 9).get(interval(1, 10), interval(2, 9))
          .get(interval(1, 8), interval(1, 6)).transpose());
  // clang-format on

  @TestFactory
  Stream<DynamicTest> everyRowAgreesWithStock() {
    return Table.keys()
        .stream()
        .sorted(Comparator.comparing(Object::toString))
        .flatMap(key -> Table.rowsOf(key).stream().filter(row -> row.shapeRule == null).map(row -> {
          var subject = new Subject(key, row);
          return dynamicTest(subject.toString(), () -> assertAll(inEveryType(subject)));
        }));
  }

  private static List<Executable> inEveryType(Subject subject) {
    var checks = new ArrayList<Executable>();
    for (DataType type : subject.row.types) {
      for (DataType z : DataType.values()) {
        if (!subject.row.writes.test(type, z)) continue;
        checks.add(() -> {
          onSpecialValues(subject, type, z);
          onViews(subject, type, z);
          if (subject.isCustom() && subject.row.broadcasts && !subject.isShift())
            onBroadcasts(subject, type, z);
        });
      }
    }
    return checks;
  }

  /** Runs every pair of special values, or every value with every set of extra arguments. */
  private static void onSpecialValues(Subject subject, DataType type, DataType z) {
    long[] special = Elements.special(type);
    int n = special.length;
    for (int variant = 0; variant < (subject.takesScalar() ? n : subject.variants()); variant++) {
      int chosen = variant;
      check(subject, type, z, "special values " + variant, variant, arrays -> {
        var operands = new ArrayList<INDArray>();
        if (subject.takesScalar()) {
          operands.add(arrays.of(type, i -> special[i], n));
          operands.add(subject.scalar(arrays, type, special[chosen]));
        } else {
          operands.add(arrays.of(type, i -> special[i / n], n, n));
          if (subject.row.inputs > 1)
            operands.add(arrays.of(type, i -> special[i % n], subject.takesVector() ? 1 : n, n));
          while (operands.size() < subject.row.inputs) operands.add(arrays.random(type, n, n));
        }
        for (int i = 0; i < subject.row.outputs; i++)
          operands.add(arrays.of(z, unused -> 1, operands.get(0).shape()));
        return operands;
      });
    }
  }

  /** Gives each operand each view, apart and in place. */
  private static void onViews(Subject subject, DataType type, DataType z) {
    for (int round = 0; round < 2 * VIEWS.size(); round++) {
      int first = round;
      int step = round / VIEWS.size();
      // A round in three writes over x, and another over y if y has z's shape.
      int replaced = round % 3;
      boolean yIsWhole = subject.row.inputs == 2 && subject.row.outputs == 1 && !subject.takesScalar()
          && !subject.takesVector();
      boolean inPlace = z == type && (replaced == 0 || (replaced == 1 && yIsWhole));
      check(subject, type, z, "views " + round, round, arrays -> {
        var operands = new ArrayList<INDArray>();
        for (int i = 0; i < subject.row.inputs + subject.row.outputs; i++) {
          int output = i - subject.row.inputs;
          if (output >= 0 && inPlace) {
            operands.add(operands.get(output + replaced));
            continue;
          }
          INDArray view = VIEWS.get((first + i * step) % VIEWS.size()).apply(arrays, output < 0 ? type : z);
          if (i == 1 && subject.takesScalar())
            view = subject.scalar(arrays, type, Elements.bitsOf(type, 3 + first));
          if (i == 1 && subject.takesVector())
            view = first % 2 == 0 ? view.getRow(2, true) : view.getColumn(3, true);
          operands.add(view);
        }
        return operands;
      });
    }
  }

  /** Stock has other code for each of these, and some of it swaps the operands. */
  private static void onBroadcasts(Subject subject, DataType type, DataType z) {
    long[][][] shapes = {
        {{9, 8}, {}}, {{9, 8}, {8}}, {{9, 8}, {9, 1}}, {{9, 1}, {1, 8}}, {{4, 1, 6}, {5, 6}}, {{}, {}}};
    for (long[][] pair : shapes) {
      for (int x = 0; x < 2; x++) {
        long[] xShape = pair[x];
        long[] yShape = pair[1 - x];
        // Stock swaps the operands of this one, so it is left.
        if (subject.toString().matches("m..imum.*") && xShape.length == 0 && yShape.length > 0) continue;
        long[] zShape = org.nd4j.linalg.api.shape.Shape.broadcastOutputShape(xShape, yShape);
        check(subject, type, z, "shapes " + java.util.Arrays.deepToString(new long[][] {xShape, yShape}), 0,
            arrays
            -> List.of(arrays.random(type, xShape), arrays.random(type, yShape), arrays.random(z, zShape)));
      }
    }
  }

  private static void check(Subject subject, DataType type, DataType z, String what, int variant,
      Function<Arrays, List<INDArray>> operands) {
    Taken taken = subject.isLeft(type, variant) ? Taken.NO : Taken.YES;
    Twice.check(subject + ", " + type + " to " + z + ", " + what, taken, subject.tolerance(), arrays -> {
      arrays.allowed = subject.allowedValues(type);
      return subject.op(operands.apply(arrays), variant);
    });
  }
}
