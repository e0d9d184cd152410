package dyad;

import static dyad.Support.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchTest {
  /** {@code place} moves an array to where the batch is to run. */
  static void checkAgainstSingleCalls(UnaryOperator<NDArray> place) {
    var random = new Random(5);
    List<NDArray> x =
        Stream.generate(() -> random(random, pick(random, DataType.values()), random.nextInt(300)))
            .limit(100)
            .collect(toList());
    List<NDArray> y = x.stream().map(a -> random(random, DataType.FLOAT32, a.length())).collect(toList());
    List<NDArray> z = y.stream().map(place).collect(toList());

    Op.AXPY.applyBatch(x.stream().map(place).collect(toList()), z, z, 0.25);
    Op.DIVIDE.applyBatch(z, 0.3, z);
    for (int i = 0; i < x.size(); i++) {
      assertIdentical(Op.AXPY.apply(x.get(i), y.get(i), y.get(i), 0.25).divi(0.3), z.get(i), "item " + i);
    }
  }

  @Test
  void matchesOneCallForEach() {
    checkAgainstSingleCalls(NDArray::dup);
    assertDoesNotThrow(() -> Op.ADD.applyBatch(List.of(), 1, List.of()));
  }

  @Test
  void aBadItemStopsAllOfThem() {
    NDArray a = counting(3);
    NDArray closed = counting(3);
    closed.close();
    List<NDArray> two = List.of(a, a);
    assertRefused("item 1", () -> Op.ADD.applyBatch(two, List.of(a, counting(2)), two));
    assertRefused("y has 1 arrays, but z has 2", () -> Op.ADD.applyBatch(two, List.of(a), two));
    assertRefused("x[1] is null", () -> Op.ADD.applyBatch(Arrays.asList(a, null), 1, two));
    assertFails(
        IllegalStateException.class, "y[1] is closed", () -> Op.ADD.applyBatch(two, List.of(a, closed), two));
    assertHolds(a, 0, 1, 2);
  }
}
