package dyad.nd4j;

import dyad.Expression;
import dyad.NDArray;
import dyad.NativeOps;
import dyad.Op;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.LongPointer;

/** Some elements of a call's operand. Unlike a view of ND4J's, this costs no native memory or native call. */
final class View {
  static final int NEW_AXIS = -1;
  // A zero of any type.
  private static final LongPointer ZERO = new LongPointer(Storage.allocate(1).asLongBuffer());

  final long[] extents;
  final long[] strides;
  private final long address;
  private final int width;
  private final long flags;

  private View(long[] extents, long[] strides, long address, int width, long flags) {
    this.extents = extents;
    this.strides = strides;
    this.address = address;
    this.width = width;
    this.flags = flags;
  }

  static View of(Call call, int operand) {
    long[] info = call.shapeInfos[operand];
    int rank = Shapes.rank(info);
    return new View(Arrays.copyOfRange(info, 1, 1 + rank), Arrays.copyOfRange(info, 1 + rank, 1 + 2 * rank),
        call.addresses[operand], call.width(operand), Shapes.flags(info));
  }

  /** Returns other axes over the same memory, from this many elements on. */
  View at(long offset, long[] newExtents, long[] newStrides) {
    return new View(newExtents, newStrides, address + offset * width, width, flags);
  }

  /** Returns a view whose axis i is this view's {@code axes[i]}, or a new axis of extent 1. */
  View withAxes(int... axes) {
    View view = at(0, new long[axes.length], new long[axes.length]);
    Arrays.setAll(view.extents, i -> axes[i] == NEW_AXIS ? 1 : extents[axes[i]]);
    Arrays.setAll(view.strides, i -> axes[i] == NEW_AXIS ? 0 : strides[axes[i]]);
    return view;
  }

  /** Puts new axes in front. */
  View withRank(int rank) {
    var axes = new int[rank];
    Arrays.setAll(axes, i -> Math.max(NEW_AXIS, i - (rank - extents.length)));
    return withAxes(axes);
  }

  /** Returns a view of an array that has this view's type and shape. */
  View in(NDArray array) { return new View(extents, array.strides(), array.address(), width, flags); }

  /** The formula's inputs are these views, and then the numbers. */
  void assign(Expression formula, List<View> inputs, double... numbers) {
    var addresses = new long[inputs.size() + 1];
    var infos = new long[addresses.length][];
    for (int i = 0; i < addresses.length; i++) {
      View operand = i < inputs.size() ? inputs.get(i) : this;
      addresses[i] = operand.address;
      infos[i] = operand.shapeInfo();
    }
    formula.applyUnchecked(addresses, infos, numbers);
  }

  void assign(View source) { update(Op.COPY_PWS, source); }

  void add(View source) { update(Op.ADD, source); }

  void clear() { assign(new View(new long[0], new long[0], ZERO.address(), width, flags)); }

  private void update(Op op, View source) {
    long[] info = shapeInfo();
    NativeOps.execPairwiseTransformUnchecked(
        op.opNum(), address, info, source.address, source.shapeInfo(), address, info, null);
  }

  long[] shapeInfo() {
    LongBuffer info = LongBuffer.allocate(2 * extents.length + 4);
    return info.put(extents.length).put(extents).put(strides).put(flags).put(0).put('c').array();
  }
}
