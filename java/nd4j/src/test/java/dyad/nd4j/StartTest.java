package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dyad.Dyad;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.cpu.nativecpu.CpuBackend;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.factory.Nd4jBackend;

/** Starts ND4J in JVMs of its own, where Dyad can run and where it cannot. */
class StartTest {
  private static final String STOCK = "chose CpuBackend";

  @TempDir Path folder;
  private final List<String> classPath =
      new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
  // On a busy machine, OpenBLAS's spinning threads would slow a test a hundredfold.
  private final Map<String, String> environment = new HashMap<>(Map.of("OMP_NUM_THREADS", "1"));

  /** Prints which backend ND4J would use. That needs none of its native code, so it is quick. */
  static final class Choose {
    public static void main(String[] args) {
      try {
        System.out.println("chose " + Nd4jBackend.load().getClass().getSimpleName());
      } catch (Nd4jBackend.NoAvailableBackendException e) {
        System.out.println("chose none");
      }
    }
  }

  static final class Compute {
    public static void main(String[] args) {
      System.out.println("computed "
          + Nd4j.createFromArray(1f, 2f).addi(1).addi(1).mul(Nd4j.createFromArray(1, 2)).sumNumber());
    }
  }

  /** This stands for ND4J's CUDA backend, which needs a GPU. */
  public static final class Gpu extends CpuBackend {
    @Override
    public int getPriority() {
      return BACKEND_PRIORITY_GPU;
    }

    @Override
    public boolean isAvailable() {
      if (Boolean.getBoolean("noGpu")) throw new IllegalStateException("there is no GPU");
      return true;
    }
  }

  @Test
  void java8CanLoadTheBackendAndSoPassItOver() throws IOException {
    int majorVersionOfJava8 = 52;
    for (Class<?> loaded : List.of(DyadNativeBackend.class, Mode.class)) {
      try (var in = loaded.getResourceAsStream(loaded.getSimpleName() + ".class")) {
        assertEquals(majorVersionOfJava8, in.readAllBytes()[7], loaded.getName());
      }
    }
  }

  @Test
  void itLogsOneLineAndReportsAtExit() throws Exception {
    String printed = run("-Ddyad.nd4j=report", Compute.class.getName());
    assertHas(printed, "computed 11.0");
    assertOneLineOfDyads(printed.lines()
                             .filter(line -> line.contains("INFO") && !line.contains("Loaded"))
                             .collect(Collectors.joining("\n")),
        "Dyad " + Dyad.version() + " runs element-wise calls and reductions; instructions: ["
            + Dyad.cpuTarget() + "]; threads: [1]");
    String counts = printed.replaceAll(" +\\d+\\.\\d{3} +", "");
    assertHas(counts, "\n3  Dyad took\n");
    assertHas(counts, "\n2    ScalarAdd\n");
    assertHas(counts, "\n1  Dyad left to ND4J\n");
    assertHas(counts, "\n1    multiply: " + Reason.TYPES.text);
    assertHas(counts, "\n1    Sum (reduction)\n");
  }

  @Test
  void aPropertyTurnsItOff() throws Exception {
    String printed = run("-Ddyad.nd4j=off", Choose.class.getName());
    assertHas(printed, STOCK);
    assertFalse(printed.contains("Dyad"), printed);
    assertGivesWay(STOCK, "dyad.nd4j must be on, off or report, not no", "-Ddyad.nd4j=no");
  }

  @Test
  void itGivesWayToAListOfBackendsWithoutIt() throws Exception {
    String stock = "-Dbackends=" + CpuBackend.class.getName();
    String printed = run(stock, Compute.class.getName());
    assertHas(printed, "computed 11.0");
    assertOneLineOfDyads(printed, "the property backends does not name");
    assertHas(run(stock + "," + DyadNativeBackend.class.getName(), Choose.class.getName()),
        "chose DyadNativeBackend");
  }

  @Test
  void itGivesWayToAnUnknownVersion() throws Exception {
    addResource("META-INF/maven/org.nd4j/nd4j-native/pom.properties", "version=1.0.0-SNAPSHOT");
    assertGivesWay(STOCK, "but nd4j-native is 1.0.0-SNAPSHOT");
  }

