package dyad.nd4j;

/** Sets of axes, each as a long with a bit for each axis. 0 stands for a list that is left to stock. */
final class Axes {
  /** Each set of axes has a formula of its own, so this bounds their number. */
  static final int MOST = 8;

  private Axes() {}

  static long all(int rank) { return rank > MOST ? 0 : (1L << rank) - 1; }

  /**
   * Takes a list as stock does: a negative axis counts from the last, and no axes or the greatest int stand
   * for all of them. Stock's loops expect the axes in rising order.
   */
  static long of(int rank, long... list) {
    if (rank > MOST || list.length == 0 || (list.length == 1 && list[0] == Integer.MAX_VALUE))
      return all(rank);
    long axes = 0;
    for (long given : list) {
      long axis = given < 0 ? given + rank : given;
      if (axis < 0 || axis >= rank || axes >> axis != 0) return 0;
      axes |= 1L << axis;
    }
    return axes;
  }

  static boolean has(long axes, int axis) { return (axes >> axis & 1) != 0; }

  /** Ignores the bits after those of the axes. */
  static int[] list(long axes) {
    var list = new int[Long.bitCount(axes & all(MOST))];
    for (int i = 0; i < list.length; i++, axes &= axes - 1) list[i] = Long.numberOfTrailingZeros(axes);
    return list;
  }

  /** Returns the number of an array's elements that a reduction over these axes makes into one. */
  static long span(long axes, long[] info) {
    long count = 1;
    for (int axis = 0; axis < Shapes.rank(info); axis++)
      count *= has(axes, axis) ? Shapes.extent(info, axis) : 1;
    return count;
  }
}
