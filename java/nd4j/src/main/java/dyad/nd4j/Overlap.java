package dyad.nd4j;

import static dyad.nd4j.Shapes.extent;
import static dyad.nd4j.Shapes.nextLongAxis;
import static dyad.nd4j.Shapes.rank;
import static dyad.nd4j.Shapes.stride;

/** Tells whether the order in which a call visits its elements could matter. */
final class Overlap {
  private Overlap() {}

  static final class Operand {
    final long address;
    final long[] info;
    final int elementSize;

    Operand(long address, long[] info, int elementSize) {
      this.address = address;
      this.info = info;
      this.elementSize = elementSize;
    }

    /**
     * Returns the bytes that its axes span, without those whose stride is a multiple of a pitch that is not
     * 0.
     */
    long span(long pitch) {
      long bytes = elementSize;
      for (int axis = 0; axis < rank(info); axis++) {
        long step = stride(info, axis) * elementSize;
        if (pitch == 0 || step % pitch != 0) bytes += (extent(info, axis) - 1) * step;
      }
      return bytes;
    }
  }

  /** Returns false if the two are one view, or surely share no element. ND4J makes no negative strides. */
  static boolean isPartial(Operand input, Operand z) {
    long distance = z.address - input.address;
    if (distance >= input.span(0) || -distance >= z.span(0) || isSameView(input, z)) return false;
    // Two blocks of a matrix's columns interleave. They are apart if they are so within one row.
    for (int axis = 0; axis < rank(z.info); axis++) {
      long pitch = stride(z.info, axis) * z.elementSize;
      if (pitch <= 0) continue;
      long within = Math.floorMod(distance, pitch);
      if (within >= input.span(pitch) && pitch - within >= z.span(pitch)) return false;
    }
    return true;
  }

  private static boolean isSameView(Operand a, Operand b) {
    if (a.address != b.address || a.elementSize != b.elementSize) return false;
    int i = nextLongAxis(a.info, 0);
    int j = nextLongAxis(b.info, 0);
    while (i < rank(a.info) && j < rank(b.info) && extent(a.info, i) == extent(b.info, j)
        && stride(a.info, i) == stride(b.info, j)) {
      i = nextLongAxis(a.info, i + 1);
      j = nextLongAxis(b.info, j + 1);
    }
    return i == rank(a.info) && j == rank(b.info);
  }
}
