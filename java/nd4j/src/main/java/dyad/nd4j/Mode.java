package dyad.nd4j;

import java.util.Locale;

/** The values of the system property {@code dyad.nd4j}. */
enum Mode {
  ON,
  OFF,
  /** This is on, and prints the calls and the time of each op at exit. */
  REPORT;

  // A shading tool renames each string constant that starts as the package does, so this is no constant.
  static final String PROPERTY = "Dyad.nd4j".toLowerCase(Locale.ROOT);

  /** Returns null if the property has any other value. */
  static Mode current() {
    String value = System.getProperty(PROPERTY, ON.name());
    for (Mode mode : values()) {
      if (mode.name().equalsIgnoreCase(value)) return mode;
    }
    return null;
  }
}
