package dyad;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Frees the native objects that a program forgets to close. The collector cannot see their size, so this
 * starts it when the {@link Pacer} says so, and when an allocation is refused.
 */
final class Reclaimer {
  private static final boolean MAY_COLLECT = !"false".equalsIgnoreCase(System.getProperty(Property.GC));
  private static final int MOST_ATTEMPTS = 16;
  private static final long QUIET_MILLISECONDS = 5;
  private static final long LAST_CHANCE_MILLISECONDS = 200;
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Pacer PACER = new Pacer(System::nanoTime, Pacer::machineBytes);

  private static volatile long reclaimed; // Only the cleaner's thread adds to this count of objects.

  static {
    String cap = System.getProperty(Property.MAX_MEMORY);
    if (cap != null) Jni.setMaxBytes(parseSize(cap));
  }

  private Reclaimer() {}

  /** A native object that is freed once: by {@link #free}, or after its owner becomes unreachable. */
  static final class Registration implements Runnable {
    private final long address;
    private final Cleaner.Cleanable cleanable;
    private final Object dependency;
    private boolean isForgotten = true;

    /** {@code dependency} stays reachable until the object is freed. It may be null. */
    Registration(Object owner, long address, Object dependency) {
      this.address = address;
      this.dependency = dependency;
      cleanable = CLEANER.register(owner, this);
    }

    void free() {
      isForgotten = false;
      cleanable.clean();
    }

    @Override
    public void run() {
      Jni.free(address);
      Reference.reachabilityFence(dependency);
      if (!isForgotten) return;
      PACER.noteReclaimed(Jni.bytesInUse());
      reclaimed++;
    }
  }

  /** Runs a native call that allocates. If memory is short, it runs again once some has been freed. */
  static long allocate(LongSupplier call) {
    if (MAY_COLLECT && PACER.isDue(Jni.bytesInUse())) collectIfDue();
    // Other threads may take the room that this one makes, so one attempt more is not enough.
    for (int attempt = 1;; attempt++) {
      long reclaimedBefore = reclaimed;
      try {
        return call.getAsLong();
      } catch (DyadException.OutOfMemory refusal) {
        if (attempt == MOST_ATTEMPTS || !makeRoom(reclaimedBefore)) throw refusal;
      }
    }
  }

  /** Reads a count of bytes as the JVM's own options write it. */
  static long parseSize(String text) {
    Require.that(text.matches("\\d{1,18}|\\d{1,9}[kmgKMG]|\\d{1,6}[tT]"),
        "%s is \"%s\", which is not a size such as 1000000, 512m or 4g", Property.MAX_MEMORY, text);
    int unit = "kmgt".indexOf(Character.toLowerCase(text.charAt(text.length() - 1))) + 1;
    return Long.parseLong(text.substring(0, text.length() - (unit == 0 ? 0 : 1))) << 10 * unit;
  }

  // Other threads that allocate wait for this lock, so that they cannot outrun the cleaner.
  private static synchronized void collectIfDue() {
    if (PACER.isDue(Jni.bytesInUse())) collect();
  }

  /** Returns whether anything has been reclaimed since the count was read. */
  private static synchronized boolean makeRoom(long reclaimedBefore) {
    if (reclaimed != reclaimedBefore) {
      awaitQuietCleaner(new CountDownLatch(0), QUIET_MILLISECONDS);
    } else if (MAY_COLLECT) {
      collect();
    }
    // On a busy machine, a cleaner that seems to be done may only be waiting for a core.
    if (reclaimed == reclaimedBefore) awaitQuietCleaner(new CountDownLatch(0), LAST_CHANCE_MILLISECONDS);
    return reclaimed != reclaimedBefore;
  }

  private static void collect() {
    var cleanerHasStarted = new CountDownLatch(1);
    CLEANER.register(new Object(), cleanerHasStarted::countDown);
    var canary = new WeakReference<>(new Object());
    long start = System.nanoTime();
    System.gc();
    if (canary.get() != null) Jni.forceCollection(); // -XX:+DisableExplicitGC makes System.gc() do nothing.
    long cost = System.nanoTime() - start;
    awaitQuietCleaner(cleanerHasStarted, QUIET_MILLISECONDS);
    PACER.noteCollection(Jni.bytesInUse(), cost);
  }

  // A cleaner works in no set order and never says that it is done, so this waits until it frees nothing for
  // a while.
  private static void awaitQuietCleaner(CountDownLatch hasStarted, long quietMilliseconds) {
    boolean wasInterrupted = Thread.interrupted();
    try {
      hasStarted.await(1, TimeUnit.SECONDS);
      for (long seen = -1; seen != reclaimed;) {
        seen = reclaimed;
        Thread.sleep(quietMilliseconds);
      }
    } catch (InterruptedException e) {
      wasInterrupted = true;
    }
    if (wasInterrupted) Thread.currentThread().interrupt();
  }
}
