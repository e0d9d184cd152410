package dyad.nd4j;

/**
 * Stock's rules for shapes, where they agree with Dyad's. An array is given by its shape info: {@code rank,
 * extents, strides, flags, element-wise stride, order}.
 */
final class Shapes {
  private Shapes() {}

  static int rank(long[] info) { return (int) info[0]; }

  static long extent(long[] info, int axis) { return info[1 + axis]; }

  static long stride(long[] info, int axis) { return info[1 + rank(info) + axis]; }

  /** Returns the word that has the type's bits. */
  static long flags(long[] info) { return info[info.length - 3]; }

  /**
   * Returns whether the strides are what the order and the element-wise stride say, and none is negative.
   * Most of stock's loops ignore the strides unless the element-wise stride is 0.
   */
  static boolean orderMatchesStrides(long[] info) {
    long expected = elementWiseStride(info);
    for (int i = 0; i < rank(info); i++) {
      int axis = order(info) == 'f' ? i : rank(info) - 1 - i;
      if (extent(info, axis) == 1) continue;
      if (stride(info, axis) < 0 || (expected != 0 && stride(info, axis) != expected)) return false;
      expected *= extent(info, axis);
    }
    return true;
  }

  /** Returns the first axis, from the given axis on, whose extent is over 1, or the rank. */
  private static int nextLongAxis(long[] info, int axis) {
    while (axis < rank(info) && extent(info, axis) == 1) axis++;
    return axis;
  }

  static boolean haveOneShape(long[] a, long[] b) {
    if (rank(a) != rank(b)) return false;
    for (int axis = 0; axis < rank(a); axis++) {
      if (extent(a, axis) != extent(b, axis)) return false;
    }
    return true;
  }

  /** Returns whether the axes whose extents are over 1 have the same extents and strides. */
  static boolean haveSameLongAxes(long[] a, long[] b) {
    int i = nextLongAxis(a, 0);
    int j = nextLongAxis(b, 0);
    while (i < rank(a) && j < rank(b) && extent(a, i) == extent(b, j) && stride(a, i) == stride(b, j)) {
      i = nextLongAxis(a, i + 1);
      j = nextLongAxis(b, j + 1);
    }
    return i == rank(a) && j == rank(b);
  }

  static boolean areEqual(long[][] infos) {
    for (long[] info : infos) {
      if (!haveOneShape(info, infos[0])) return false;
    }
    return true;
  }

  /** Returns whether an input broadcasts to z's shape. */
  static boolean fits(long[] input, long[] z) {
    int missing = rank(z) - rank(input);
    if (missing < 0) return false;
    for (int axis = 0; axis < rank(input); axis++) {
      if (extent(input, axis) != 1 && extent(input, axis) != extent(z, missing + axis)) return false;
    }
    return true;
  }

  /** Returns whether z has exactly the shape that x and y broadcast to. */
  static boolean broadcastTo(long[] x, long[] y, long[] z) {
    if (rank(z) != Math.max(rank(x), rank(y))) return false;
    // Stock takes some arrays of one element for scalars, and then drops their axes.
    if ((rank(x) > rank(y) && length(x) == 1) || (rank(y) > rank(x) && length(y) == 1)) return false;
    for (int fromLast = 1; fromLast <= rank(z); fromLast++) {
      long a = fromLast > rank(x) ? 1 : extent(x, rank(x) - fromLast);
      long b = fromLast > rank(y) ? 1 : extent(y, rank(y) - fromLast);
      if ((a != b && a != 1 && b != 1) || extent(z, rank(z) - fromLast) != Math.max(a, b)) return false;
    }
    return true;
  }

  /**
   * Returns whether a legacy op pairs these in C order. Where the shapes differ by more than axes of extent
   * 1, it may follow the order of memory instead.
   */
  static boolean pairInOrder(long[] a, long[] b) {
    int i = nextLongAxis(a, 0);
    int j = nextLongAxis(b, 0);
    while (i < rank(a) && j < rank(b) && extent(a, i) == extent(b, j)) {
      i = nextLongAxis(a, i + 1);
      j = nextLongAxis(b, j + 1);
    }
    if (i == rank(a) && j == rank(b)) return true;
    return length(a) == length(b) && order(a) == 'c' && order(b) == 'c';
  }

  /** Returns whether z has the shape of a reduction of x over some axes, which it either keeps or drops. */
  static boolean isReduced(long[] z, long[] x, long axes, boolean keepsAxes) {
    if (rank(z) != rank(x) - (keepsAxes ? 0 : Long.bitCount(axes))) return false;
    int next = 0;
    for (int axis = 0; axis < rank(x); axis++) {
      boolean isGone = Axes.has(axes, axis);
      if ((keepsAxes || !isGone) && extent(z, next++) != (isGone ? 1 : extent(x, axis))) return false;
    }
    return true;
  }

  /** Returns the axes along which a part is shorter than a whole of the same rank. */
  static long axesShorterThan(long[] whole, long[] part) {
    long axes = 0;
    for (int axis = 0; axis < rank(whole); axis++)
      axes |= extent(part, axis) < extent(whole, axis) ? 1L << axis : 0;
    return axes;
  }

  /** Returns whether the elements follow each other in memory, in C order. */
  static boolean isInCOrder(long[] info) {
    long expected = 1;
    for (int axis = rank(info) - 1; axis >= 0; axis--) {
      if (extent(info, axis) != 1 && stride(info, axis) != expected) return false;
      expected *= extent(info, axis);
    }
    return true;
  }

  /**
   * Returns y's shape info with z's rank, and y's axes in place of those of z that have a bit in {@code
   * axes}. It returns null if their extents differ.
   */
  static long[] alongAxes(long[] y, long[] z, long axes) {
    if (axes == 0) return null;
    int rank = rank(z);
    var moved = new long[2 * rank + 4];
    moved[0] = rank;
    System.arraycopy(y, y.length - 3, moved, moved.length - 3, 3);
    int from = nextLongAxis(y, 0);
    for (int axis = 0; axis < rank; axis++) {
      moved[1 + axis] = 1;
      if ((axes >> axis & 1) == 0 || extent(z, axis) == 1) continue;
      if (from == rank(y) || extent(y, from) != extent(z, axis)) return null;
      moved[1 + axis] = extent(y, from);
      moved[1 + rank + axis] = stride(y, from);
      from = nextLongAxis(y, from + 1);
    }
    // Stock may broadcast a y of z's rank as it stands, whatever the axes say.
    return from == rank(y) && (rank(y) != rank || haveOneShape(y, moved)) ? moved : null;
  }

  private static long length(long[] info) {
    long length = 1;
    for (int axis = 0; axis < rank(info); axis++) length *= extent(info, axis);
    return length;
  }

  private static long elementWiseStride(long[] info) { return info[info.length - 2]; }

  private static long order(long[] info) { return info[info.length - 1]; }
}
