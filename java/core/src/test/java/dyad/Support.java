package dyad;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.function.Executable;

/** What several tests share. They leave most arrays to the cleaner. */
final class Support {
  private Support() {}

  /** Returns int64 elements 0, 1, 2 and so on. */
  static NDArray counting(long... shape) {
    return NDArray.of(LongStream.range(0, LongStream.of(shape).reduce(1, (a, b) -> a * b)).toArray())
        .reshape(shape);
  }

  static NDArray floats(float... values) { return NDArray.of(values); }

  static NDArray random(Random random, DataType type, long... shape) {
    long length = LongStream.of(shape).reduce(1, (a, b) -> a * b);
    return NDArray.of(random.doubles(length, -4, 9).toArray()).reshape(shape).castTo(type);
  }

  @SafeVarargs
  static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static void assertHolds(NDArray array, double... expected) {
    assertArrayEquals(expected, array.toDoubleArray());
  }

  /** The same type, shape and bits, but for those of a NaN. */
  static void assertIdentical(NDArray expected, NDArray actual, String what) {
    assertEquals(expected.dataType(), actual.dataType(), what);
    assertArrayEquals(expected.shape(), actual.shape(), what);
    assertArrayEquals(expected.toDoubleArray(), actual.toDoubleArray(), what);
    assertArrayEquals(expected.toLongArray(), actual.toLongArray(), what);
  }

  static void assertRefused(String words, Executable call) {
    assertFails(IllegalArgumentException.class, words, call);
  }

  static void assertFails(Class<? extends Throwable> type, String words, Executable call) {
    assertContains(assertThrows(type, call).getMessage(), words);
  }

  static void assertContains(String text, String words) {
    assertTrue(text.contains(words), () -> "\"" + words + "\" is not in \"" + text + "\"");
  }

  /** Runs copies of a task at once, and passes on the first failure. */
  static <T> List<T> inThreads(int count, Callable<T> task) throws Exception {
    var pool = Executors.newFixedThreadPool(count);
    try {
      var results = new ArrayList<T>();
      for (Future<T> result : pool.invokeAll(Collections.nCopies(count, task))) results.add(result.get());
      return results;
    } finally {
      pool.shutdown();
    }
  }

  /** Returns how much of the heap this thread has allocated so far. */
  @SuppressWarnings("deprecation") // Its replacement needs Java 14.
  static long allocatedBytes() {
    return ManagementFactory.getPlatformMXBean(ThreadMXBean.class)
        .getThreadAllocatedBytes(Thread.currentThread().getId());
  }

  /** Returns the most memory that this process has had resident. */
  static long peakMebibytes() throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024;
  }

  /** Valid for every op that takes this many: the last is a condition's mode. */
  static Number[] extrasFor(Op op) {
    return Arrays.copyOf(new Number[] {2, 1, 2, 3}, Catalogue.of(op).extraCount);
  }

  /** The same values, as NativeOps takes them. */
  static double[] nativeExtrasFor(Op op) {
    return Arrays.stream(extrasFor(op)).mapToDouble(Number::doubleValue).toArray();
  }
}
