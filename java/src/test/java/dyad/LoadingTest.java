package dyad;

import static dyad.Support.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadingTest {
  private static final URL JAR = Dyad.class.getProtectionDomain().getCodeSource().getLocation();

  /** Prints a result and the files of Dyad's native code, or else why it did not load. */
  static final class Probe {
    public static void main(String[] args) throws IOException {
      try {
        System.out.println(NDArray.of(new int[] {1, 2}).mul(21));
      } catch (UnsatisfiedLinkError e) {
        System.out.println(e.getMessage());
      }
      Files.readAllLines(Path.of("/proc/self/maps"))
          .stream()
          .filter(line -> line.contains("/libdyad"))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct()
          .forEach(System.out::println);
    }
  }

  @Test
  void manyJvmsLoadTheJarsOwnLibrariesAndLeaveNothingBehind(@TempDir Path temporary) throws Exception {
    Path folder = Files.createDirectory(temporary.toRealPath().resolve("a folder"));
    for (String printed : inThreads(6, () -> ChildJvm.run(Probe.class, "-Ddyad.tmpdir=" + folder))) {
      List<String> lines = printed.lines().collect(toList());
      assertEquals("[21, 42]", lines.get(0));
      assertEquals(1, lines.stream().filter(line -> line.startsWith(folder.toString())).count(), printed);
    }
    assertArrayEquals(new String[0], folder.toFile().list());
  }

  @Test
  void eachClassLoaderHasItsOwnLibraryAndExceptions() throws Exception {
    for (int i = 0; i < 2; i++) {
      try (var loader = new URLClassLoader(new URL[] {JAR}, ClassLoader.getPlatformClassLoader())) {
        Class<?> arrays = loader.loadClass("dyad.NDArray");
        assertNotSame(NDArray.class, arrays);
        Object a =
            arrays.getMethod("of", int[].class, long[].class).invoke(null, new int[] {1, 2}, new long[0]);
        assertEquals("[2, 4]", arrays.getMethod("add", arrays).invoke(a, a).toString());

        var on = loader.loadClass("dyad.GpuStream").getMethod("on", int.class);
        Throwable failure =
            assertThrows(InvocationTargetException.class, () -> on.invoke(null, 1000)).getCause();
        Class<?> expected =
            Dyad.gpus().isEmpty() ? loader.loadClass("dyad.DyadException") : IllegalArgumentException.class;
        assertSame(expected, failure.getClass());
      }
    }
  }

  @Test
  void aPropertyNamesAnotherLibrary(@TempDir Path temporary) throws Exception {
    Path folder = temporary.toRealPath();
    try (var jar = FileSystems.newFileSystem(Path.of(JAR.toURI()), (ClassLoader) null);
        var files = Files.walk(jar.getPath("dyad"))) {
      for (Path file : files.filter(path -> path.toString().contains(".so")).collect(toList())) {
        Files.copy(file, folder.resolve(file.getFileName().toString()));
      }
    }
    Path library = folder.resolve("libdyad_jni.so");
    String printed = ChildJvm.run(Probe.class, "-Ddyad.library=" + library);
    assertContains(printed, "[21, 42]");
    assertContains(printed, library.toString());
  }

  @Test
  void anUnusableTemporaryFolderFallsBackToTheHome(@TempDir Path home) throws Exception {
    String printed =
        ChildJvm.run(Probe.class, "-Djava.io.tmpdir=" + home.resolve("absent"), "-Duser.home=" + home);
    assertContains(printed, "[21, 42]");
  }

  @Test
  void aFailedLoadSaysWhatWasTried(@TempDir Path folder) throws Exception {
    Path absent = folder.resolve("absent");
    assertContains(ChildJvm.run(Probe.class, "-Ddyad.library=" + absent), "dyad.library=" + absent);

    String printed =
        ChildJvm.run(Probe.class, "-Djava.io.tmpdir=" + absent, "-Duser.home=" + folder, "-Dos.arch=vax");
    assertContains(printed, "java.io.tmpdir=" + absent + ": java.nio.file.NoSuchFileException");
    assertContains(printed, "for linux-vax");
    assertContains(printed, "Set -Ddyad.tmpdir");
  }

  @Test
  void theJarCarriesItsLicenceAndRelease() throws Exception {
    try (var jar = FileSystems.newFileSystem(Path.of(JAR.toURI()), (ClassLoader) null)) {
      assertContains(Files.readString(jar.getPath("META-INF/LICENSE")), "Apache License");
      assertContains(Files.readString(jar.getPath("META-INF/NOTICE")), "Highway");
      assertContains(Files.readString(jar.getPath("META-INF/maven/dyad/dyad/pom.xml")), Dyad.version());
      assertContains(Files.readString(jar.getPath("META-INF/MANIFEST.MF")), "Automatic-Module-Name: dyad");
    }
  }
}
