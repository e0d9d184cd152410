package dyad.nd4j;

import static dyad.Term.input;
import static dyad.nd4j.Formulas.X;
import static dyad.nd4j.Formulas.Y;
import static dyad.nd4j.Types.WIDE_FLOATS;

import dyad.Term;

/**
 * The rows for the gradients of arithmetic, and of sums. The last input is the gradient of the op's result.
 */
final class Gradients {
  private Gradients() {}

  static void addTo(Table table) {
    Term gradient = input(2);
    table.add(WIDE_FLOATS, broadcasting(gradient, gradient), "add_bp");
    table.add(WIDE_FLOATS, ofBoth(gradient, gradient).moving(Gradients::placeBias), "biasadd_bp");
    table.add(WIDE_FLOATS, broadcasting(gradient, gradient.neg()), "subtract_bp");
    table.add(WIDE_FLOATS, broadcasting(gradient.neg(), gradient), "reversesubtract_bp");
    table.add(WIDE_FLOATS, broadcasting(gradient.mul(Y), gradient.mul(X)), "multiply_bp");
    table.add(WIDE_FLOATS, unlessYIsScalar(gradient.div(Y), gradient.mul(X).div(Y.mul(Y)).neg()), "divide_bp",
        "realdiv_bp");
    table.add(WIDE_FLOATS, unlessYIsScalar(gradient.mul(Y).div(X.mul(X)).neg(), gradient.div(X)),
        "reversedivide_bp");
    table.add(WIDE_FLOATS, unlessYIsScalar(gradient.mul(X.sub(Y).mul(2)), gradient.mul(Y.sub(X).mul(2))),
        "squaredsubtract_bp");

    table.add(WIDE_FLOATS, SingleOps.binary(dyad.Op.COPY_PWS).moving(Gradients::spread), "reduce_sum_bp");
    Row ofMean =
        Formulas.of(2, call -> new double[] {Axes.span(call.axes, call.shapeInfos[0])}, Y.div(input(2)));
    table.add(WIDE_FLOATS, ofMean.moving(Gradients::spread), "reduce_mean_bp");
  }

  /** Takes the gradients of an op's two operands, before they are summed. */
  static Row broadcasting(Term ofX, Term ofY) { return ofBoth(ofX, ofY).moving(Gradients::broadcast); }

  /** Stock's formulas for a scalar y are other ones, and wrong. */
  private static Row unlessYIsScalar(Term ofX, Term ofY) {
    return ofBoth(ofX, ofY).moving(call -> call.arrays[1].length() > 1 && broadcast(call));
  }

  /** Each output is summed over the axes along which its operand was broadcast. */
  private static Row ofBoth(Term ofX, Term ofY) {
    Family[] families = {summing(ofX), summing(ofY)};
    var row = new Row(3, call -> {
      long[] at = call.addresses;
      long[][] infos = call.shapeInfos;
      for (int z = 3; z < 5; z++) {
        families[z - 3]
            .get(Shapes.axesShorterThan(infos[2], infos[z]))
            .applyUnchecked(new long[] {at[0], at[1], at[2], at[z]},
                new long[][] {infos[0], infos[1], infos[2], infos[z]});
      }
    });
    row.outputs = 2;
    return row;
  }

  private static Family summing(Term term) {
    return new Family(
        axes -> new Term[] {axes == 0 ? term : Reductions.wide(term).sum(true, Axes.list(axes))});
  }

  /** Gives each output the gradient's rank. */
  private static boolean broadcast(Call call) {
    long[][] infos = call.shapeInfos;
    int rank = Shapes.rank(infos[2]);
    if (rank > Axes.MOST || !Shapes.broadcastTo(infos[0], infos[1], infos[2])) return false;
    for (int z = 3; z < 5; z++) {
      if (!Shapes.haveOneShape(infos[z], infos[z - 3])) return false;
      infos[z] = View.of(call, z).withRank(rank).shapeInfo();
    }
    return true;
  }

  private static boolean placeBias(Call call) {
    long[][] infos = call.shapeInfos;
    long[] gradient = infos[2];
    if (Shapes.rank(gradient) > Axes.MOST || !Shapes.areEqual(new long[][] {infos[0], gradient, infos[3]}))
      return false;
    infos[1] = Arithmetic.alongChannels(call, infos[1]);
    infos[4] = Arithmetic.alongChannels(call, infos[4]);
    return infos[1] != null && infos[4] != null;
  }

  /** Gives the gradient of a reduction's result the axes that were reduced, which are the arguments. */
  private static boolean spread(Call call) {
    long[][] infos = call.shapeInfos;
    call.axes = Axes.of(Shapes.rank(infos[0]), call.integers());
    if (call.axes == 0 || call.reals().length > 0 || !Shapes.haveOneShape(infos[0], infos[2])
        || !Shapes.isReduced(infos[1], infos[0], call.axes, call.flag(0)))
      return false;
    infos[1] = Shapes.alongAxes(infos[1], infos[0], ~call.axes);
    return infos[1] != null;
  }
}
