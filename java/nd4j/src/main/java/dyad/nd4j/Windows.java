package dyad.nd4j;

import static dyad.nd4j.Types.FLOATS;

import dyad.nd4j.Slide.Range;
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

  /** The axis is 0 for the height. The arguments have the strides at this index, and then the paddings. */
  private static Slide slide(View image, View columns, int axis, long[] arguments, int strides) {
    return new Slide(image.extents[2 + axis], columns.extents[2 + axis], columns.extents[4 + axis],
        arguments[strides + axis], arguments[strides + 2 + axis], arguments[6 + axis]);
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
      Slide axis = slide(image, columns, i, arguments, 2);
      if (axis.kernel != arguments[i] || !axis.fillsImage(arguments[8] > 0)) return false;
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
    Slide down = slide(image, columns, 0, call.integers(), 2);
    Slide across = slide(image, columns, 1, call.integers(), 2);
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
    Slide down = slide(image, columns, 0, call.integers(), 0);
    Slide across = slide(image, columns, 1, call.integers(), 0);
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
