package dyad.nd4j;

import static dyad.nd4j.SingleOps.*;
import static dyad.nd4j.Types.*;
import static org.nd4j.linalg.api.buffer.DataType.*;

import dyad.Op;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastCopyOp;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSet;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.CopyOp;

/** The rows that move elements, with at most a change of type. */
final class Copies {
  private Copies() {}

  static void addTo(Table table) {
    table.add(ALL, unary(Op.COPY_PWS).writing(Copies::convertsAlike), Assign.class);
    table.add(ALL, binary(Op.COPY_PWS), "assign", ScalarSet.class, BroadcastCopyOp.class, CopyOp.class);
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
