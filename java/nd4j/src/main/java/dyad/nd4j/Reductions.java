package dyad.nd4j;

import static dyad.nd4j.Formulas.X;
import static dyad.nd4j.Formulas.Y;
import static dyad.nd4j.Types.*;

import dyad.Term;
import java.util.EnumSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.impl.reduce.bool.All;
import org.nd4j.linalg.api.ops.impl.reduce.bool.Any;
import org.nd4j.linalg.api.ops.impl.reduce.floating.*;
import org.nd4j.linalg.api.ops.impl.reduce.same.*;
import org.nd4j.linalg.api.ops.impl.reduce3.*;
import org.nd4j.linalg.api.ops.impl.summarystats.StandardDeviation;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;

/**
 * The rows for reductions. Each formula keeps the reduced axes, and z is given those axes to match.
 *
 * <p>Floats are added in float64, so that a float32 result is rounded only once, and stock's cannot be nearer
 * to the truth. What stock makes of a NaN in a maximum or a variance depends on the order of its loops, so it
 * runs each call in which Dyad meets one.
 */
final class Reductions {
  private static final Term WIDE_X = wide(X);
  private static final Term WIDE_Y = wide(Y);

  private Reductions() {}

  static void addTo(Table table) {
    addSums(table);
    addExtremes(table);
    addDistances(table);
    table.add(BOOLS, of(1, axes -> X.any(true, axes)), Any.class);
    table.add(BOOLS, of(1, axes -> X.all(true, axes)), All.class);
  }

  static Term wide(Term term) { return term.castTo(dyad.DataType.FLOAT64); }

  private static void addSums(Table table) {
    table.add(INTEGERS, of(1, axes -> X.sum(true, axes)), Sum.class, "reduce_sum");
    table.add(WIDE_FLOATS, of(1, axes -> WIDE_X.sum(true, axes)), Sum.class, "reduce_sum");
    table.add(WIDE_FLOATS, of(1, axes -> WIDE_X.mean(true, axes)), Mean.class, "reduce_mean");
    table.add(WIDE_FLOATS, of(1, axes -> WIDE_X.abs().mean(true, axes)), AMean.class);
    table.add(
        WIDE_FLOATS, of(1, axes -> WIDE_X.abs().sum(true, axes)), Norm1.class, ASum.class, "reduce_norm1");
    table.add(WIDE_FLOATS, of(1, axes -> norm(WIDE_X, axes)), Norm2.class, "reduce_norm2");
    table.add(WIDE_FLOATS, of(1, axes -> dot(WIDE_X, WIDE_X, axes)), SquaredNorm.class, "reduce_sqnorm");
    table.add(WIDE_FLOATS, spread(variance -> variance), Variance.class, "reduce_variance");
    table.add(WIDE_FLOATS, spread(Term::sqrt), StandardDeviation.class, "reduce_stdev");
  }

