package dyad.nd4j;

import static dyad.nd4j.SingleOps.*;
import static dyad.nd4j.Types.*;

import dyad.Op;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.*;
import org.nd4j.linalg.api.ops.impl.scalar.ReplaceNans;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.*;
import org.nd4j.linalg.api.ops.impl.transforms.bool.*;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.*;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.*;

/** The rows for comparisons, conditions, and ops on truth values and on bits. */
final class Logic {
  private Logic() {}

  static void addTo(Table table) {
    table.add(union(WIDE_NUMBERS, BOOLS), comparison(Op.EQUAL_TO), "equals", ScalarEquals.class,
        BroadcastEqualTo.class);
    table.add(union(WIDE_NUMBERS, BOOLS), comparison(Op.NOT_EQUAL_TO), "not_equals", ScalarNotEquals.class,
        BroadcastNotEqual.class);
    table.add(
        NUMBERS, comparison(Op.GREATER_THAN), "greater", ScalarGreaterThan.class, BroadcastGreaterThan.class);
    table.add(NUMBERS, comparison(Op.GREATER_THAN_OR_EQUAL), "greater_equal", ScalarGreaterThanOrEqual.class,
        BroadcastGreaterThanOrEqual.class);
    table.add(NUMBERS, comparison(Op.LESS_THAN), "less", ScalarLessThan.class, BroadcastLessThan.class);
    table.add(NUMBERS, comparison(Op.LESS_THAN_OR_EQUAL), "less_equal", ScalarLessThanOrEqual.class,
        BroadcastLessThanOrEqual.class);

    table.add(union(WIDE_NUMBERS, BOOLS), logical(Op.AND), And.class);
    table.add(union(WIDE_NUMBERS, BOOLS), logical(Op.OR), Or.class);
    table.add(union(WIDE_NUMBERS, BOOLS), logical(Op.XOR), Xor.class);
    table.add(BOOLS, comparison(Op.AND), "boolean_and");
    table.add(BOOLS, comparison(Op.OR), "boolean_or");
    table.add(BOOLS, comparison(Op.XOR), "boolean_xor");
    table.add(INTEGERS, bitwise(Op.INT_AND), "bitwise_and");
    table.add(INTEGERS, bitwise(Op.INT_OR), "bitwise_or");
    table.add(INTEGERS, bitwise(Op.INT_XOR), "bitwise_xor");
    table.add(INTEGERS, bitwise(Op.SHIFT_LEFT).when(Logic::shiftsWithinWidth), "shift_bits");
    table.add(INTEGERS, bitwise(Op.SHIFT_RIGHT).when(Logic::shiftsWithinWidth), "rshift_bits");
    // Stock's rotation of a negative number fills it with ones.
    table.add(UNSIGNED, bitwise(Op.CYCLIC_SHIFT_LEFT).when(Logic::shiftsWithinWidth), "cyclic_shift_bits");
    table.add(UNSIGNED, bitwise(Op.CYCLIC_SHIFT_RIGHT).when(Logic::shiftsWithinWidth), "cyclic_rshift_bits");

    table.add(NUMBERS, match(), MatchConditionTransform.class);
    table.add(NUMBERS, replace(), CompareAndReplace.class, CompareAndSet.class);
    table.add(NUMBERS, replaceByNumber(), CompareAndSet.class);
    table.add(WIDE_FLOATS, binary(Op.REPLACE_NANS), ReplaceNans.class);
  }

  /** Stock's result for any other count depends on its compiler, and only a lone count is cheap to check. */
  private static boolean shiftsWithinWidth(Call call) {
    DataBuffer counts = call.arrays[1].data();
    return call.arrays[1].length() == 1 && counts.getDouble(0) >= 0
        && counts.getDouble(0) < 8 * call.type().width();
  }
}
