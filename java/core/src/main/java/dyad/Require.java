package dyad;

import java.util.Arrays;
import java.util.Locale;

/** Refuses bad arguments. */
final class Require {
  private Require() {}

  static <T> T present(T value, String name) {
    if (value == null) throw new IllegalArgumentException(name + " is null");
    return value;
  }

  /** A {@code long[]} among the values is shown by its elements. */
  static void that(boolean holds, String format, Object... values) {
    if (holds) return;
    Object[] shown =
        Arrays.stream(values).map(v -> v instanceof long[] ? Arrays.toString((long[]) v) : v).toArray();
    throw new IllegalArgumentException(String.format(Locale.ROOT, format, shown));
  }
}
