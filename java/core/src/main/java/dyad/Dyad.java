package dyad;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Settings and facts of the native library.
 *
 * <p>The library loads at its first use. The system property {@code dyad.tmpdir} names the folder that it is
 * extracted to, and {@code dyad.library} names a file to load instead.
 */
public final class Dyad {
  private Dyad() {}

  /** Returns the release, such as "0.2.0". */
  public static String version() { return Jni.version(); }

  /** Returns the instruction set in use, such as "avx512", "avx2" or "baseline". */
  public static String cpuTarget() { return Jni.cpuTarget(); }

  /** Returns the most threads that one call uses. */
  public static int threads() { return Jni.threads(); }

  /** Limits the threads of each call, its caller included. 0 means the cores that this process may use. */
  public static void setThreads(int count) {
    Require.that(count >= 0, "a thread count is 0 or more, not %d", count);
    Jni.setThreads(count);
  }

  /** Describes each GPU. The list is empty if CUDA cannot be used, and {@link GpuStream#on} then says why. */
  public static List<String> gpus() {
    try {
      return Jni.gpus().lines().collect(Collectors.toUnmodifiableList());
    } catch (DyadException noCuda) {
      return List.of();
    }
  }
}
