import dyad.DataType;
import dyad.Dyad;
import dyad.NDArray;
import dyad.Op;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;

/** Prints a digest of each op's results in each type, to compare between machines. */
public final class Digests {
  private static final int LENGTH = 3001;
  private static final double[] SPECIAL = {0, -0.0, 1, -1, 2, 0.5, 1e-40, 1e-310, 1e300, Double.NaN,
      Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

  private Digests() {}

  public static void main(String[] args) {
    if (Dyad.cpuTarget().equals("baseline"))
      throw new IllegalStateException("the vector kernels did not load");
    var random = new Random(1);
    for (DataType type : DataType.values()) {
      NDArray x = values(random, type);
      NDArray y = values(random, type);
      for (Op op : Op.values()) System.out.println(op + " " + type + " " + digest(op, x, y));
    }
  }

  private static NDArray values(Random random, DataType type) {
    var values = new double[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      values[i] = random.nextInt(8) == 0
          ? SPECIAL[random.nextInt(SPECIAL.length)]
          : Math.scalb(random.nextDouble() - 0.25, random.nextInt(i % 2 == 0 ? 6 : 70));
    }
    return NDArray.of(values).castTo(type);
  }

  // An op takes the most extras that it accepts. The last of three or four is a condition's mode.
  // A count of -1 leaves out y too.
  private static String digest(Op op, NDArray x, NDArray y) {
    for (int count = 4; count >= -1; count--) {
      NDArray z;
      try {
        z = apply(op, x, y, count);
      } catch (IllegalArgumentException refused) {
        continue;
      }
      // The sign and the payload of a NaN are not specified.
      try (z; NDArray isNumber = z.eq(z); NDArray numbers = withoutNans(z)) {
        var checksum = new CRC32();
        checksum.update(isNumber.asByteBuffer());
        checksum.update(numbers.asByteBuffer());
        return Long.toHexString(checksum.getValue());
      }
    }
    return "refused";
  }

  private static NDArray apply(Op op, NDArray x, NDArray y, int extraCount) {
    if (op == Op.WHERE) return NDArray.where(x, y, x);
    if (extraCount < 0) return op.apply(x);
    return op.apply(x, y, Arrays.copyOf(new Number[] {0.25, 1, 2, 3}, extraCount));
  }

  private static NDArray withoutNans(NDArray z) { return Op.REPLACE_NANS.apply(z, z.dup().assign(0)); }
}
