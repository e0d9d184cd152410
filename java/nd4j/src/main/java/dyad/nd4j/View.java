package dyad.nd4j;

import dyad.NativeOps;
import dyad.Op;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.bytedeco.javacpp.LongPointer;

/** Some elements of a call's operand. Unlike a view of ND4J's, this costs no native memory or native call. */
final class View {
  // A zero of any type.
  private static final LongPointer ZERO = new LongPointer(new long[] {0});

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

  void assign(View source) { update(Op.COPY_PWS, source); }

  void add(View source) { update(Op.ADD, source); }

  void clear() { assign(new View(new long[0], new long[0], ZERO.address(), width, flags)); }

  private void update(Op op, View source) {
    long[] info = shapeInfo();
    NativeOps.execPairwiseTransformUnchecked(
        op.opNum(), address, info, source.address, source.shapeInfo(), address, info, null);
  }

  private long[] shapeInfo() {
    LongBuffer info = LongBuffer.allocate(2 * extents.length + 4);
    return info.put(extents.length).put(extents).put(strides).put(flags).put(0).put('c').array();
  }
}
