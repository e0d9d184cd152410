package dyad;

import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalTest {
  @Test
  void likelyMistakesAreErrorsInEveryKindOfCall() {
    NDArray a = counting(2, 3);
    NDArray other = counting(3, 2);
    Term x = Term.input(0);
    assertRefused("transpose or reshape it", () -> a.addi(other));
    assertRefused("transpose or reshape it", () -> a.assign(other));
    assertRefused("transpose or reshape it", () -> Expression.of(x.add(1)).applyInto(a, other));
    assertRefused("transpose or reshape it", () -> Op.ADD.applyBatch(List.of(other), 1, List.of(a)));
    assertRefused("would lose its fraction", () -> a.muli(0.5));
    assertRefused("would lose its fraction", () -> Expression.of(x.mul(0.5)).applyInto(a, a));
    assertRefused("would lose its fraction", () -> Op.MULTIPLY.applyBatch(List.of(a), 0.5, List.of(a)));
    assertHolds(a, 0, 1, 2, 3, 4, 5);
  }

  @Test
  void conversionsThatAreAskedForAreAllowed() {
    NDArray halves = floats(0.5f, 1.5f);
    assertArrayEquals(new int[] {0, 1}, halves.toIntArray());
    assertHolds(halves.castTo(DataType.INT8), 0, 1);
    assertHolds(counting(2).assign(halves), 0, 1);
  }
}
