package dyad;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Frees the native objects that a program forgets to close. The collector cannot see their size, so this
 * starts it when the {@link Pacer} says so, and when an allocation is refused.
 *
 * <p>A thread first frees what the collector has found, and only then allocates. So no number of threads can
 * outrun the cleaner, which is there for a program that allocates no more.
 */
final class Reclaimer {
  private static final boolean MAY_COLLECT = !"false".equalsIgnoreCase(System.getProperty(Property.GC));
  private static final int MOST_ATTEMPTS = 16;
  private static final long PATIENCE_MILLISECONDS = 200;
  private static final Cleaner CLEANER = Cleaner.create();
  private static final ReferenceQueue<Object> FORGOTTEN = new ReferenceQueue<>();
  private static final AtomicLong RECLAIMED = new AtomicLong(); // a count of objects
  private static final Pacer PACER = new Pacer(System::nanoTime, Pacer::machineBytes);

  static {
    String cap = System.getProperty(Property.MAX_MEMORY);
    if (cap != null) Jni.setMaxBytes(parseSize(cap));
  }

  private Reclaimer() {}

  /** A native object that is freed once: by {@link #free}, or after its owner becomes unreachable. */
  static final class Registration extends PhantomReference<Object> implements Runnable {
    private final Cleaner.Cleanable cleanable;
    private long address;
    private Object dependency;
    private boolean isForgotten = true;

    /** {@code dependency} stays reachable until the object is freed. It may be null. */
    Registration(Object owner, long address, Object dependency) {
      super(owner, FORGOTTEN);
      this.address = address;
      this.dependency = dependency;
      cleanable = CLEANER.register(owner, this);
    }

    void free() {
      isForgotten = false;
      cleanable.clean();
    }

    @Override
    public synchronized void run() {
      if (address == 0) return;
      Jni.free(address);
      address = 0;
      dependency = null;
      if (!isForgotten) return;
      PACER.noteReclaimed(Jni.bytesInUse());
      RECLAIMED.incrementAndGet();
    }
  }

  /** Runs a native call that allocates. If memory is short, it runs again once some has been freed. */
  static long allocate(LongSupplier call) {
    reclaimFrom(FORGOTTEN.poll());
    if (MAY_COLLECT && PACER.isDue(Jni.bytesInUse())) collectIfDue();
    // Other threads may take the room that this thread makes, so one attempt more is not enough.
    for (int attempt = 1;; attempt++) {
      long reclaimedBefore = RECLAIMED.get();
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

  private static void reclaimFrom(Reference<?> first) {
    for (Reference<?> next = first; next != null; next = FORGOTTEN.poll()) ((Registration) next).run();
  }

  private static synchronized void collectIfDue() {
    if (PACER.isDue(Jni.bytesInUse())) collect();
  }

  /** Returns whether anything has been reclaimed since the count was read. */
  private static synchronized boolean makeRoom(long reclaimedBefore) {
    reclaimFrom(FORGOTTEN.poll());
    if (RECLAIMED.get() != reclaimedBefore) return true;
    if (MAY_COLLECT) collect();
    boolean wasInterrupted = Thread.interrupted();
    try {
      reclaimFrom(FORGOTTEN.remove(PATIENCE_MILLISECONDS)); // The JVM fills the queue after it collects.
    } catch (InterruptedException e) {
      wasInterrupted = true;
    }
    if (wasInterrupted) Thread.currentThread().interrupt();
    return RECLAIMED.get() != reclaimedBefore;
  }

  private static void collect() {
    var canary = new WeakReference<>(new Object());
    long start = System.nanoTime();
    System.gc();
    if (canary.get() != null) Jni.forceCollection(); // -XX:+DisableExplicitGC makes System.gc() do nothing.
    PACER.noteCollection(Jni.bytesInUse(), System.nanoTime() - start);
  }
}
