package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class LifetimeTest {
  private static final long MEBIBYTE = 1 << 20;
  private static final Expression SUM = Expression.of(Term.input(0).add(Term.input(1)));

  @Test
  void everyUseAfterCloseThrows() {
    NDArray open = counting(2);
    NDArray closed = counting(2);
    closed.close();
    closed.close();
    for (Executable use :
        List.<Executable>of(closed::shape, closed::dup, closed::toLongArray, closed::transpose,
            closed::address, () -> closed.addi(1), () -> open.addi(closed), () -> open.add(open, closed))) {
      assertFails(IllegalStateException.class, "is closed", use);
    }
    assertEquals("(closed)", closed.toString());
    assertHolds(open, 0, 1);
  }

  @Test
  void theLastViewToCloseFreesAtOnce() {
    long size = 16 * MEBIBYTE;
    NDArray a = NDArray.zeros(INT8, size);
    NDArray view = a.slice(0, 8, 10);
    assertRefused("do not broadcast", () -> a.add(view)); // a failed call must give its uses back
    a.close();
    assertHolds(view.addi(3), 3, 3);
    long before = Jni.bytesInUse();
    view.close();
    assertTrue(before - Jni.bytesInUse() >= size);
  }

  @Test
  void closeRacesWithCallsOnThirtyTwoThreads() throws Exception {
    race(() -> NDArray.zeros(INT32, 2000).assign(21), 2000);
  }

  /** Freed memory is soon reused and overwritten, so a call that touched it would give a wrong sum. */
  static void race(Supplier<NDArray> twentyOnes, int rounds) throws Exception {
    var shared = new AtomicReferenceArray<>(new NDArray[] {twentyOnes.get(), twentyOnes.get()});
    var finished = new AtomicInteger();
    var refused = new AtomicInteger();
    inThreads(32, () -> {
      var random = ThreadLocalRandom.current();
      try (NDArray z = twentyOnes.get()) {
        int[] expected = z.muli(2).toIntArray();
        for (int round = 0; round < rounds; round++) {
          NDArray x = shared.get(0);
          NDArray y = shared.get(1);
          if (random.nextInt(16) == 0) Thread.yield();
          if (random.nextInt(5) == 0) {
            shared.getAndSet(random.nextInt(2), twentyOnes.get()).close();
            twentyOnes.get().assign(-1).close();
          }
          try {
            addSomehow(random.nextInt(4), x, y, z.assign(0));
            assertArrayEquals(expected, z.toIntArray());
            finished.incrementAndGet();
          } catch (IllegalStateException closed) {
            refused.incrementAndGet();
          }
        }
      }
      return null;
    });
    assertTrue(finished.get() > 0 && refused.get() > 0, finished + " finished, " + refused + " refused");
  }

  private static void addSomehow(int way, NDArray x, NDArray y, NDArray z) {
    if (way == 0) {
      x.add(y, z);
    } else if (way == 1) {
      SUM.applyInto(z, x, y);
    } else if (way == 2) {
      Op.ADD.applyBatch(List.of(x), List.of(y), List.of(z));
    } else {
      try (NDArray view = x.transpose()) {
        view.add(view, z);
      }
    }
  }

  /** Prints the peak resident size in MiB, after making arrays that would fill 4 GiB. */
  static final class Cycles {
    public static void main(String[] args) throws IOException {
      int count = Integer.getInteger("count");
      boolean closes = Boolean.getBoolean("close");
      var data = new byte[(int) (4096 * MEBIBYTE / count)];
      for (int i = 0; i < count; i++) {
        NDArray a = NDArray.of(data);
        if (closes) a.close();
      }
      System.out.println(peakMebibytes());
    }
  }

  private static void assertPeakIsUnder(long mebibytes, String... options) throws Exception {
    long peak = Long.parseLong(ChildJvm.run(Cycles.class, options));
    System.out.println(String.join(" ", options) + ": at most " + peak + " MiB resident");
    assertTrue(peak < mebibytes, peak + " MiB");
  }

  @Test
  void aMillionClosedArraysLeaveMemoryBounded() throws Exception {
    assertPeakIsUnder(200, "-Xmx64m", "-Dcount=1000000", "-Dclose=true");
  }

  @Test
  void aMillionForgottenArraysLeaveMemoryBounded() throws Exception {
    assertPeakIsUnder(1024, "-Xmx2g", "-Dcount=1000000");
  }

  @Test
  void forgottenArraysAreFreedEvenWithoutExplicitCollections() throws Exception {
    // Without the module that tells the machine's size, the pace does not depend on how long a collection
    // takes.
    assertPeakIsUnder(1024, "-Xmx128m", "-XX:+DisableExplicitGC", "-Dcount=256", "--limit-modules=java.base");
  }

  /** Drops many expressions, and prints by how many MiB the peak resident size grew. */
  static final class DeadExpressions {
    public static void main(String[] args) throws IOException {
      NDArray x = NDArray.zeros(FLOAT32, 64);
      long before = peakMebibytes();
      for (int i = 0; i < 100_000; i++) Expression.of(Term.input(0).mul(i).add(1)).applyInto(x, x);
      System.out.println(peakMebibytes() - before);
    }
  }

  // The young generation is so large that the JVM sees no need to collect.
  @Test
  void deadExpressionsLeaveMemoryBounded() throws Exception {
    String grown =
        ChildJvm.run(DeadExpressions.class, "-Xms700m", "-Xmx700m", "-Xmn600m", "-XX:+AlwaysPreTouch");
    assertTrue(Long.parseLong(grown) < 256, grown + " MiB");
  }

  /** Runs alone, so that nothing else is freed meanwhile. */
  static final class LongExpression {
    public static void main(String[] args) {
      Term sum = Term.input(0);
      for (int i = 0; i < 10_000; i++) sum = sum.add(i);
      Expression expression = Expression.of(sum);
      assertTrue(Jni.bytesInUse() > MEBIBYTE);
      assertEquals(49_995_000, expression.apply(counting(1)).getLong(0));
    }
  }

  @Test
  void aLongExpressionCountsTowardsTheNextCollection() throws Exception {
    assertEquals("", ChildJvm.run(LongExpression.class));
  }

  /** Collects garbage during a call that would take hours, and then exits during it. */
  static final class EndlessCall {
    public static void main(String[] args) throws InterruptedException {
      int side = 1 << 20;
      var z = new double[2 * side];
      long[] one = NativeOps.shapeInfo(FLOAT64);
      long[] huge = NativeOps.shapeInfo(FLOAT64, new long[] {side, side}, new long[] {1, 1});
      double[] x = {3};
      var caller = new Thread(() -> {
        NativeOps.execPairwiseTransform(Op.IGAMMA.opNum(), x, 0, one, x, 0, one, z, 0, huge, null);
      });
      caller.start();
      while (z[0] == 0 && caller.isAlive()) Thread.sleep(1);
      var canary = new WeakReference<>(new Object());
      while (canary.get() != null) System.gc();
      System.out.println("in the call: " + caller.isAlive());
      System.exit(0);
    }
  }

  @Test
  void aLongCallOnArraysStopsNeitherTheCollectorNorAnExit() throws Exception {
    assertEquals("in the call: true", ChildJvm.run(EndlessCall.class));
  }

  /** Returns from main while daemon threads allocate, compute and free. */
  static final class BusyExit {
    public static void main(String[] args) throws InterruptedException {
      var calls = new AtomicInteger();
      for (int i = 0; i < 4; i++) {
        var worker = new Thread(() -> {
          NDArray a = NDArray.zeros(FLOAT32, 1 << 20).addi(1.5);
          if (Boolean.getBoolean("gpu")) a = a.to(GpuStream.on(0));
          for (;; calls.incrementAndGet()) {
            try (NDArray b = a.pow(a)) {
              b.getDouble(0);
            }
          }
        });
        worker.setUncaughtExceptionHandler((thread, failure) -> {
          failure.printStackTrace();
          System.exit(1);
        });
        worker.setDaemon(true);
        worker.start();
      }
      while (calls.get() < 40) Thread.sleep(1);
    }
  }

  @Test
  void aJvmExitsCleanlyDuringParallelCalls() throws Exception {
    assertEquals("", ChildJvm.run(BusyExit.class, "-Xcheck:jni"));
  }
}
