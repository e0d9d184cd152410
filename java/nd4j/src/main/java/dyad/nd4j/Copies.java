package dyad.nd4j;

import static dyad.nd4j.SingleOps.*;
import static dyad.nd4j.Types.*;
import static org.nd4j.linalg.api.buffer.DataType.*;

import dyad.Op;
import java.util.Arrays;
import org.nd4j.autodiff.samediff.serde.FlatBuffersMapper;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastCopyOp;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSet;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.CopyOp;
import org.nd4j.shade.guava.primitives.Ints;
import org.nd4j.shade.guava.primitives.Longs;

/** The rows that move elements, with at most a change of type. */
final class Copies {
  private Copies() {}

  static void addTo(Table table) {
    table.add(ALL, unary(Op.COPY_PWS).writing(Copies::convertsAlike), Assign.class);
    table.add(ALL, binary(Op.COPY_PWS), "assign", ScalarSet.class, BroadcastCopyOp.class, CopyOp.class);
    table.add(ALL, unary(Op.COPY_PWS).writing(Copies::convertsAlike).when(Copies::castsToZ), "cast");
    table.add(ALL, new Row(1, Copies::tile).moving(call -> isTiled(call, call.integers())), "tile");
    // Stock prefers the integer arguments to the list, if they are as many as the axes.
    table.add(ALL,
        new Row(2, Copies::tile)
            .endingWithList()
            .moving(call -> call.integers().length == 0 && isTiled(call, call.list())),
        "tile");
    table.add(ALL, new Row(1, Copies::repeat).moving(Copies::isRepeated), "repeat");
    table.add(ALL,
        new Row(2, call -> View.of(call, 2).assign(View.of(call, 0)))
            .endingWithList()
            .moving(Copies::isBroadcast),
        "broadcast_to");
    table.add(ALL, unary(Op.COPY_PWS).moving(Copies::permute), "permute");
    table.add(ALL, reshaping(1).moving(call -> isReshaped(call, call.integers(), 1)), "reshape");
    table.add(ALL,
        reshaping(2).endingWithList().moving(
            call -> call.integers().length == 1 && isReshaped(call, call.list(), 0)),
        "reshape");
  }

  /** The argument is the type. Stock's cast does nothing if it is marked as in place. */
  private static boolean castsToZ(Call call) {
    long[] type = {FlatBuffersMapper.getDataTypeAsByte(call.z().dataType())};
    return Arrays.equals(call.integers(), type) && !call.isMarkedInPlace();
  }

  private static boolean isTiled(Call call, long[] counts) {
    long[] extents = View.of(call, 0).extents;
    if (counts == null || counts.length != extents.length || counts.length == 0) return false;
    Arrays.setAll(extents, axis -> extents[axis] * counts[axis]);
    return Arrays.equals(extents, View.of(call, call.row.inputs).extents);
  }

  /** The arguments are a count and an axis. A count for each index stays with stock. */
  private static boolean isRepeated(Call call) {
    long[] extents = View.of(call, 0).extents;
    long[] arguments = call.integers();
    if (arguments.length != 2 || arguments[1] < -extents.length || arguments[1] >= extents.length)
      return false;
    extents[Math.floorMod(arguments[1], extents.length)] *= arguments[0];
    return Arrays.equals(extents, View.of(call, 1).extents);
  }

  private static boolean isBroadcast(Call call) {
    return Arrays.equals(call.list(), View.of(call, 2).extents)
        && Shapes.fits(call.shapeInfos[0], call.shapeInfos[2]);
  }

  /** Gives x the axes that the arguments list. */
  private static boolean permute(Call call) {
    long[] axes = call.integers();
    int rank = Shapes.rank(call.shapeInfos[0]);
    long listed = 0;
    for (long axis : axes) listed |= axis >= 0 && axis < rank ? 1L << axis : 0;
    if (axes.length != rank || Long.bitCount(listed) != rank || rank == 0) return false;
    call.shapeInfos[0] = View.of(call, 0).withAxes(Ints.toArray(Longs.asList(axes))).shapeInfo();
    return Shapes.haveOneShape(call.shapeInfos[0], call.shapeInfos[1]);
  }

  /** The engine pairs arrays of one length in C order, whatever their shapes. */
  private static Row reshaping(int inputs) {
    return new Row(inputs, call -> View.of(call, inputs).assign(View.of(call, 0)));
  }

  /**
   * The first argument is the order, negated. The list has the extents from an index on, and one may be -1.
   */
  private static boolean isReshaped(Call call, long[] list, int first) {
    long[] arguments = call.integers();
    INDArray z = call.z();
    if (list == null || arguments.length == 0 || arguments[0] != -'c' || list.length - first != z.rank())
      return false;
    int unknown = 0;
    for (int axis = 0; axis < z.rank(); axis++) {
      if (list[first + axis] != z.size(axis) && (list[first + axis] != -1 || ++unknown > 1)) return false;
    }
    return z.length() == call.arrays[0].length() && z.ordering() == 'c' && call.arrays[0].ordering() == 'c';
  }

  private static void tile(Call call) { multiply(call, true); }

  private static void repeat(Call call) { multiply(call, false); }

  /** Splits each axis of z into x's axis and an axis of copies, along which x has a stride of 0. */
  private static void multiply(Call call, boolean copiesAreWhole) {
    View x = View.of(call, 0);
    View z = View.of(call, call.row.inputs);
    int rank = x.extents.length;
    long[] extents = Arrays.copyOf(x.extents, 2 * rank);
    long[] strides = new long[2 * rank];
    for (int axis = 0; axis < rank; axis++) {
      long copies = z.extents[axis] / x.extents[axis];
      extents[rank + axis] = copies;
      strides[axis] = z.strides[axis] * (copiesAreWhole ? 1 : copies);
      strides[rank + axis] = z.strides[axis] * (copiesAreWhole ? x.extents[axis] : 1);
    }
    z.at(0, extents, strides).assign(x.at(0, extents, Arrays.copyOf(x.strides, 2 * rank)));
  }

  private static boolean convertsAlike(DataType from, DataType to) {
    if (from == to || !ALL.contains(to)) return from == to;
    // Stock does not saturate an integer, and it goes to a 16-bit float by way of float32, so it may round
    // twice.
    if (FLOATS.contains(from) && INTEGERS.contains(to)) return false;
    if (to == FLOAT16) return from == FLOAT || from == BOOL || from == UINT8;
    if (to == BFLOAT16) return from == BOOL || from == UINT8;
    return from != BFLOAT16 || to != BOOL;
  }
}
