package dyad.nd4j;

import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;

/** Reads each of ND4J's kinds of op, which differ in how their inputs pair with z. */
final class Calls {
  private Calls() {}

  static Call of(CustomOp op, OpContext context) {
    List<INDArray> inputs = Arguments.inputs(op, context);
    Row row = Table.find(op.opName(), inputs.size(), inputs.isEmpty() ? null : inputs.get(0));
    if (row == null) return Call.leftFor(Reason.OP);
    List<INDArray> outputs = Arguments.outputs(op, context);
    if (outputs.size() != row.outputs) return Call.leftFor(Reason.ARRAY);
    var arrays = new INDArray[row.inputs + row.outputs];
    Arrays.setAll(arrays, i -> i < row.inputs ? inputs.get(i) : outputs.get(i - row.inputs));
    Call call = Call.of(row, op, context, arrays);
    if (call.reason != null) return call;
    if (row.shapeRule != null) return call.finish(row.shapeRule.test(call));
    long[][] infos = call.shapeInfos;
    return call.finish(
        row.broadcasts ? Shapes.broadcastTo(infos[0], infos[1], infos[2]) : Shapes.areEqual(infos));
  }

  static Call of(Op op, OpContext context) {
    INDArray x = context == null ? op.x() : context.getInputArray(0);
    INDArray y = context == null ? op.y() : context.getInputArray(1);
    boolean hasY = y != null || op instanceof ScalarOp;
    Row row = Table.find(op.getClass(), hasY ? 2 : 1, x);
    if (row == null) return Call.leftFor(Reason.OP);
    // With a context, stock takes some of such a call's arrays from the op all the same.
    if (context != null && isAlongDimensions(op) && op.x() != x) return Call.leftFor(Reason.ARRAY);
    if (op instanceof ScalarOp && !isAlongDimensions(op)) y = ((ScalarOp) op).scalar();
    if (context == null && op.z() == null && Storage.isPlain(x)) op.setZ(newResult(op, x));
    INDArray z = context == null ? op.z() : context.getOutputArray(0);
    Call call = Call.of(row, op, context, hasY ? new INDArray[] {x, y, z} : new INDArray[] {x, z});
    return call.reason != null ? call : call.finish(pair(op, call));
  }

  static Call ofReduction(BaseReduceOp op, OpContext context) {
    INDArray x = context == null ? op.x() : context.getInputArray(0);
    INDArray y = context == null ? op.y() : context.getInputArray(1);
    Row row = Table.find(op.getClass(), y == null ? 1 : 2, x);
    if (row == null) return Call.leftFor(Reason.OP);
    if (!Storage.isPlain(x)) return Call.leftFor(Reason.ARRAY);
    if (!row.types.contains(x.dataType())) return Call.leftFor(Reason.TYPES);
    INDArray z = context == null ? op.z() : context.getOutputArray(0);
    boolean needsZ = context == null && (z == null || z == x);
    if (needsZ) z = newResult(op, x, y);
    if (needsZ && z == null) return Call.leftFor(Reason.SHAPES);
    Call call = Call.of(row, op, context, y == null ? new INDArray[] {x, z} : new INDArray[] {x, y, z});
    if (call.reason == null) call = call.finish(row.shapeRule.test(call));
    if (call.reason == null && needsZ) op.setZ(z);
    return call;
  }

  /** Returns the {@link Axes} of a legacy reduction. */
  static long axesOf(BaseReduceOp op, long[] x) {
    INDArray dimensions = op.dimensions();
    if (op.isEmptyReduce()) return 0;
    if (dimensions == null) return Axes.all(Shapes.rank(x));
    if (!Storage.isPlain(dimensions) || dimensions.dataType() != DataType.INT32 || dimensions.isView())
      return 0;
    var list = new long[(int) dimensions.length()];
    Arrays.setAll(list, dimensions.data()::getInt);
    return Axes.of(Shapes.rank(x), list);
  }

  static boolean isAlongDimensions(Op op) {
    return op instanceof BroadcastOp || (op instanceof ScalarOp && ((ScalarOp) op).dimensions() != null);
  }

  /** Returns what stock would make for a call that has no z. */
  private static INDArray newResult(Op op, INDArray x) {
    if (op instanceof TransformOp) return Nd4j.create(((TransformOp) op).resultType(), x.shape());
    if (op instanceof BroadcastOp) return null;
    boolean isBool = ((ScalarOp) op).getOpType() == Op.Type.SCALAR_BOOL;
    return isBool ? Nd4j.createUninitialized(DataType.BOOL, x.shape()) : x.ulike();
  }

  /** This is null for a reduction that Dyad will leave in any case. */
  private static INDArray newResult(BaseReduceOp op, INDArray x, INDArray y) {
    long axes = axesOf(op, x.shapeInfoJava());
    if (Axes.span(axes, x.shapeInfoJava()) == 1) return null;
    int[] list = Axes.list(axes);
    if (!op.isComplexAccumulation())
      return Nd4j.create(op.resultType(), Shape.reductionShape(x, list, true, op.isKeepDims()));
    if (y == null || x.rank() != 2 || y.rank() != 2 || list.length != 1) return null;
    return Nd4j.create(op.resultType(), x.size(1 - list[0]), y.size(1 - list[0]));
  }

  /** Returns whether Dyad will pair the elements as stock does. For that, it may give y other axes. */
  private static boolean pair(Op op, Call call) {
    long[][] infos = call.shapeInfos;
    long[] z = infos[call.row.inputs];
    if (op instanceof TransformOp) return Shapes.pairInOrder(infos[0], z) && Shapes.pairInOrder(infos[1], z);
    if (!isAlongDimensions(op)) return Shapes.pairInOrder(infos[0], z) && call.arrays[1].length() == 1;
    if (!Shapes.haveOneShape(infos[0], z)) return false;
    if (op instanceof BroadcastOp) {
      infos[1] = Shapes.alongAxes(infos[1], z, axesIn(((BroadcastOp) op).dimensions(), z));
    } else {
      // There is a scalar for each sub-array, so they lie along the other axes. Stock ignores their strides,
      // and may skip sub-arrays of several axes.
      long axes = axesIn(((ScalarOp) op).dimensions(), z);
      infos[1] = Long.bitCount(axes) == 1 && Shapes.isInCOrder(infos[1])
          ? Shapes.alongAxes(infos[1], z, ~axes)
          : null;
    }
    return infos[1] != null;
  }

  /** Returns a bit for each axis, or 0 unless they are axes of z in rising order. */
  private static long axesIn(INDArray dimensions, long[] z) {
    if (!Storage.isPlain(dimensions)) return 0;
    long axes = 0;
    for (int i = 0; i < dimensions.length(); i++) {
      int axis = dimensions.data().getInt(i);
      if (axis < 0 || axis >= Shapes.rank(z) || axes >> axis != 0) return 0;
      axes |= 1L << axis;
    }
    return axes;
  }
}
