package dyad.nd4j;

import static dyad.nd4j.Types.FLOATS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows that move data for convolutions. An image has the axes [batch, channel, height, width], and its
 * columns have [batch, channel, kernel height, kernel width, windows down, windows across].
 */
final class Windows {
  private static final int ARGUMENTS = 9;

  private Windows() {}

  static void addTo(Table table) {
    table.add(FLOATS, new Row(1, Windows::imageToColumns).moving(Windows::fitImageToColumns), "im2col");
    table.add(FLOATS, new Row(1, Windows::columnsToImage).moving(Windows::fitColumnsToImage), "col2im");
  }

  /** The indices from {@code first} on. */
  private static final class Range {
    final long first;
    long count;

    Range(long first, long count) {
      this.first = first;
      this.count = count;
    }
  }

  /** How the windows lie along the height or the width of an image. */
  private static final class Axis {
    final long size;
    final long kernel;
    final long windows;
    final long stride;
    final long padding;
    final long dilation;

    /** The axis is 0 for the height. The arguments have the strides at this index, and then the paddings. */
    Axis(View image, View columns, int axis, long[] arguments, int strides) {
      size = image.extents[2 + axis];
      kernel = columns.extents[2 + axis];
      windows = columns.extents[4 + axis];
      stride = arguments[strides + axis];
      padding = arguments[strides + 2 + axis];
      dilation = arguments[6 + axis];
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

  /** The arguments are pairs of kernel sizes, strides, paddings and dilations, and then 1 for "same" mode. */
  private static boolean fitImageToColumns(Call call) {
    View image = View.of(call, 0);
    View columns = View.of(call, 1);
    long[] arguments = call.integers();
    // A real argument is a value for the padding.
    if (!fit(image, columns, arguments, 2)
        || Arrays.stream(call.reals()).anyMatch(value -> Double.compare(value, 0) != 0))
      return false;
    for (int i = 0; i < 2; i++) {
      var axis = new Axis(image, columns, i, arguments, 2);
      long room = arguments[8] > 0 ? axis.size - 1
                                   : axis.size + 2 * axis.padding - (axis.kernel - 1) * axis.dilation - 1;
      if (axis.kernel != arguments[i] || axis.windows != Math.floorDiv(room, axis.stride) + 1) return false;
    }
    return true;
  }

  /** The arguments are pairs of strides, paddings, image sizes and dilations, and a mode that is not used. */
  private static boolean fitColumnsToImage(Call call) {
    View image = View.of(call, 1);
    long[] arguments = call.integers();
    return fit(image, View.of(call, 0), arguments, 0) && image.extents[2] == arguments[4]
        && image.extents[3] == arguments[5];
  }

  private static boolean fit(View image, View columns, long[] arguments, int strides) {
    if (image.extents.length != 4 || columns.extents.length != 6 || arguments.length != ARGUMENTS)
      return false;
    // Stock multiplies the arguments in 32 bits.
    if (Arrays.stream(arguments).anyMatch(value -> value < 0 || value > Short.MAX_VALUE)) return false;
    return Arrays.equals(image.extents, 0, 2, columns.extents, 0, 2) && arguments[strides] > 0
        && arguments[strides + 1] > 0 && arguments[6] > 0 && arguments[7] > 0;
  }

  /**
   * The windows that touch no padding are one copy from a view that overlaps itself. The borders follow
   * suit.
   */
  private static void imageToColumns(Call call) {
    View image = View.of(call, 0);
    View columns = View.of(call, 1);
    var down = new Axis(image, columns, 0, call.integers(), 2);
    var across = new Axis(image, columns, 1, call.integers(), 2);
    long[] from = image.strides;
    long[] to = columns.strides;
    long[] overlapping = {from[0], from[1], down.dilation * from[2], across.dilation * from[3],
        down.stride * from[2], across.stride * from[3]};
    List<Range> groupsAcross = across.groups();
    for (Range rows : down.groups()) {
      for (Range cells : groupsAcross) {
        long[] extents = {
            image.extents[0], image.extents[1], down.kernel, across.kernel, rows.count, cells.count};
        View block = columns.at(rows.first * to[4] + cells.first * to[5], extents, to);
        Range high = down.tapsInside(rows.first);
        Range wide = across.tapsInside(cells.first);
        if (high.count < down.kernel || wide.count < across.kernel) block.clear();
        if (high.count == 0 || wide.count == 0) continue;
        long[] inside = {extents[0], extents[1], high.count, wide.count, rows.count, cells.count};
        long corner =
            down.pixel(high.first, rows.first) * from[2] + across.pixel(wide.first, cells.first) * from[3];
        block.at(high.first * to[2] + wide.first * to[3], inside, to)
            .assign(image.at(corner, inside, overlapping));
      }
    }
  }

  /**
   * Adds each tap's plane to the image. Going from the last tap gives each pixel its terms in stock's order.
   */
  private static void columnsToImage(Call call) {
    View columns = View.of(call, 0);
    View image = View.of(call, 1);
    var down = new Axis(image, columns, 0, call.integers(), 0);
    var across = new Axis(image, columns, 1, call.integers(), 0);
    long[] from = columns.strides;
    long[] to = image.strides;
    long[] ofPlane = {from[0], from[1], from[4], from[5]};
    long[] ofPixels = {to[0], to[1], down.stride * to[2], across.stride * to[3]};
    image.clear();
    for (long y = down.kernel - 1; y >= 0; y--) {
      for (long x = across.kernel - 1; x >= 0; x--) {
        Range rows = down.windowsInside(y);
        Range cells = across.windowsInside(x);
        if (rows.count == 0 || cells.count == 0) continue;
        long[] extents = {image.extents[0], image.extents[1], rows.count, cells.count};
        long plane = y * from[2] + x * from[3] + rows.first * from[4] + cells.first * from[5];
        long corner = down.pixel(y, rows.first) * to[2] + across.pixel(x, cells.first) * to[3];
        image.at(corner, extents, ofPixels).add(columns.at(plane, extents, ofPlane));
      }
    }
  }
}
