package dyad;

import static dyad.Support.*;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NpyTest {
  @Test
  void everyTypeAndLayoutComesBack(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("an array.npy");
    for (DataType type : DataType.values()) {
      NDArray a = random(new Random(8), type, 4, 5);
      for (NDArray view :
          List.of(a, a.transpose(), a.slice(1, 4, 0, -2), a.slice(0, 1, 1), a.select(0, 1).select(0, 2))) {
        view.saveNpy(file);
        assertIdentical(view, NDArray.loadNpy(file), type.name());
      }
    }
  }

  @Test
  void readsAnotherWritersFile(@TempDir Path folder) throws IOException {
    byte[] header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }\n".getBytes(US_ASCII);
    var bytes = ByteBuffer.allocate(10 + header.length + 8);
    bytes.put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (byte) header.length, 0}).put(header);
    bytes.asShortBuffer().put(new short[] {1, 2, 300, -4});
    NDArray a = NDArray.loadNpy(Files.write(folder.resolve("a.npy"), bytes.array()));
    assertEquals(DataType.INT16, a.dataType());
    assertHolds(a, 1, 300, 2, -4);
  }

  @Test
  void aBadFileIsAnIoExceptionThatNamesIt(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("a.npy");
    assertFails(IOException.class, file + ": No such file", () -> NDArray.loadNpy(file));
    assertFails(IOException.class, "cannot read " + folder, () -> NDArray.loadNpy(folder));
    assertFails(IOException.class, "cannot write", () -> counting(2).saveNpy(file.resolve("b.npy")));
    counting(100).saveNpy(file);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 200));
    assertFails(IOException.class, file + ": it is truncated", () -> NDArray.loadNpy(file));
    Files.write(file, new byte[] {-1, -2, -3, -4, -5, -6, -7, -8, -9, -10});
    assertFails(IOException.class, "cannot read " + file, () -> NDArray.loadNpy(file));

    assertRefused("the file is null", () -> NDArray.loadNpy(null));
    Path elsewhere = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("a.npy");
    assertRefused("not on the default file system", () -> counting(2).saveNpy(elsewhere));
  }
}
