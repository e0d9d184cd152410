package dyad;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Where a view's elements are, counted from the first of the array that it is taken from. */
record Layout(long offset, long[] shape, long[] strides) {
  Layout transpose() { return permute(IntStream.range(0, rank()).map(axis -> rank() - 1 - axis).toArray()); }

  Layout permute(int[] axes) {
    boolean isPermutation =
        Arrays.equals(IntStream.of(axes).sorted().toArray(), IntStream.range(0, rank()).toArray());
    Require.that(isPermutation, "%s is not an order of the axes of shape %s", Arrays.toString(axes), shape);
    return pick(axes);
  }

  Layout slice(int axis, long start, long stop, long step) {
    long extent = extent(axis);
    Require.that(step != 0, "a slice's step cannot be 0");
    boolean fits = step > 0 ? 0 <= start && start <= stop && stop <= extent
                            : -1 <= stop && stop <= start && start < extent;
    Require.that(fits,
        "%d to %d by %d is not a slice of axis %d of shape %s; indices count from 0, and are not clipped",
        start, stop, step, axis, shape);
    long count = start == stop ? 0 : (stop - start - Long.signum(step)) / step + 1;
    var slice = new Layout(offset + start * strides[axis], shape.clone(), strides.clone());
    slice.shape[axis] = count;
    if (count > 1) slice.strides[axis] *= step;
    return slice;
  }

  Layout select(int axis, long index) {
    Require.that(
        0 <= index && index < extent(axis), "index %d is outside axis %d of shape %s", index, axis, shape);
    return slice(axis, index, index + 1, 1).pick(IntStream.range(0, rank()).filter(a -> a != axis).toArray());
  }

  Layout element(long[] index) {
    Require.that(index.length == rank(), "%s is not an index of shape %s", index, shape);
    Layout element = this;
    for (int axis = rank() - 1; axis >= 0; axis--) {
      Require.that(0 <= index[axis] && index[axis] < shape[axis], "%s is outside shape %s", index, shape);
      element = element.select(axis, index[axis]);
    }
    return element;
  }

  // From the last axis to the first, old axes are merged into a run of evenly spaced elements until the next
  // new axis divides it.
  Layout reshape(long[] wanted) {
    long[] extents = resolve(wanted);
    var steps = new long[extents.length];
    if (product(shape) == 0) return new Layout(offset, extents, steps);
    int old = rank();
    long run = 1;
    long step = 1;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      while (run % extents[axis] != 0) {
        if (shape[--old] == 1) continue;
        if (run == 1) step = strides[old];
        Require.that(strides[old] == step * run, "shape %s with strides %s has no view of shape %s; dup() it",
            shape, strides, extents);
        run *= shape[old];
      }
      steps[axis] = step;
      step *= extents[axis];
      run /= extents[axis];
    }
    return new Layout(offset, extents, steps);
  }

  /** Fills in the extent that is -1, if any. */
  private long[] resolve(long[] wanted) {
    long length = product(shape);
    long known = product(Arrays.stream(wanted).filter(extent -> extent != -1).toArray());
    long unknowns = Arrays.stream(wanted).filter(extent -> extent == -1).count();
    boolean fits = unknowns == 0 ? known == length : unknowns == 1 && known > 0 && length % known == 0;
    Require.that(fits, "shape %s cannot become %s", shape, wanted);
    return Arrays.stream(wanted).map(extent -> extent == -1 ? length / known : extent).toArray();
  }

  /** Returns -1 for a negative extent or an overflow. */
  private static long product(long[] extents) {
    if (Arrays.stream(extents).anyMatch(extent -> extent < 0)) return -1;
    if (Arrays.stream(extents).anyMatch(extent -> extent == 0)) return 0;
    long product = 1;
    for (long extent : extents) {
      if (product > Long.MAX_VALUE / extent) return -1;
      product *= extent;
    }
    return product;
  }

  private int rank() { return shape.length; }

  private long extent(int axis) {
    Require.that(0 <= axis && axis < rank(), "shape %s has no axis %d", shape, axis);
    return shape[axis];
  }

  private Layout pick(int[] axes) {
    return new Layout(offset, IntStream.of(axes).mapToLong(axis -> shape[axis]).toArray(),
        IntStream.of(axes).mapToLong(axis -> strides[axis]).toArray());
  }
}
