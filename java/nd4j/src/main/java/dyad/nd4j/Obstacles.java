package dyad.nd4j;

import dyad.Dyad;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Properties;
import org.nd4j.common.config.ND4JClassLoading;
import org.nd4j.linalg.factory.Nd4jBackend;

/** Finds out whether Dyad can run under this ND4J, before ND4J has committed to it. */
final class Obstacles {
  // The executioner relies on details of these releases that no interface promises.
  private static final List<String> KNOWN_VERSIONS = List.of("1.0.0-M2", "1.0.0-M2.1");

  private Obstacles() {}

  /** Returns the first obstacle, or null. One that only the JVM can see is thrown as a LinkageError. */
  static String find(Nd4jBackend own) {
    if (Mode.current() == Mode.OFF) return Mode.PROPERTY + " is off";
    if (Mode.current() == null)
      return Mode.PROPERTY + " must be on, off or report, not " + System.getProperty(Mode.PROPERTY);
    // ND4J would choose this backend, find it missing from the list, and never start.
    String allowed = System.getProperty("backends");
    if (allowed != null && !allowed.contains(own.getClass().getName()))
      return "the property backends does not name " + own.getClass().getName();
    if (Obstacles.class.getResource("/nd4j-native.properties") == null)
      return "Dyad needs nd4j-native, which is not on the class path";
    for (String artifact : List.of("nd4j-api", "nd4j-native")) {
      String version = versionOf(artifact);
      if (!KNOWN_VERSIONS.contains(version))
        return "Dyad knows ND4J " + String.join(" and ", KNOWN_VERSIONS) + ", but " + artifact + " is "
            + version;
    }
    for (Nd4jBackend other : ND4JClassLoading.loadService(Nd4jBackend.class)) {
      // The user put such a backend above the CPU's, and ND4J would break the tie by the class path's order.
      boolean isTied = other.getClass() != own.getClass() && other.getPriority() == own.getPriority();
      if (isTied && isAvailable(other)) return "Dyad gives way to " + other;
    }
    Dyad.version(); // This loads the native library.
    Table.keys(); // This loads each op class of the table.
    return null;
  }

  private static boolean isAvailable(Nd4jBackend backend) {
    try {
      return backend.isAvailable();
    } catch (RuntimeException unavailable) {
      return false;
    }
  }

  static String versionOf(String artifact) {
    var properties = new Properties();
    try (InputStream in = Obstacles.class.getResourceAsStream(
             "/META-INF/maven/org.nd4j/" + artifact + "/pom.properties")) {
      if (in != null) properties.load(in);
    } catch (IOException e) {
      return "of a version that cannot be read: " + e;
    }
    return properties.getProperty("version", "of no stated version, since its pom.properties is missing");
  }
}
