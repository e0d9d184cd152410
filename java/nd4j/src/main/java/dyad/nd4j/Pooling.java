package dyad.nd4j;

import static dyad.Term.input;
import static dyad.Term.where;
import static dyad.nd4j.Types.WIDE_FLOATS;

import dyad.Expression;
import dyad.NDArray;
import dyad.Term;
import dyad.nd4j.Slide.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * Pools images, and finds the gradients. A formula has an input for each tap of the kernel, which is a
 * strided view of the image. It takes the taps in stock's order, so ties, NaNs and roundings come out as in
 * stock.
 */
final class Pooling {
  private static final int MOST_TAPS = 49;
  // The integer arguments are pairs of kernel sizes, strides, paddings and dilations, and then these.
  private static final int SAME_MODE = 8;
  private static final int COUNTS_PADDING = 9;
  private static final int CHANNELS_LAST = 10;

  // A form's number is its count of taps. Further inputs are numbers.
  private static final Family MAXIMUM = new Family(taps -> {
    Term greatest = input((int) taps);
    for (int i = 0; i < taps; i++) greatest = where(input(i).gt(greatest), input(i), greatest);
    return new Term[] {greatest};
  });
  private static final Family AVERAGE = new Family(taps -> {
    Term sum = input(0).add(0);
    for (int i = 1; i < taps; i++) sum = sum.add(input(i));
    return new Term[] {sum.div(input((int) taps))};
  });
  private static final Family WINNER = new Family(taps -> {
    Term greatest = input((int) taps);
    Term winner = input((int) taps + 1);
    for (int i = 0; i < taps; i++) {
      Term wins = input(i).gt(greatest);
      winner = where(wins, input((int) taps + 1 + i), winner);
      greatest = where(wins, input(i), greatest);
    }
    return new Term[] {winner};
  });
  private static final Expression QUOTIENT = Expression.of(input(0).div(input(1)));
  private static final Expression ADD_TO_WINNERS =
      Expression.of(where(input(2).eq(input(3)), input(0).add(input(1)), input(0)));

  // These have the axes [batch, channel, height, width]. In a gradient's op, pooled is the given gradient.
  private final View image;
  private final View pooled;
  private final View result;
  private final Slide down;
  private final Slide across;
  private final long[] arguments;
  private final boolean isFloat32;

  private Pooling(Call call) {
    arguments = call.integers();
    image = channelsFirst(View.of(call, 0));
    pooled = channelsFirst(View.of(call, 1));
    result = channelsFirst(View.of(call, call.row.inputs));
    down = slide(0);
    across = slide(1);
    isFloat32 = call.type() == DataType.FLOAT;
  }

  static void addTo(Table table) {
    table.add(WIDE_FLOATS, row(1, Pooling::maximum), "maxpool2d");
    table.add(WIDE_FLOATS, row(1, Pooling::average), "avgpool2d");
    table.add(WIDE_FLOATS, row(2, Pooling::gradientOfMaximum), "maxpool2d_bp");
    table.add(WIDE_FLOATS, row(2, Pooling::gradientOfAverage), "avgpool2d_bp");
  }

  private static Row row(int inputs, Consumer<Pooling> kernel) {
    return new Row(inputs, call -> kernel.accept(new Pooling(call))).moving(Pooling::fit);
  }

  private static boolean fit(Call call) {
    long[] arguments = call.integers();
    if (arguments.length != CHANNELS_LAST + 1) return false;
    for (int i = 0; i < arguments.length; i++) {
      boolean mayBeZero = i == 4 || i == 5 || i >= SAME_MODE;
      if (arguments[i] < (mayBeZero ? 0 : 1) || arguments[i] > (i >= SAME_MODE ? 1 : Short.MAX_VALUE))
        return false;
    }
    for (long[] info : call.shapeInfos) {
      if (Shapes.rank(info) != 4) return false;
    }
    var pooling = new Pooling(call);
    return arguments[0] * arguments[1] <= MOST_TAPS && pooling.fits(pooling.down)
        && pooling.fits(pooling.across)
        && Arrays.equals(pooling.image.extents, 0, 2, pooling.pooled.extents, 0, 2)
        && (call.row.inputs == 1 || Arrays.equals(pooling.image.extents, pooling.result.extents));
  }

  /** Stock has no sound rule for a window that is all padding. */
  private boolean fits(Slide slide) {
    return slide.fillsImage(arguments[SAME_MODE] == 1)
        && slide.groups().stream().allMatch(group -> slide.tapsInside(group.first).count > 0);
  }

  private View channelsFirst(View view) {
    return arguments[CHANNELS_LAST] == 1 ? view.withAxes(0, 3, 1, 2) : view;
  }

