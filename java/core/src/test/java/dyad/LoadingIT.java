package dyad;

import static dyad.Support.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import client.Probe;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the packed jar finds its native library. */
class LoadingIT {
  private static final String PLATFORM = "linux-" + System.getProperty("os.arch").replace("amd64", "x86_64");

  @Test
  void manyJvmsLoadTheJarsOwnLibrariesAndLeaveNothingBehind(@TempDir Path temporary) throws Exception {
    Path folder = Files.createDirectory(temporary.toRealPath().resolve("a folder"));
    for (String printed : inThreads(6, () -> ChildJvm.run(Probe.class, "-Ddyad.tmpdir=" + folder))) {
      List<String> lines = printed.lines().collect(toList());
      assertEquals(Jars.PROBE_RESULTS, lines.get(0));
      assertEquals(1, lines.stream().filter(line -> line.startsWith(folder.toString())).count(), printed);
    }
    assertArrayEquals(new String[0], folder.toFile().list());
  }

  @Test
  void eachClassLoaderHasItsOwnLibraryAndExceptions() throws Exception {
    for (int i = 0; i < 2; i++) {
      try (var loader = new URLClassLoader(
               new URL[] {Jars.DYAD.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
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
    Path library = Files.write(
        folder.resolve("libdyad_jni.so"), Jars.read(Jars.DYAD).get("dyad/" + PLATFORM + "/libdyad_jni.so"));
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

    String printed = ChildJvm.run(Probe.class, "-Djava.io.tmpdir=" + absent, "-Duser.home=" + absent);
    assertContains(printed, "java.io.tmpdir=" + absent + ": java.nio.file.NoSuchFileException");
    assertContains(printed, "Set -Ddyad.tmpdir");
  }

  @Test
  void anotherPlatformIsToldWhichTheJarHas() throws Exception {
    String printed = ChildJvm.run(Probe.class, "-Dos.arch=vax");
    assertContains(printed, "no native code for linux-vax");
    assertContains(printed, PLATFORM);
    assertFalse(printed.contains("tmpdir"), printed);
  }
}
