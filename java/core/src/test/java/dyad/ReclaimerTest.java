package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What becomes of arrays that are never closed. Each program runs in a JVM of its own. */
class ReclaimerTest {
  private static final long MEBIBYTE = 1 << 20;

  /** Drops arrays only after they have grown old, and prints the most MiB that were in use. */
  static final class OldArrays {
    static volatile byte[] otherWork;

    public static void main(String[] args) {
      var recent = new ArrayDeque<NDArray>();
      long peak = 0;
      for (int step = 0; step < 500; step++) {
        recent.add(NDArray.zeros(INT8, 4 * MEBIBYTE));
        if (recent.size() > 8) recent.remove();
        for (int i = 0; i < 64; i++) otherWork = new byte[64 << 10];
        peak = Math.max(peak, Jni.bytesInUse());
      }
      System.out.println(peak / MEBIBYTE);
    }
  }

  @Test
  void oldArraysAreFreedWithoutExplicitCollections() throws Exception {
    String peak = ChildJvm.run(OldArrays.class, "-XX:+DisableExplicitGC", "-XX:+UseSerialGC", "-Xms256m",
        "-Xmn4m", "-XX:MaxTenuringThreshold=0");
    assertTrue(Long.parseLong(peak) < 1024, peak + " MiB");
  }

  /** Drops 1 GiB of arrays, and prints how many MiB of the heap that took and how many arrays are left. */
  static final class FewLargeArrays {
    public static void main(String[] args) {
      long before = allocatedBytes();
      for (int i = 0; i < 16; i++) NDArray.zeros(INT8, 64 * MEBIBYTE);
      long heap = (allocatedBytes() - before) / MEBIBYTE;
      System.out.println(heap + " " + Jni.bytesInUse() / (64 * MEBIBYTE));
    }
  }

  @Test
  void aCollectionIsNotBoughtWithGarbage() throws Exception {
    String[] printed = ChildJvm.run(FewLargeArrays.class, "-XX:+DisableExplicitGC", "-Xmn200m").split(" ");
    assertTrue(Long.parseLong(printed[0]) < 16, printed[0] + " MiB of garbage");
    assertTrue(Long.parseLong(printed[1]) < 16, "nothing was freed");
  }

  @Test
  void aPropertyTurnsCollectionsOff() throws Exception {
    assertEquals("16", ChildJvm.run(FewLargeArrays.class, "-Ddyad.gc=false", "-Xmn200m").split(" ")[1]);
  }

  @Test
  void aRuntimeOfOnlyTheBaseModuleCollectsToo() throws Exception {
    String peak = ChildJvm.run(OldArrays.class, "--limit-modules=java.base");
    assertTrue(Long.parseLong(peak) < 1024, peak + " MiB");
  }

  /** Drops 6 GiB of small arrays on many threads, and prints the most MiB that were in use. */
  static final class ManyThreads {
    public static void main(String[] args) throws Exception {
      var peak = new AtomicLong();
      var data = new byte[7 << 10];
      inThreads(16, () -> {
        for (int i = 0; i < 50_000; i++) {
          NDArray.of(data);
          peak.accumulateAndGet(Jni.bytesInUse(), Math::max);
        }
        return null;
      });
      System.out.println(peak.get() / MEBIBYTE);
    }
  }

  // Without the module that tells the machine's size, the pace does not depend on how long a collection
  // takes.
  @Test
  void manyThreadsDoNotOutrunTheFreeing() throws Exception {
    String peak = ChildJvm.run(ManyThreads.class, "--limit-modules=java.base");
    assertTrue(Long.parseLong(peak) < 1024, peak + " MiB");
  }

  /** Runs under a cap of 32 MiB. */
  static final class Capped {
    public static void main(String[] args) throws Exception {
      var kept = new ArrayList<NDArray>();
      for (int i = 0; i < 7; i++) kept.add(NDArray.zeros(INT8, 4 * MEBIBYTE));
      assertFails(DyadException.class, "dyad.maxMemory", () -> kept.get(0).add(1));
      assertFails(DyadException.class, "dyad.maxMemory", () -> NDArray.zeros(INT8, 5 * MEBIBYTE));
      kept.remove(0).close();
      kept.add(kept.get(0).add(1));
      kept.subList(1, kept.size()).clear();
      assertEquals(4 * MEBIBYTE, kept.get(0).toIntArray().length); // It converts in 16 MiB of native memory.

      inThreads(4, () -> {
        for (int i = 0; i < 100; i++) NDArray.zeros(INT8, MEBIBYTE);
        return null;
      });
      assertTrue(Jni.bytesInUse() <= 32 * MEBIBYTE);
    }
  }

  @Test
  void theCapRefusesOnlyWhatNoCollectionMakesRoomFor() throws Exception {
    assertEquals("", ChildJvm.run(Capped.class, "-Ddyad.maxMemory=32m"));
    assertEquals("", ChildJvm.run(Capped.class, "-Ddyad.maxMemory=32m", "-XX:+DisableExplicitGC"));
  }

  @Test
  void theCapIsWrittenAsTheJvmsSizesAre() {
    assertEquals(1000, Reclaimer.parseSize("1000"));
    assertEquals(3L << 10, Reclaimer.parseSize("3k"));
    assertEquals(4L << 30, Reclaimer.parseSize("4G"));
    assertEquals(2L << 40, Reclaimer.parseSize("2t"));
    for (String text : new String[] {"", "-1", "1.5g", "4gb", "99999999999g"})
      assertRefused("not a size", () -> Reclaimer.parseSize(text));
  }
}