  @Test
  void itGivesWayWithoutTheCpuBackend() throws Exception {
    assertTrue(classPath.removeIf(entry -> entry.matches(".*/nd4j-native-1[^/]*")));
    assertGivesWay("chose none", "Dyad needs nd4j-native");
  }

  @Test
  void itGivesWayWithoutDyadsOwnJar() throws Exception {
    assertTrue(classPath.remove(locationOf(Dyad.class)));
    assertGivesWay(STOCK, "NoClassDefFoundError: dyad/Dyad");
  }

  @Test
  void stockRunsIfTheNativeLibraryWillNotLoad() throws Exception {
    String printed = run("-Ddyad.library=" + folder.resolve("absent.so"), Compute.class.getName());
    assertHas(printed, "computed 11.0");
    assertOneLineOfDyads(printed, "absent.so");
  }

  @Test
  void aGpuBackendWins() throws Exception {
    addResource("META-INF/services/" + Nd4jBackend.class.getName(), Gpu.class.getName());
    classPath.add(classPath.remove(0)); // In a tie, ND4J would take the first.
    assertHas(run(Choose.class.getName()), "chose Gpu");
    environment.put("BACKEND_PRIORITY_GPU", "1");
    assertGivesWay("chose Gpu", "Dyad gives way to " + Gpu.class.getName());
    assertHas(run("-DnoGpu=true", Choose.class.getName()), "chose DyadNativeBackend");
  }

  @Test
  void theFirstProgramPrintsWhatTheManualShows() throws Exception {
    assertHas(run(Path.of("../../examples/java/nd4j/Scale.java").toAbsolutePath().toString()),
        "[[0.0, 0.0], [0.25, 0.75], [1.0, 1.0]]\nDyadNativeExecutioner\n");
  }

  @Test
  void theExampleLearnsTheSameWithAndWithoutTheJars() throws Exception {
    String example = Path.of("../../examples/java/nd4j/Train.java").toAbsolutePath().toString();
    double[] withDyad = lossesIn(run(example, "8"), "DyadNativeExecutioner");
    assertTrue(classPath.remove(locationOf(Dyad.class)) && classPath.remove(locationOf(Table.class)));
    double[] without = lossesIn(run(example, "8"), "NativeOpExecutioner");
    assertTrue(without[1] < 0.9 * without[0], "it learns");
    assertEquals(without[0], withDyad[0], 1e-4);
    assertEquals(without[1], withDyad[1], 1e-4);
  }

  private static double[] lossesIn(String printed, String executioner) {
    assertHas(printed, "\n" + executioner + " ");
    String[] words = printed.substring(printed.indexOf("loss from")).split("\\s+");
    return new double[] {Double.parseDouble(words[2]), Double.parseDouble(words[4])};
  }

  private void assertGivesWay(String choice, String cause, String... options) throws Exception {
    var arguments = new ArrayList<>(List.of(options));
    arguments.add(Choose.class.getName());
    String printed = run(arguments.toArray(new String[0]));
    assertHas(printed, choice);
    assertOneLineOfDyads(printed, cause);
  }

  private static void assertOneLineOfDyads(String printed, String text) {
    List<String> lines = printed.lines()
                             .filter(line -> line.matches("(?i).*dyad.*") && !line.startsWith("chose"))
                             .collect(Collectors.toList());
    assertEquals(1, lines.size(), printed);
    assertHas(lines.get(0), text);
  }

  private static void assertHas(String printed, String text) { assertTrue(printed.contains(text), printed); }

  private static String locationOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }

  private void addResource(String name, String text) throws IOException {
    Path root = folder.resolve("resources");
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
    classPath.add(0, root.toString());
  }

  /** Returns what a JVM printed, once it has exited with status 0. */
  private String run(String... arguments) throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1", "-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(List.of(arguments));
    Path log = folder.resolve("log");
    var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(5, TimeUnit.MINUTES), "the JVM hangs");
      assertEquals(0, process.exitValue(), Files.readString(log));
      return Files.readString(log);
    } finally {
      process.destroyForcibly();
    }
  }
}
