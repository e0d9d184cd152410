package dyad;

import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StrictTest {
  @AfterEach
  void restoreTheDefault() {
    Dyad.setStrict(false);
  }

  @Test
  void likelyMistakesAreErrorsInEveryKindOfCall() {
    Dyad.setStrict(true);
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
    Dyad.setStrict(true);
    NDArray halves = floats(0.5f, 1.5f);
    assertArrayEquals(new int[] {0, 1}, halves.toIntArray());
    assertHolds(halves.castTo(DataType.INT8), 0, 1);
    assertHolds(counting(2).assign(halves), 0, 1);
  }

  /** Makes three mistakes. Its logger prints each record, and then fails. */
  static final class Careless {
    public static void main(String[] args) {
      Logger logger = Logger.getLogger("dyad");
      logger.setFilter(record -> {
        System.out.println(record.getLevel() + " " + record.getMessage());
        throw new IllegalStateException("the log is full");
      });
      System.out.println(
          counting(4).addi(1).muli(0.5).muli(1.5).addi(counting(2, 2)) + " " + logger.getName());
    }
  }

  @Test
  void otherwiseTheyRunAndTheFirstIsLogged() throws Exception {
    String[] lines = ChildJvm.run(Careless.class, "-Xcheck:jni").split("\n");
    assertEquals(2, lines.length, String.join("\n", lines));
    assertContains(lines[0], "WARNING the result is a float");
    assertContains(lines[0], "Dyad.setStrict(true)");
    assertEquals("[0, 2, 3, 6] dyad", lines[1]);
  }
}
