package dyad;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * Stands for an {@link NDArray} in a serialised stream. The body of its {@link StoredForm} is the type's
 * name, the rank as a byte, each extent as a long, and the elements in C order and little-endian.
 */
final class StoredArray implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int PIECE_BYTES = 1 << 18;

  private transient NDArray array;

  StoredArray(NDArray array) { this.array = array; }

  private void writeObject(ObjectOutputStream out) throws IOException {
    StoredForm.write(out, this::writeBody);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    try {
      StoredForm.read(in, this::readBody);
    } catch (IOException e) {
      if (array != null) array.close();
      throw e;
    }
  }

  private Object readResolve() { return array; }

  private void writeBody(DataOutput body) throws IOException {
    body.writeUTF(array.dataType().name());
    body.writeByte(array.rank());
    for (long extent : array.shape()) body.writeLong(extent);
    try (NDArray copy = array.isContiguousOnHost() ? null : array.toHost()) {
      forEachPiece(copy == null ? array : copy, piece -> body.write(piece.toByteArray()));
    }
  }

  private void readBody(DataInput body) throws IOException {
    DataType type = DataType.valueOf(body.readUTF());
    var shape = new long[body.readUnsignedByte()];
    for (int axis = 0; axis < shape.length; axis++) shape[axis] = body.readLong();
    // A page takes memory only once it is written, so a damaged shape takes no more than the stream holds.
    array = new NDArray(() -> Jni.unset(type.ordinal(), shape));
    forEachPiece(array, piece -> {
      var bytes = new byte[(int) piece.length()];
      body.readFully(bytes);
      piece.copyFrom(bytes);
    });
  }

  private interface PieceAction {
    void accept(NDArray bytes) throws IOException;
  }

  private static void forEachPiece(NDArray contiguous, PieceAction action) throws IOException {
    try (NDArray bytes = contiguous.bytes()) {
      for (long start = 0, total = bytes.length(); start < total; start += PIECE_BYTES) {
        try (NDArray piece = bytes.slice(0, start, Math.min(start + PIECE_BYTES, total))) {
          action.accept(piece);
        }
      }
    }
  }
}
