package dyad.nd4j;

import static dyad.Term.input;

import dyad.Expression;
import dyad.Term;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;

/** Makes the rows that take several of Dyad's ops, in one pass over memory. */
final class Formulas {
  static final Term X = input(0);
  static final Term Y = input(1);
  private static final double[] NO_NUMBERS = {};

  private Formulas() {}

  static Row of(int inputs, Term result) { return of(inputs, call -> NO_NUMBERS, result); }

  /** The formula's inputs are the call's input arrays, and then the numbers. */
  static Row of(int inputs, Function<Call, double[]> numbers, Term... results) {
    var expression = Expression.of(results);
    var row = new Row(
        inputs, call -> expression.applyUnchecked(call.addresses, call.shapeInfos, numbers.apply(call)));
    row.outputs = results.length;
    return row;
  }

  /** Makes the row of a custom op on two arrays that does not broadcast them. */
  static Row gradient(Term result) { return of(2, result).withoutBroadcasting(); }

  /** Makes the row of a custom op that takes one real argument. */
  static Row withDouble(int inputs, UnaryOperator<Term> formula) {
    return withReal(inputs, formula, call -> call.reals()[0]);
  }

  /** Makes the row of a custom op whose real argument stock rounds to float32, whatever the arrays' type. */
  static Row withFloat(int inputs, UnaryOperator<Term> formula) {
    return withReal(inputs, formula, call -> (float) call.reals()[0]);
  }

  static Row withReal(int inputs, UnaryOperator<Term> formula, ToDoubleFunction<Call> real) {
    Row row = of(inputs, call -> new double[] {real.applyAsDouble(call)}, formula.apply(input(inputs)));
    return row.withoutBroadcasting().when(call -> call.reals().length == 1);
  }
}
