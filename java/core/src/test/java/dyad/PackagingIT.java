package dyad;

import static dyad.Support.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;

import client.Probe;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** The jar works wherever build tools put it. */
class PackagingIT {
  private static final String PROBE = Probe.class.getName();

  private static Map<String, byte[]> dyadAndProbe() throws IOException {
    Map<String, byte[]> files = Jars.read(Jars.DYAD);
    files.remove("module-info.class");
    files.put("client/Probe.class", Files.readAllBytes(Jars.TEST_CLASSES.resolve("client/Probe.class")));
    return files;
  }

  @Test
  void theJarCarriesItsLicenceAndReleaseAndOnlyClassesOfJava11() throws IOException {
    Map<String, byte[]> files = Jars.read(Jars.DYAD);
    assertContains(new String(files.get("META-INF/LICENSE"), UTF_8), "Apache License");
    assertContains(new String(files.get("META-INF/NOTICE"), UTF_8), "Highway");
    assertContains(
        new String(files.get("META-INF/maven/dyad/dyad/pom.xml"), UTF_8), "<version>" + Dyad.version());
    assertArrayEquals(new int[] {55},
        files.keySet()
            .stream()
            .filter(name -> name.endsWith(".class"))
            .mapToInt(name -> ByteBuffer.wrap(files.get(name)).getShort(6))
            .distinct()
            .toArray());
  }

  /** Renames classes, files and string constants that start with the package's name, as shading tools do. */
  private static final class Shader extends Remapper {
    @Override
    public String map(String name) {
      return name.startsWith("dyad") ? "app/shaded/" + name : name;
    }

    @Override
    public Object mapValue(Object value) {
      return value instanceof String ? ((String) value).replaceFirst("^dyad", "app.shaded.dyad")
                                     : super.mapValue(value);
    }

    byte[] rewrite(byte[] type) {
      var writer = new ClassWriter(0);
      new ClassReader(type).accept(new ClassRemapper(writer, this), 0);
      return writer.toByteArray();
    }
  }

  @Test
  void itRunsInAnotherPackageAndKeepsItsProperties(@TempDir Path temporary) throws Exception {
    var shader = new Shader();
    var shaded = new TreeMap<String, byte[]>();
    dyadAndProbe().forEach(
        (name,
            bytes) -> shaded.put(shader.map(name), name.endsWith(".class") ? shader.rewrite(bytes) : bytes));
    Path folder = temporary.toRealPath();
    Path jar = Jars.write(folder.resolve("shaded.jar"), shaded);
    String printed =
        ChildJvm.run(ChildJvm.HOME, List.of("-cp", jar.toString(), "-Ddyad.tmpdir=" + folder, PROBE));
    assertContains(printed, Jars.PROBE_RESULTS + "\n" + folder);
  }

  @Test
  void itRunsOnTheModulePath() throws Exception {
    assertContains(ChildJvm.run(ChildJvm.HOME,
                       List.of("--module-path", Jars.DYAD.toString(), "--add-modules", "dyad", "-cp",
                           Jars.TEST_CLASSES.toString(), PROBE)),
        Jars.PROBE_RESULTS);
  }

  @Test
  void itRunsInAnImageOfOnlyItselfAndTheBaseModule(@TempDir Path folder) throws Exception {
    Path image = folder.resolve("image");
    int status = ToolProvider.findFirst("jlink").orElseThrow().run(System.out, System.err, "--module-path",
        Jars.DYAD.toString(), "--add-modules", "dyad", "--output", image.toString());
    assertEquals(0, status);
    assertContains(
        ChildJvm.run(image, List.of("-cp", Jars.TEST_CLASSES.toString(), PROBE)), Jars.PROBE_RESULTS);
  }

  /** Loads from a jar that is no file, as the launchers of nested jars do. */
  private static final class NestedLoader extends ClassLoader {
    private final Map<String, byte[]> files;

    NestedLoader(Path outer, String inner) throws IOException {
      super(getPlatformClassLoader());
      files = Jars.read(new ByteArrayInputStream(Jars.read(outer).get(inner)));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = files.get(name.replace('.', '/') + ".class");
      if (bytes == null) throw new ClassNotFoundException(name);
      return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    public InputStream getResourceAsStream(String name) {
      return files.containsKey(name) ? new ByteArrayInputStream(files.get(name)) : null;
    }
  }

  @Test
  void itRunsFromInsideAnotherJar(@TempDir Path folder) throws Exception {
    byte[] inner = Files.readAllBytes(Jars.write(folder.resolve("inner.jar"), dyadAndProbe()));
    Path outer = Jars.write(folder.resolve("outer.jar"), Map.of("lib/inner.jar", inner));
    Class<?> probe = new NestedLoader(outer, "lib/inner.jar").loadClass(PROBE);
    assertNotSame(Probe.class, probe);
    assertEquals(Jars.PROBE_RESULTS, probe.getMethod("results").invoke(null));
  }
}
