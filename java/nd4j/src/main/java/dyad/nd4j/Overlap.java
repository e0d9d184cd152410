package dyad.nd4j;

import static dyad.nd4j.Shapes.extent;
import static dyad.nd4j.Shapes.rank;
import static dyad.nd4j.Shapes.stride;

/**
 * Finds the calls whose result in stock depends on the order of its loops. The engine has no such test to
 * offer: where operands may overlap, it copies the input and so gives another result.
 */
final class Overlap {
  private Overlap() {}

  /** Returns false only if each element is written once, and is read for no other element. */
  static boolean matters(Call call) {
    int inputs = call.row.inputs;
    for (int z = inputs; z < call.arrays.length; z++) {
      if (!Shapes.isInCOrder(call.shapeInfos[z]) && !axesNest(call.shapeInfos[z])) return true;
      for (int other = 0; other < z; other++) {
        boolean mayReplace = other < inputs && call.row.mayReplace.test(other, z - inputs);
        if (!(mayReplace && isSameView(call, other, z)) && !areApart(call, other, z)) return true;
      }
    }
    return false;
  }

  /** Returns whether each axis steps over all that the finer axes span, so that no elements coincide. */
  private static boolean axesNest(long[] info) {
    for (int axis = 0; axis < rank(info); axis++) {
      long finer = 0;
      for (int other = 0; other < rank(info); other++) {
        if (other != axis && stride(info, other) <= stride(info, axis))
          finer += (extent(info, other) - 1) * stride(info, other);
      }
      if (extent(info, axis) > 1 && stride(info, axis) <= finer) return false;
    }
    return true;
  }

  private static boolean isSameView(Call call, int a, int b) {
    return call.addresses[a] == call.addresses[b] && call.width(a) == call.width(b)
        && Shapes.haveSameLongAxes(call.shapeInfos[a], call.shapeInfos[b]);
  }

  private static boolean areApart(Call call, int a, int b) {
    long distance = call.addresses[b] - call.addresses[a];
    if (distance >= span(call, a, 0) || -distance >= span(call, b, 0)) return true;
    // An LSTM's gates are blocks of one matrix's columns. They interleave, but are apart within each row.
    for (int axis = 0; axis < rank(call.shapeInfos[b]); axis++) {
      long pitch = stride(call.shapeInfos[b], axis) * call.width(b);
      if (pitch == 0) continue;
      long within = Math.floorMod(distance, pitch);
      if (within >= span(call, a, pitch) && pitch - within >= span(call, b, pitch)) return true;
    }
    return false;
  }

  /** Returns the bytes that an operand spans. Unless the pitch is 0, steps of whole pitches do not count. */
  private static long span(Call call, int operand, long pitch) {
    long[] info = call.shapeInfos[operand];
    long bytes = call.width(operand);
    for (int axis = 0; axis < rank(info); axis++) {
      long step = stride(info, axis) * call.width(operand);
      if (pitch == 0 || step % pitch != 0) bytes += (extent(info, axis) - 1) * step;
    }
    return bytes;
  }
}
