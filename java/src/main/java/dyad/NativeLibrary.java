package dyad;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Loads the JNI library, from the jar unless a property names another. */
final class NativeLibrary {
  private static final String NAME = "libdyad_jni.so";

  private NativeLibrary() {}

  static void load() {
    var failures = new StringBuilder();
    for (String property : propertiesToTry()) {
      String path = System.getProperty(property, "");
      try {
        if (property.equals("dyad.library")) {
          System.load(Path.of(path).toAbsolutePath().toString());
        } else {
          extractAndLoad(Path.of(path).toAbsolutePath());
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
    for (String override : List.of("dyad.library", "dyad.tmpdir")) {
      if (System.getProperty(override) != null) return List.of(override);
    }
    return List.of("java.io.tmpdir", "user.home"); // the first is often mounted noexec
  }

  // Each load has a private folder: a JVM lets only one class loader have a file, and JVMs must not see each
  // other's half-written ones. Linux keeps a loaded library after its file is deleted.
  private static void extractAndLoad(Path parent) throws IOException {
    Path folder = Files.createTempDirectory(parent, "dyad-");
    try {
      extract(NAME, folder);
      System.load(folder.resolve(NAME).toString());
    } finally {
      folder.resolve(NAME).toFile().delete();
      folder.toFile().delete();
    }
  }

  private static void extract(String name, Path folder) throws IOException {
    String arch = System.getProperty("os.arch").replace("amd64", "x86_64");
    String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + arch;
    try (InputStream bytes = NativeLibrary.class.getResourceAsStream(platform + "/" + name)) {
      if (bytes == null) throw new IOException("this jar has no " + name + " for " + platform);
      Files.copy(bytes, folder.resolve(name));
    }
  }
}