  private Slide slide(int axis) {
    long size = image.extents[2 + axis];
    long windows = pooled.extents[2 + axis];
    long kernel = arguments[axis];
    long stride = arguments[2 + axis];
    long dilation = arguments[6 + axis];
    long covered = (windows - 1) * stride + (kernel - 1) * dilation + 1;
    long padding = arguments[SAME_MODE] == 1 ? (covered - size) / 2 : arguments[4 + axis];
    return new Slide(size, kernel, windows, stride, padding, dilation);
  }

  private void maximum() {
    for (Block block : blocks()) block.run(MAXIMUM, pooled, lowest());
  }

  private void average() {
    for (Block block : blocks()) block.run(AVERAGE, pooled, block.divisor());
  }

  private void gradientOfMaximum() {
    try (NDArray scratch = scratch()) {
      View winners = pooled.in(scratch);
      for (Block block : blocks()) {
        var numbers = new double[1 + block.taps.length];
        Arrays.setAll(numbers, i -> i == 0 ? lowest() : block.taps[i - 1]);
        block.run(WINNER, winners, numbers);
      }
      result.clear();
      for (Block block : tapsFromTheLast()) {
        View pixels = block.pixelsOf(result, block.taps[0]);
        pixels.assign(ADD_TO_WINNERS, List.of(pixels, block.windowsOf(pooled), block.windowsOf(winners)),
            block.taps[0]);
      }
    }
  }

  private void gradientOfAverage() {
    try (NDArray scratch = scratch()) {
      View shares = pooled.in(scratch);
      for (Block block : blocks())
        block.windowsOf(shares).assign(QUOTIENT, List.of(block.windowsOf(pooled)), block.divisor());
      result.clear();
      for (Block block : tapsFromTheLast())
        block.pixelsOf(result, block.taps[0]).add(block.windowsOf(shares));
    }
  }

  /** Stock starts a maximum here, just short of the lowest float32. */
  private double lowest() { return isFloat32 ? -3.402823e38f : -Double.MAX_VALUE; }

  private NDArray scratch() {
    return NDArray.zeros(isFloat32 ? dyad.DataType.FLOAT32 : dyad.DataType.FLOAT64, pooled.extents);
  }

  /** Returns each window once, with all its taps. */
  private List<Block> blocks() {
    var blocks = new ArrayList<Block>();
    List<Range> groupsAcross = across.groups();
    for (Range rows : down.groups()) {
      for (Range cells : groupsAcross)
        blocks.add(new Block(rows, cells, down.tapsInside(rows.first), across.tapsInside(cells.first)));
    }
    return blocks;
  }

  /** Returns each tap once, with all its windows. This order gives each pixel its terms in stock's order. */
  private List<Block> tapsFromTheLast() {
    var blocks = new ArrayList<Block>();
    for (long y = down.kernel - 1; y >= 0; y--) {
      for (long x = across.kernel - 1; x >= 0; x--) {
        var block =
            new Block(down.windowsInside(y), across.windowsInside(x), new Range(y, 1), new Range(x, 1));
        if (block.rows.count > 0 && block.cells.count > 0) blocks.add(block);
      }
    }
    return blocks;
  }

  /** Some windows, and some taps that are inside the image for all of them. Taps are numbered row by row. */
  private final class Block {
    final Range rows;
    final Range cells;
    final long[] taps;

    Block(Range rows, Range cells, Range high, Range wide) {
      this.rows = rows;
      this.cells = cells;
      taps = new long[(int) (high.count * wide.count)];
      Arrays.setAll(taps, i -> (high.first + i / wide.count) * across.kernel + wide.first + i % wide.count);
    }

    double divisor() { return arguments[COUNTS_PADDING] == 1 ? down.kernel * across.kernel : taps.length; }

    void run(Family family, View z, double... numbers) {
      var inputs = new ArrayList<View>();
      for (long tap : taps) inputs.add(pixelsOf(image, tap));
      windowsOf(z).assign(family.get(taps.length), inputs, numbers);
    }

    View windowsOf(View view) { return part(view, rows.first, cells.first, 1, 1); }

    View pixelsOf(View view, long tap) {
      return part(view, down.pixel(tap / across.kernel, rows.first),
          across.pixel(tap % across.kernel, cells.first), down.stride, across.stride);
    }

    private View part(View view, long row, long cell, long rowStep, long cellStep) {
      long[] strides = view.strides;
      return view.at(row * strides[2] + cell * strides[3],
          new long[] {view.extents[0], view.extents[1], rows.count, cells.count},
          new long[] {strides[0], strides[1], rowStep * strides[2], cellStep * strides[3]});
    }
  }
}
