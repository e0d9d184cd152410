package dyad.nd4j;

import static dyad.Term.input;

import dyad.Expression;
import dyad.Term;

/** Makes the rows that take several of Dyad's ops, in one pass over memory. */
final class Formulas {
  static final Term X = input(0);
  static final Term Y = input(1);
  // From about this length, what a formula spends on its steps outweighs what stock spends on a call.
  private static final long LONG_CALL = 1 << 17;

  private Formulas() {}

  /**
   * Stock has one vector loop for these ops on contiguous float32 and float64, which is up to twice as fast.
   * Its custom ops spend that gain on setting up the call.
   */
  static Row unlessStockIsFaster(Row row) {
    row.losesToStock = call
        -> call.z().length() >= LONG_CALL && !call.isCustom() && call.type().width() >= Float.BYTES
        && Shapes.areContiguousAlike(call.shapeInfos);
    return row;
  }

  static Row of(int inputs, Term result) {
    var expression = Expression.of(result);
    return new Row(inputs, call -> expression.applyUnchecked(call.addresses, call.shapeInfos));
  }
}
