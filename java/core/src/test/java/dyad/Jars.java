package dyad;

import client.Probe;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Reads and writes jars, as maps from a file's name to its bytes. */
final class Jars {
  static final Path DYAD = locate(Dyad.class);
  static final Path TEST_CLASSES = locate(Probe.class);
  static final String PROBE_RESULTS = "[21, 42] 8 4";

  private static final int PIECE = 4096;

  private Jars() {}

  static Map<String, byte[]> read(Path jar) throws IOException { return read(Files.newInputStream(jar)); }

  static Map<String, byte[]> read(InputStream jar) throws IOException {
    var files = new TreeMap<String, byte[]>();
    try (var in = new ZipInputStream(jar)) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        if (!entry.isDirectory()) files.put(entry.getName(), in.readAllBytes());
      }
    }
    return files;
  }

  static Path write(Path jar, Map<String, byte[]> files) throws IOException {
    try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.setLevel(0);
      for (var file : files.entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        // Under -Xcheck:jni, each of the deflater's many native calls copies the whole array that it was
        // given.
        byte[] bytes = file.getValue();
        for (int at = 0; at < bytes.length; at += PIECE)
          out.write(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + PIECE)));
      }
    }
    return jar;
  }

  private static Path locate(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
