package dyad.nd4j;

import static dyad.Term.input;
import static dyad.nd4j.Types.*;

import dyad.Expression;
import dyad.Term;
import org.nd4j.linalg.api.buffer.DataType;

/** The rows for updaters, which turn a gradient into a step of training. */
final class Updaters {
  private Updaters() {}

  static void addTo(Table table) { table.add(WIDE_FLOATS, adam(), "adam_updater"); }

  /** The arrays are the gradient and the two moments, and its outputs are the update and their new values. */
  private static Row adam() {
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
}
