package dyad.nd4j;

import static dyad.Term.input;
import static dyad.Term.where;
import static dyad.nd4j.Formulas.X;
import static dyad.nd4j.Formulas.Y;
import static dyad.nd4j.Reductions.wide;
import static dyad.nd4j.Types.WIDE_FLOATS;

import dyad.Term;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.nd4j.linalg.api.buffer.DataType;

/** The rows for softmax, layer norm and their kin. In a gradient's op, the last input is the gradient. */
final class Normalizations {
  private Normalizations() {}

  static void addTo(Table table) {
    table.add(WIDE_FLOATS, alongOneAxis(1, Normalizations::softmax), "softmax");
    table.add(WIDE_FLOATS,
        alongOneAxis(1, axis -> softmax(axis).log()).when(Normalizations::hasNoVectorWithGaps),
        "log_softmax");
    table.add(WIDE_FLOATS, alongOneAxis(2, Normalizations::softmaxGradient), "softmax_bp");
    table.add(WIDE_FLOATS, alongOneAxis(2, Normalizations::logSoftmaxGradient), "log_softmax_bp");
    addLayerNorms(table, DataType.FLOAT, dyad.DataType.FLOAT32);
    addLayerNorms(table, DataType.DOUBLE, dyad.DataType.FLOAT64);
  }

  private static Term softmax(int[] axis) {
    Term exp = X.sub(X.max(true, axis)).exp();
    return exp.div(exp.sum(true, axis));
  }

  private static Term softmaxGradient(int[] axis) {
    Term softmax = softmax(axis);
    return softmax.mul(Y.sub(softmax.mul(Y).sum(true, axis)));
  }

  /** ND4J M2's formula is not the gradient, but it is what programs on M2 get. */
  private static Term logSoftmaxGradient(int[] axis) {
    boolean isM2 = Obstacles.versionOf("nd4j-native").equals("1.0.0-M2");
    return Y.sub(isM2 ? softmax(axis).mul(Y).sum(true, axis) : softmax(axis).mul(Y.sum(true, axis)));
  }

  private static Row alongOneAxis(int inputs, Function<int[], Term> formula) {
    var family = new Family(axes -> new Term[] {formula.apply(Axes.list(axes))});
    // Stock writes to z before it has read the gradient.
    return new Row(inputs, call -> family.run(call.axes, call))
        .shapedBy(Normalizations::fitOneAxis)
        .replacing((input, output) -> input == 0);
  }

  /** Stock's log-softmax of a vector ignores the strides. */
  private static boolean hasNoVectorWithGaps(Call call) {
    return !call.z().isVector()
        || (Shapes.isInCOrder(call.shapeInfos[0]) && Shapes.isInCOrder(call.shapeInfos[1]));
  }

  /** The argument is the axis, which is otherwise the last. */
  private static boolean fitOneAxis(Call call) {
    long[] arguments = call.integers();
    int rank = Shapes.rank(call.shapeInfos[0]);
    long axis = arguments.length == 0 ? -1 : arguments[0];
    call.axes = axis < rank ? Axes.of(rank, axis) : 0;
    return Axes.span(call.axes, call.shapeInfos[0]) > 1 && Shapes.areEqual(call.shapeInfos);
  }

  /** The standard scores of x over some axes. Stock adds no epsilon, and makes each NaN a 0. */
  private static final class Scores {
    /** This holds if some elements are nearly equal, so that stock's scores come from its rounding. */
    final Term areNoise;
    private final int[] axes;
    private final Term deviation;
    private final Term raw;

    Scores(int[] axes, dyad.DataType type) {
      this.axes = axes;
      Term mean = wide(X).mean(true, axes).castTo(type);
      deviation = wide(X).std(false, true, axes).castTo(type);
      raw = X.sub(mean).div(deviation);
      areNoise = deviation.lt(mean.abs().mul(1e-12)).any();
    }

    Term values() { return withoutNans(raw); }

    Term gradient(Term ofScores) {
      Term centred = ofScores.sub(ofScores.mean(true, axes));
      return withoutNans(centred.sub(raw.mul(ofScores.mul(raw).mean(true, axes))).div(deviation));
    }

