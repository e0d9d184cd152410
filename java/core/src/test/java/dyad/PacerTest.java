package dyad;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

/** The pacer runs on a clock that the test sets, and a machine of 64 GiB. */
class PacerTest {
  private static final long MEBIBYTE = 1 << 20;
  private static final long GIBIBYTE = 1 << 30;

  private long now = -5000; // System.nanoTime() may be negative.
  private final Pacer pacer = new Pacer(() -> now, () -> 64 * GIBIBYTE);

  @Test
  void theFirstCollectionComesAt256MiB() {
    assertFalse(pacer.isDue(256 * MEBIBYTE));
    assertTrue(pacer.isDue(257 * MEBIBYTE));
  }

  @Test
  void collectionsTakeATenthOfTheTime() {
    pacer.noteCollection(0, 100);
    now += 899;
    assertFalse(pacer.isDue(GIBIBYTE));
    now += 1;
    assertTrue(pacer.isDue(GIBIBYTE));
  }

  @Test
  void aQuarterOfTheFreeMemoryIsCollectedAtAnyCost() {
    pacer.noteCollection(4 * GIBIBYTE, 100);
    assertFalse(pacer.isDue(19 * GIBIBYTE));
    assertTrue(pacer.isDue(19 * GIBIBYTE + 1));
  }

  @Test
  void growthIsMeasuredFromWhatSurvived() {
    pacer.noteCollection(8 * GIBIBYTE, 0);
    assertFalse(pacer.isDue(10 * GIBIBYTE));
    assertTrue(pacer.isDue(10 * GIBIBYTE + 1));
    pacer.noteReclaimed(4 * GIBIBYTE);
    assertTrue(pacer.isDue(5 * GIBIBYTE + 1));
  }
}
