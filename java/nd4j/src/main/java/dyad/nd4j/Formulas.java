package dyad.nd4j;

import static dyad.Term.input;
import static dyad.Term.where;

import dyad.Expression;
import dyad.Term;
import org.nd4j.linalg.api.buffer.DataType;

/** Makes the rows that take several of Dyad's ops, in one pass over memory. */
final class Formulas {
  private static final Term X = input(0);
  private static final Term Y = input(1);
  // From about this length, what a formula spends on its steps outweighs what stock spends on a call.
  private static final long LONG_CALL = 1 << 17;

  private Formulas() {}

  /** A NaN x gives y, and so does a tie. */
  static Row minimum() { return unlessStockIsFaster(of(2, where(X.lt(Y), X, Y))); }

  /** Unlike Dyad's own op, this rounds the quotient first. */
  static Row floorDiv() { return of(2, X.div(Y).floor()); }

  /** Unlike Dyad's own op, this gives NaN for an infinite y of the other sign. */
  static Row floorMod() {
    Term truncated = X.fmod(Y);
    return of(2, where(X.lt(0).eq(Y.lt(0)), truncated, truncated.add(Y).fmod(Y)));
  }

  static Row timesOneMinus() { return unlessStockIsFaster(of(1, X.mul(X.rsub(1)))); }

  // In these three, x is what the activation was applied to, and y is the gradient of its result.

  static Row reluGradient() { return gradient(where(X.gt(0), Y, 0)); }

  static Row tanhGradient() {
    Term tanh = X.tanh();
    return gradient(Y.mul(tanh.mul(tanh).rsub(1)));
  }

  static Row sigmoidGradient() {
    Term sigmoid = X.sigmoid();
    return gradient(Y.mul(sigmoid.mul(sigmoid.rsub(1))));
  }

  /** The arrays are the gradient and the two moments, and its outputs are the update and their new values. */
  static Row adam() {
    Term gradient = input(0);
    Term second = input(1).mul(input(5)).add(gradient.mul(gradient).mul(input(6)));
    Term first = input(2).mul(input(3)).add(gradient.mul(input(4)));
    var expression = Expression.of(first.mul(input(7)).div(second.sqrt().add(input(8))), second, first);
    var row =
        new Row(3, call -> expression.applyUnchecked(call.addresses, call.shapeInfos, adamNumbers(call)));
    row.outputs = 3;
    return row.when(call -> call.reals().length == 4 && call.integers().length == 1);
  }

  /** Returns inputs 3 to 8 of Adam's formula, each rounded where stock rounds it. */
  private static double[] adamNumbers(Call call) {
    DataType type = call.type();
    double[] given = call.reals();
    double rate = round(given[0], type);
    double beta1 = round(given[1], type);
    double beta2 = round(given[2], type);
    double epsilon = round(given[3], type);
    double steps = round(round((int) call.integers()[0], type) + 1, type);
    double root = round(Math.sqrt(round(1 - round(Math.pow(beta2, steps), type), type)), type);
    double step = round(round(rate * root, type) / (1 - round(Math.pow(beta1, steps), type)), type);
    return new double[] {
        beta1, 1 - beta1, beta2, 1 - beta2, step != 0 && Double.isFinite(step) ? step : epsilon, epsilon};
  }

  private static double round(double value, DataType type) {
    return type == DataType.FLOAT ? (float) value : value;
  }

  /**
   * Stock has one vector loop for these ops on contiguous float32 and float64, which is up to twice as fast.
   * Its custom ops spend that gain on setting up the call.
   */
  private static Row unlessStockIsFaster(Row row) {
    row.losesToStock = call
        -> call.z().length() >= LONG_CALL && !call.isCustom() && call.type().width() >= Float.BYTES
        && Shapes.areContiguousAlike(call.shapeInfos);
    return row;
  }

  private static Row gradient(Term result) {
    Row row = of(2, result);
    row.broadcasts = false;
    return row;
  }

  private static Row of(int inputs, Term result) {
    var expression = Expression.of(result);
    return new Row(inputs, call -> expression.applyUnchecked(call.addresses, call.shapeInfos));
  }
}