  private static void addExtremes(Table table) {
    Function<int[], Term> max = axes -> X.max(true, axes);
    Function<int[], Term> min = axes -> X.min(true, axes);
    // Stock starts from the greatest value negated, which is not the least. It is 1 in an unsigned type.
    for (DataType type : EnumSet.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64)) {
      long start = 1 - (1L << 8 * type.width() - 1);
      table.add(EnumSet.of(type), of(1, axes -> max.apply(axes).max(start)), Max.class, "reduce_max");
    }
    table.add(INTEGERS, of(1, min), Min.class, "reduce_min");
    table.add(WIDE_FLOATS, withoutNans(max), Max.class, "reduce_max");
    table.add(WIDE_FLOATS, withoutNans(min), Min.class, "reduce_min");
    table.add(WIDE_FLOATS, withoutNans(axes -> X.abs().max(true, axes)), NormMax.class, AMax.class,
        "reduce_norm_max");
    table.add(WIDE_FLOATS, withoutNans(axes -> X.abs().min(true, axes)), AMin.class);
    table.add(union(WIDE_FLOATS, INTEGERS), index(X, (x, axes) -> x.argMax(true, axes)), "argmax");
    table.add(union(WIDE_FLOATS, INTEGERS), index(X, (x, axes) -> x.argMin(true, axes)), "argmin");
    table.add(WIDE_FLOATS, index(X.abs(), (x, axes) -> x.argMax(true, axes)), "argamax");
  }

  private static void addDistances(Table table) {
    Term difference = WIDE_X.sub(WIDE_Y);
    Function<int[], Term> cosine =
        axes -> dot(WIDE_X, WIDE_Y, axes).div(norm(WIDE_X, axes).mul(norm(WIDE_Y, axes)));
    table.add(WIDE_FLOATS, of(2, axes -> dot(WIDE_X, WIDE_Y, axes)), Dot.class);
    table.add(WIDE_FLOATS, of(2, axes -> norm(difference, axes)), EuclideanDistance.class);
    table.add(WIDE_FLOATS, of(2, axes -> difference.abs().sum(true, axes)), ManhattanDistance.class);
    table.add(WIDE_FLOATS, of(2, cosine), CosineSimilarity.class);
    table.add(WIDE_FLOATS, of(2, axes -> cosine.apply(axes).rsub(1)), CosineDistance.class);
  }

  private static Term dot(Term x, Term y, int[] axes) { return x.mul(y).sum(true, axes); }

  private static Term norm(Term x, int[] axes) { return dot(x, x, axes).sqrt(); }

  private static Row of(int inputs, Function<int[], Term> formula) {
    var family = new Family(axes -> new Term[] {formula.apply(Axes.list(axes))});
    return row(inputs, call -> family.run(call.axes, call));
  }

  private static Row withoutNans(Function<int[], Term> formula) {
    var family = new Family(axes -> checked(formula.apply(Axes.list(axes))));
    return row(1, call -> family.runChecked(call.axes, call));
  }

  private static Row index(Term x, BiFunction<Term, int[], Term> formula) {
    var family = new Family(
        axes -> new Term[] {formula.apply(x, Axes.list(axes)), x.max(true, Axes.list(axes)).isNaN().any()});
    return row(1, call -> family.runChecked(call.axes, call))
        .writing((input, output) -> output == DataType.INT64 || output == DataType.INT32);
  }

  /** The bit after the axes is set in the forms that correct the bias. */
  private static Row spread(UnaryOperator<Term> ofVariance) {
    var family = new Family(
        form -> checked(ofVariance.apply(WIDE_X.var(Axes.has(form, Axes.MOST), true, Axes.list(form)))));
    return row(1, call -> family.runChecked(call.axes | (correctsBias(call) ? 1L << Axes.MOST : 0), call));
  }

  private static Term[] checked(Term result) { return new Term[] {result, result.isNaN().any()}; }

  private static boolean correctsBias(Call call) {
    return call.isCustom() ? call.flag(1) : ((Variance) call.op).isBiasCorrected();
  }

  private static Row row(int inputs, Row.Kernel kernel) {
    return new Row(inputs, kernel).moving(Reductions::fit);
  }

  /**
   * Stock has other rules where there is only one element to reduce, and some of its loops ignore z's
   * strides.
   */
  private static boolean fit(Call call) {
    long[][] infos = call.shapeInfos;
    long[] x = infos[0];
    int z = call.row.inputs;
    call.axes =
        call.isCustom() ? Axes.of(Shapes.rank(x), call.integers()) : Calls.axesOf((BaseReduceOp) call.op, x);
    if (Axes.span(call.axes, x) == 1 || !Shapes.isInCOrder(infos[z])) return false;
    if (call.isCustom() && !fitCustom(call)) return false;
    if (!call.isCustom() && ((BaseReduceOp) call.op).isComplexAccumulation())
      return z == 2 && fitAllPairs(call);
    infos[z] = Shapes.alongAxes(infos[z], x, ~call.axes);
    return infos[z] != null && (z == 1 || fitY(call));
  }

  /** The first flag keeps the axes. Real arguments would be an older way to give the flags. */
  private static boolean fitCustom(Call call) {
    INDArray x = call.arrays[0];
    boolean keepsAxes = call.flag(0);
    // Stock keeps no axes unless they are listed, and may write past z if it keeps those of an f-order array.
    if (keepsAxes && (call.integers().length == 0 || (x.rank() > 2 && x.ordering() == 'f'))) return false;
    return call.reals().length == 0
        && Shapes.isReduced(call.shapeInfos[1], call.shapeInfos[0], call.axes, keepsAxes);
  }

  /** A y of another shape is paired with each of x's sub-arrays. */
  private static boolean fitY(Call call) {
    long[][] infos = call.shapeInfos;
    int count = Long.bitCount(call.axes);
    if (!Shapes.haveOneShape(infos[1], infos[0])) {
      infos[1] = count == 1 ? Shapes.alongAxes(infos[1], infos[0], call.axes) : null;
      return infos[1] != null;
    }
    // Stock pairs the elements of larger sub-arrays in the order of their memory.
    return count == 1 || (count == Shapes.rank(infos[0]) && call.z().isScalar())
        || (Shapes.isInCOrder(infos[0]) && Shapes.isInCOrder(infos[1]));
  }

  /** Gives two matrices and their table of distances the axes [x's vectors, y's vectors, elements]. */
  private static boolean fitAllPairs(Call call) {
    View x = View.of(call, 0);
    View y = View.of(call, 1);
    View z = View.of(call, 2);
    if (x.extents.length != 2 || y.extents.length != 2 || z.extents.length != 2
        || Long.bitCount(call.axes) != 1)
      return false;
    int along = Long.numberOfTrailingZeros(call.axes);
    int across = 1 - along;
    if (x.extents[along] != y.extents[along] || z.extents[0] != x.extents[across]
        || z.extents[1] != y.extents[across])
      return false;
    call.shapeInfos[0] = x.withAxes(across, View.NEW_AXIS, along).shapeInfo();
    call.shapeInfos[1] = y.withAxes(View.NEW_AXIS, across, along).shapeInfo();
    call.shapeInfos[2] = z.withAxes(0, 1, View.NEW_AXIS).shapeInfo();
    call.axes = 1 << 2;
    return true;
  }
}
