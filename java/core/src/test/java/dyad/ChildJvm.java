package dyad;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a main class in a JVM of its own. */
final class ChildJvm {
  static final Path HOME = Path.of(System.getProperty("java.home"));

  private ChildJvm() {}

  /** Returns what it printed, once it has exited with status 0. */
  static String run(Class<?> main, String... options) throws IOException, InterruptedException {
    var arguments = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path")));
    arguments.addAll(List.of(options));
    arguments.add(main.getName());
    return run(HOME, arguments);
  }

  static String run(Path home, List<String> arguments) throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(home.resolve("bin/java").toString(), "-XX:TieredStopAtLevel=1"));
    if (Runtime.version().feature() >= 24) command.add("--enable-native-access=ALL-UNNAMED");
    // A shell's background job ignores SIGINT, which Java 11's checks would warn of.
    if (arguments.contains("-Xcheck:jni")) command.add("-Xrs");
    command.addAll(arguments);
    Path log = Files.createTempFile("dyad-test", ".log");
    var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS"); // the JVM would print it
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(5, TimeUnit.MINUTES), "the JVM hangs");
      String printed = Files.readString(log);
      assertEquals(0, process.exitValue(), printed);
      return printed.strip();
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
