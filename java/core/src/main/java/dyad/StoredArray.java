package dyad;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Stands for an {@link NDArray} in a serialised stream. The body of its {@link StoredForm} is the type's
 * name, the rank as a byte, each extent as a long, and the elements in C order and little-endian.
 */
final class StoredArray implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int PIECE_BYTES = 1 << 18;

  private transient NDArray array;

  // These hold what has been read. The array is made only once all of it has come, since a damaged shape
  // could ask for any amount of memory.
  private transient DataType type;
  private transient long[] shape;
  private transient List<NDArray> pieces;

  StoredArray(NDArray array) { this.array = array; }

  private void writeObject(ObjectOutputStream out) throws IOException {
    StoredForm.write(out, this::writeBody);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    pieces = new ArrayList<>();
    try {
      StoredForm.read(in, this::readBody, this::joinPieces);
    } finally {
      pieces.forEach(NDArray::close);
    }
  }

  private Object readResolve() { return array; }

  private void writeBody(DataOutput body) throws IOException {
    body.writeUTF(array.dataType().name());
    body.writeByte(array.rank());
    for (long extent : array.shape()) body.writeLong(extent);
    try (NDArray copy = array.isContiguousOnHost() ? null : array.toHost();
        NDArray bytes = (copy == null ? array : copy).bytes()) {
      for (long start = 0, total = bytes.length(); start < total; start += PIECE_BYTES) {
        try (NDArray piece = bytes.slice(0, start, Math.min(start + PIECE_BYTES, total))) {
          body.write(piece.toByteArray());
        }
      }
    }
  }

  private void readBody(DataInput body) throws IOException {
    type = DataType.valueOf(body.readUTF());
    shape = new long[body.readUnsignedByte()];
    // If this overflows, the engine refuses the shape.
    long left = Jni.elementSize(type.ordinal());
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = body.readLong();
      left *= shape[axis];
    }
    for (; left > 0; left -= PIECE_BYTES) {
      var piece = new byte[(int) Math.min(left, PIECE_BYTES)];
      body.readFully(piece);
      pieces.add(NDArray.of(piece));
    }
  }

  private void joinPieces() {
    array = NDArray.zeros(type, shape);
    try (NDArray bytes = array.bytes()) {
      long start = 0;
      for (NDArray piece : pieces) {
        try (NDArray place = bytes.slice(0, start, start + piece.length())) {
          start += place.assign(piece).length();
        }
      }
    }
  }
}
