package dyad;

import java.util.Locale;

/** The names of Dyad's system properties. */
final class Property {
  // A shading tool renames each string constant that starts as the package does, so none of these is a
  // constant.
  private static final String PREFIX = "Dyad.".toLowerCase(Locale.ROOT);

  static final String LIBRARY = PREFIX + "library";
  static final String TMPDIR = PREFIX + "tmpdir";
  static final String GC = PREFIX + "gc";
  static final String MAX_MEMORY = PREFIX + "maxMemory";

  private Property() {}
}
