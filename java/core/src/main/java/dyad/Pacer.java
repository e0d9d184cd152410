package dyad;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Decides when native memory has grown enough to be worth a collection.
 *
 * <p>A collection costs time in proportion to the Java heap, however few arrays it finds. So after each one
 * the program gets nine times as long to itself, unless the machine's memory would run short meanwhile.
 */
final class Pacer {
  private static final long LEAST_GROWTH = 256 << 20;
  private static final int RUN_TIME_PER_COLLECTION_TIME = 9;

  private final LongSupplier nanoTime;
  private final LongSupplier machineBytes;

  // Closing an array does not lower this, so a program that closes them all causes collections only while
  // its peak rises.
  private final AtomicLong survivingBytes = new AtomicLong();
  private volatile long restsUntil;
  private volatile long mostGrowthAtRest;

  Pacer(LongSupplier nanoTime, LongSupplier machineBytes) {
    this.nanoTime = nanoTime;
    this.machineBytes = machineBytes;
  }

  boolean isDue(long bytesInUse) {
    long surviving = survivingBytes.get();
    long growth = bytesInUse - surviving;
    if (growth <= Math.max(LEAST_GROWTH, surviving / 4)) return false;
    return growth > mostGrowthAtRest || nanoTime.getAsLong() - restsUntil >= 0;
  }

  void noteCollection(long bytesInUse, long nanoseconds) {
    survivingBytes.set(bytesInUse);
    restsUntil = nanoTime.getAsLong() + RUN_TIME_PER_COLLECTION_TIME * nanoseconds;
    mostGrowthAtRest = (machineBytes.getAsLong() - bytesInUse) / 4;
  }

  /** An object that is freed after its collection was counted as a survivor, and must not be. */
  void noteReclaimed(long bytesInUse) { survivingBytes.accumulateAndGet(bytesInUse, Math::min); }

  /** Returns the memory of the machine or container, or 0 on a runtime that is linked without the means. */
  @SuppressWarnings("deprecation") // Its new name needs Java 14.
  static long machineBytes() {
    if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) return 0;
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalPhysicalMemorySize();
  }
}
