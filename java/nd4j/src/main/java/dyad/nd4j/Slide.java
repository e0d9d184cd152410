package dyad.nd4j;

import java.util.ArrayList;
import java.util.List;

/** How windows lie along the height or the width of an image. */
final class Slide {
  /** The indices from {@code first} on. */
  static final class Range {
    final long first;
    long count;

    Range(long first, long count) {
      this.first = first;
      this.count = count;
    }
  }

  final long size;
  final long kernel;
  final long windows;
  final long stride;
  final long padding;
  final long dilation;

  Slide(long size, long kernel, long windows, long stride, long padding, long dilation) {
    this.size = size;
    this.kernel = kernel;
    this.windows = windows;
    this.stride = stride;
    this.padding = padding;
    this.dilation = dilation;
  }

  /** Returns whether there are as many windows as stock makes, in its "same" mode or its plain one. */
  boolean fillsImage(boolean isSameMode) {
    long room = isSameMode ? size - 1 : size + 2 * padding - (kernel - 1) * dilation - 1;
    return windows == Math.floorDiv(room, stride) + 1;
  }

  /** Returns where a tap of the kernel falls in the image, for a window. */
  long pixel(long tap, long window) { return window * stride + tap * dilation - padding; }

  Range tapsInside(long window) { return inside(pixel(0, window), dilation, kernel); }

  Range windowsInside(long tap) { return inside(pixel(tap, 0), stride, windows); }

  /** Groups the neighbouring windows that have the same taps inside the image. */
  List<Range> groups() {
    var groups = new ArrayList<Range>();
    Range before = null;
    for (long window = 0; window < windows; window++) {
      Range taps = tapsInside(window);
      if (before == null || taps.first != before.first || taps.count != before.count)
        groups.add(new Range(window, 0));
      groups.get(groups.size() - 1).count++;
      before = taps;
    }
    return groups;
  }

  private Range inside(long start, long step, long count) {
    long first = Math.max(0, -Math.floorDiv(start, step));
    long end = Math.min(count, Math.floorDiv(size - 1 - start, step) + 1);
    return new Range(first, Math.max(0, end - first));
  }
}
