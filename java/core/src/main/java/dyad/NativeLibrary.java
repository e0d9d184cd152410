package dyad;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Loads the JNI library, from the jar unless a property names another. */
final class NativeLibrary {
  private static final String NAME = "libdyad_jni.so";
  private static final List<String> PLATFORMS = List.of("linux-x86_64", "linux-aarch64");
  private static final String JNI_CLASS_PROPERTY = "Dyad.jniClass";

  private NativeLibrary() {}

  static void load() {
    String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-"
        + System.getProperty("os.arch").replace("amd64", "x86_64");
    if (System.getProperty(Property.LIBRARY) == null && !isInJar(platform)) {
      throw new UnsatisfiedLinkError("Dyad has no native code for " + platform + ". This jar has it for "
          + PLATFORMS.stream().filter(NativeLibrary::isInJar).collect(Collectors.toList()) + ".");
    }
    var failures = new StringBuilder();
    for (String property : propertiesToTry()) {
      String path = System.getProperty(property, "");
      try {
        if (property.equals(Property.LIBRARY)) {
          loadFile(Path.of(path).toAbsolutePath());
        } else {
          extractAndLoad(platform, Path.of(path).toAbsolutePath());
        }
        return;
      } catch (IOException | InvalidPathException | LinkageError e) {
        failures.append("\n  ").append(property).append('=').append(path).append(": ").append(e);
      }
    }
    throw new UnsatisfiedLinkError("Dyad could not load its native library. It tried:" + failures
        + "\nSet -Ddyad.tmpdir to a folder that can be written and is not mounted noexec, or -Ddyad.library"
        + " to a " + NAME + " built for this machine.");
  }

  private static List<String> propertiesToTry() {
    for (String override : List.of(Property.LIBRARY, Property.TMPDIR)) {
      if (System.getProperty(override) != null) return List.of(override);
    }
    return List.of("java.io.tmpdir", "user.home"); // the first is often mounted noexec
  }

  // Each load has a private folder: a JVM lets only one class loader have a file, and JVMs must not see each
  // other's half-written ones. Linux keeps a loaded library after its file is deleted.
  private static void extractAndLoad(String platform, Path parent) throws IOException {
    Path file = Files.createTempDirectory(parent, "libdyad-").resolve(NAME);
    try {
      try (InputStream bytes = open(platform)) {
        Files.copy(bytes, file);
      }
      loadFile(file);
    } finally {
      file.toFile().delete();
      file.getParent().toFile().delete();
    }
  }

  // A shading tool may have moved these classes, so a property tells the library where they are. The JVM has
  // one object for each string constant, so every copy of Dyad takes the same lock.
  private static void loadFile(Path file) {
    synchronized (JNI_CLASS_PROPERTY) {
      System.setProperty(JNI_CLASS_PROPERTY, Jni.class.getName());
      try {
        System.load(file.toString());
      } finally {
        System.clearProperty(JNI_CLASS_PROPERTY);
      }
    }
  }

  private static boolean isInJar(String platform) {
    try (InputStream bytes = open(platform)) {
      return bytes != null;
    } catch (IOException failedToClose) {
      return true;
    }
  }

  // The name is relative to the package, and so moves with it.
  private static InputStream open(String platform) {
    return NativeLibrary.class.getResourceAsStream(platform + "/" + NAME);
  }
}