    private static Term withoutNans(Term x) { return where(x.isNaN(), 0, x); }
  }

  /** After x, layer norm's inputs are a gain and perhaps a bias, and its gradient has an output for each. */
  private static void addLayerNorms(Table table, DataType stock, dyad.DataType type) {
    var types = EnumSet.of(stock);
    table.add(types, scoring(0, false, type, (scores, rest) -> List.of(scores.values())), "standardize");
    table.add(types, scoring(0, true, type, (scores, rest) -> List.of(scores.gradient(Y))), "standardize_bp");
    table.add(
        types, scoring(1, false, type, (scores, rest) -> List.of(scores.values().mul(Y))), "layer_norm");
    table.add(types, scoring(2, false, type, (scores, rest) -> List.of(scores.values().mul(Y).add(input(2)))),
        "layer_norm");
    table.add(types,
        scoring(1, true, type, (scores, rest) -> layerNormGradients(scores, rest, input(2)).subList(0, 2)),
        "layer_norm_bp");
    table.add(types, scoring(2, true, type, (scores, rest) -> layerNormGradients(scores, rest, input(3))),
        "layer_norm_bp");
  }

  private static List<Term> layerNormGradients(Scores scores, int[] rest, Term gradient) {
    return List.of(scores.gradient(gradient.mul(Y)), wide(scores.values().mul(gradient)).sum(true, rest),
        wide(gradient).sum(true, rest));
  }

  /** The formula takes the scores, and the axes other than the channels'. A form's number has both sets. */
  private static Row scoring(
      int vectors, boolean isGradient, dyad.DataType type, BiFunction<Scores, int[], List<Term>> formula) {
    var family = new Family(form -> {
      var scores = new Scores(Axes.list(form), type);
      var results = new ArrayList<>(formula.apply(scores, Axes.list(form >> Axes.MOST)));
      results.add(scores.areNoise);
      return results.toArray(new Term[0]);
    });
    var check = new Family(axes -> new Term[] {new Scores(Axes.list(axes), type).areNoise});
    int inputs = 1 + vectors + (isGradient ? 1 : 0);
    // In stock, z may be x, or the gradient of a layer norm.
    int replaceable = !isGradient ? 0 : vectors > 0 ? inputs - 1 : -1;
    var row = new Row(inputs, call -> {
      // A call in place must be checked before it writes, which costs a pass.
      boolean isInPlace = replaceable >= 0 && call.addresses[replaceable] == call.addresses[inputs];
      if (isInPlace && !check.runChecked(call.axes, call, 1)) return;
      long rest = Axes.all(Shapes.rank(call.shapeInfos[0])) & ~channelsOf(call);
      family.runChecked(call.axes | rest << Axes.MOST, call);
    });
    row.outputs = isGradient ? 1 + vectors : 1;
    return row.shapedBy(call -> fitScores(call, vectors))
        .replacing((input, output) -> input == replaceable && output == 0);
  }

  /** The arguments are the axes. The vectors, which follow x and z, lie along the channels. */
  private static boolean fitScores(Call call, int vectors) {
    long[][] infos = call.shapeInfos;
    long[] x = infos[0];
    long[] arguments = call.integers();
    call.axes =
        arguments.length == 0 || arguments[0] >= Shapes.rank(x) ? 0 : Axes.of(Shapes.rank(x), arguments);
    if (Axes.span(call.axes, x) == 1 || (vectors > 0 && Shapes.rank(x) < 2)) return false;
    for (int i = 1; i < infos.length; i++) {
      if (i > vectors && i <= call.row.inputs) {
        if (!Shapes.haveOneShape(infos[i], x)) return false;
      } else {
        infos[i] = Shapes.rank(infos[i]) == 1 ? Shapes.alongAxes(infos[i], x, channelsOf(call)) : null;
        if (infos[i] == null) return false;
      }
    }
    return true;
  }

  /** The channels are axis 1, or the last axis if the boolean argument is false. */
  private static long channelsOf(Call call) {
    return 1L << (call.booleans().length == 0 || call.flag(0) ? 1 : Shapes.rank(call.shapeInfos[0]) - 1);
  }
}
