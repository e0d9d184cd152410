package dyad.nd4j;

import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.shade.guava.primitives.Booleans;
import org.nd4j.shade.guava.primitives.Doubles;
import org.nd4j.shade.guava.primitives.Longs;

/** Reads a custom op's arguments, which are in its context if the call has a context. */
final class Arguments {
  private static final int LONGEST_LIST = 32; // No array has more axes.

  private Arguments() {}

  static List<INDArray> inputs(CustomOp op, OpContext context) {
    return context == null ? op.inputArguments() : context.getInputArrays();
  }

  static List<INDArray> outputs(CustomOp op, OpContext context) {
    return context == null ? op.outputArguments() : context.getOutputArrays();
  }

  /** Returns the elements of an input that lists extents or counts, or null unless it is a short vector. */
  static long[] list(INDArray input) {
    if (input.rank() != 1 || input.length() > LONGEST_LIST) return null;
    var list = new long[(int) input.length()];
    Arrays.setAll(list, i -> input.getLong(i));
    return list;
  }

  static long[] integers(CustomOp op, OpContext context) {
    return context == null ? op.iArgs() : Longs.toArray(context.getIArguments());
  }

  static double[] reals(CustomOp op, OpContext context) {
    return context == null ? op.tArgs() : Doubles.toArray(context.getTArguments());
  }

  static boolean[] booleans(CustomOp op, OpContext context) {
    return context == null ? op.bArgs() : Booleans.toArray(context.getBArguments());
  }

  static DataType[] types(CustomOp op, OpContext context) {
    return context == null ? op.dArgs() : context.getDArguments().toArray(new DataType[0]);
  }
}
