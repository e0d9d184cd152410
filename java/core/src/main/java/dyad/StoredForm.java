package dyad;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * Frames a serialised object as a version, a body, and the CRC-32 of the two. Programs store these streams,
 * so every release reads all earlier versions.
 */
final class StoredForm {
  private static final int VERSION = 1;

  private StoredForm() {}

  interface Writer {
    void write(DataOutput body) throws IOException;
  }

  interface Reader {
    /** It may throw an {@link IllegalArgumentException} for a body that makes no sense. */
    void read(DataInput body) throws IOException;
  }

  static void write(ObjectOutputStream out, Writer writer) throws IOException {
    out.defaultWriteObject();
    var checksum = new CRC32();
    var body = new DataOutputStream(new CheckedOutputStream(out, checksum));
    body.writeByte(VERSION);
    writer.write(body);
    out.writeInt((int) checksum.getValue());
  }

  static void read(ObjectInputStream in, Reader reader) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    var checksum = new CRC32();
    var body = new DataInputStream(new CheckedInputStream(in, checksum));
    try {
      int version = body.readUnsignedByte();
      Require.that(
          version == VERSION, "its form has version %d, and this release reads only %d", version, VERSION);
      reader.read(body);
      Require.that(in.readInt() == (int) checksum.getValue(), "its checksum is wrong");
    } catch (IllegalArgumentException | DyadException.OutOfMemory e) {
      throw new InvalidObjectException("Dyad cannot read a serialised object: " + e.getMessage());
    }
  }
}
