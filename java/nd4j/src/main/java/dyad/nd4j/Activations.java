package dyad.nd4j;

import static dyad.Term.where;
import static dyad.nd4j.Formulas.*;
import static dyad.nd4j.SingleOps.*;
import static dyad.nd4j.Types.*;

import dyad.Op;
import dyad.Term;
import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.impl.scalar.*;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.LeakyReLUDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.same.Cube;
import org.nd4j.linalg.api.ops.impl.transforms.strict.*;

/**
 * The rows for activations and their derivatives. In an op whose name ends in _bp, x is what the activation
 * was applied to, and y is the gradient of its result.
 *
 * <p>A formula has stock's steps, even where others would be better, so that the two overflow alike. It also
 * has stock's constants, some of which are float32 in every type.
 */
final class Activations {
  private Activations() {}

  static void addTo(Table table) {
    addRectifiers(table);
    addParametricRelu(table);
    addExponentialUnits(table);
    addSigmoids(table);
    addTanhs(table);
    addGatedUnits(table);
    addGelus(table);
    table.add(WIDE_FLOATS, of(1, cube(X)), Cube.class);
    table.add(WIDE_FLOATS, gradient(Y.mul(X.mul(3).mul(X))), "cube_bp");
  }

  private static void addRectifiers(Table table) {
    table.add(NUMBERS, binary(Op.RELU), RectifiedLinear.class);
    table.add(NUMBERS, binary(Op.RELU6), Relu6.class);
    table.add(NUMBERS, binary(Op.LEAKY_RELU), LeakyReLU.class);
    table.add(NUMBERS, binary(Op.LEAKY_RELU_DERIVATIVE), LeakyReLUDerivative.class);
    table.add(NUMBERS, binary(Op.STEP), Step.class);
    Term positivePart = where(X.gt(0), Y, 0);
    table.add(WIDE_FLOATS, gradient(positivePart), "relu_bp");
    table.add(WIDE_FLOATS, gradient(where(X.lt(6), positivePart, 0)), "relu6_bp");
    table.add(WIDE_FLOATS, withFloat(2, alpha -> where(X.lt(0), Y.mul(alpha), Y)), "lrelu_bp");
    table.add(WIDE_FLOATS, withDouble(1, cutoff -> where(X.gt(cutoff), X, 0)), "thresholdedrelu");
    table.add(WIDE_FLOATS, withReal(2, cutoff -> where(X.gt(cutoff), Y, 0), Activations::roundedDown),
        "thresholdedrelu_bp");
  }

  /** y has the slopes. Stock throws if the gradient's op has over 64 elements for each. */
  private static void addParametricRelu(Table table) {
    Term isNegative = X.lt(0);
    Term gradient = Term.input(2);
    Row forward = of(2, where(isNegative, X.mul(Y), X))
                      .shapedBy(call -> Shapes.haveOneShape(call.shapeInfos[0], call.shapeInfos[2]));
    Row backward = Gradients.broadcasting(
        where(isNegative, gradient.mul(Y), gradient), where(isNegative, gradient.mul(X), 0));
    backward.when(call -> call.arrays[0].length() <= 64 * call.arrays[1].length());
    table.add(WIDE_FLOATS, forward.when(Activations::hasSlopesOfOneExample), "prelu");
    table.add(WIDE_FLOATS, backward.when(Activations::hasSlopesOfOneExample), "prelu_bp");
  }

  private static void addExponentialUnits(Table table) {
    Term exp = X.exp();
    table.add(WIDE_FLOATS, withDouble(1, alpha -> where(X.gte(0), X, exp.sub(1).mul(alpha))), "elu");
    table.add(WIDE_FLOATS, withFloat(2, alpha -> where(X.gte(0), Y, Y.mul(exp.mul(alpha)))), "elu_bp");
    double alpha = 1.6732632423543772;
    double lambda = 1.0507009873554805;
    table.add(WIDE_FLOATS, of(1, where(X.gt(0), X, exp.mul(alpha).sub(alpha)).mul(lambda)), SELU.class);
    table.add(WIDE_FLOATS, gradient(Y.mul(where(X.gt(0), lambda, exp.mul(alpha * lambda)))), "selu_bp");
    table.add(WIDE_FLOATS, of(1, softPlus()), SoftPlus.class);
    table.add(WIDE_FLOATS, gradient(Y.mul(exp.div(exp.add(1)))), "softplus_bp");
  }

  private static void addSigmoids(Table table) {
    Term sigmoid = X.sigmoid();
    table.add(FLOATS, unary(Op.SIGMOID), Sigmoid.class);
    table.add(WIDE_FLOATS, gradient(Y.mul(sigmoid.mul(sigmoid.rsub(1)))), "sigmoid_bp");
    table.add(WIDE_FLOATS, of(1, clipped(X.mul(0.2f).add(0.5), 0, 1)), HardSigmoid.class);
    table.add(WIDE_FLOATS, of(1, X.div(X.abs().add(1))), SoftSign.class);
    table.add(WIDE_FLOATS, gradient(where(X.abs().gt(2.5), Y.mul(0), Y.mul(0.2f))), "hardsigmoid_bp");
    table.add(WIDE_FLOATS, gradient(Y.mul(square(X.abs().add(1)).rdiv(1))), "softsign_bp");
  }

  private static void addTanhs(Table table) {
    Term tanh = X.tanh();
    Term gradient = Y.mul(square(tanh).rsub(1));
    table.add(FLOATS, unary(Op.TANH), Tanh.class);
    table.add(WIDE_FLOATS, gradient(gradient), "tanh_bp");
    table.add(WIDE_FLOATS, of(1, where(tanh.lt(0), 0, tanh)), RectifiedTanh.class);
    table.add(WIDE_FLOATS, gradient(where(X.gt(0), gradient, 0)), "rectifiedtanh_bp");
    table.add(WIDE_FLOATS, of(1, clipped(X, -1, 1)), HardTanh.class);
    table.add(WIDE_FLOATS, gradient(where(X.abs().lte(1), Y, Y.mul(0))), "hardtanh_bp");

    float scale = 1.7159f;
    float quartic = 1.41645f;
    Term size = X.abs().mul(2.0 / 3);
    Term divisor = size.add(1).add(square(size)).add(square(square(size)).mul(quartic));
    Term magnitude = divisor.rdiv(1).rsub(1).mul(scale);
    Term slope = size.mul(2).add(cube(size).mul(4 * quartic)).add(1).div(square(divisor));
    table.add(WIDE_FLOATS, of(1, where(X.lt(0), magnitude.neg(), magnitude)), RationalTanh.class);
    table.add(WIDE_FLOATS, gradient(Y.mul(slope.mul(scale * (2.0 / 3)))), "rationaltanh_bp");
  }

  private static void addGatedUnits(Table table) {
    table.add(WIDE_FLOATS, of(1, X.mul(X.sigmoid())), Swish.class);
    table.add(WIDE_FLOATS, of(1, swishDerivative(X)), SwishDerivative.class);
    Term exp = X.exp();
    Term sum = X.add(1).mul(4).add(square(exp).mul(4)).add(cube(exp)).add(exp.mul(X.mul(4).add(6)));
    table.add(WIDE_FLOATS, of(1, X.mul(softPlus().tanh())), Mish.class);
    table.add(WIDE_FLOATS, of(1, exp.mul(sum).div(square(exp.mul(2).add(square(exp)).add(2)))),
        MishDerivative.class);
  }

  private static void addGelus(Table table) {
    Term scaled = X.mul(1.702f);
    table.add(WIDE_FLOATS, of(1, X.mul(scaled.sigmoid())), GELU.class);
    table.add(WIDE_FLOATS, of(1, swishDerivative(scaled)), GELUDerivative.class);

    // Stock cubes each coefficient along with x, unlike the published formula.
    Term tanh = X.add(cube(X.mul(0.044715))).mul(Math.sqrt(2 / Math.PI)).tanh();
    table.add(WIDE_FLOATS, of(1, X.mul(0.5).mul(tanh.add(1))), PreciseGELU.class);
    Term inner = X.mul(0.797885).add(cube(X.mul(0.0356774)));
    Term factor = X.mul(0.398942).add(cube(X.mul(0.0535161)));
    Term sech = inner.exp().add(inner.neg().exp()).rdiv(2);
    table.add(WIDE_FLOATS, of(1, factor.mul(square(sech)).add(0.5).add(inner.tanh().mul(0.5))),
        PreciseGELUDerivative.class);
  }

  /** Stock compares a float32 with the float64 argument itself, and rounding it down has the same effect. */
  private static double roundedDown(Call call) {
    double cutoff = call.reals()[0];
    return call.type() == DataType.FLOAT && (float) cutoff > cutoff ? Math.nextDown((float) cutoff) : cutoff;
  }

  /** The slopes have the shape of one example, but for the shared axes that the arguments list. */
  private static boolean hasSlopesOfOneExample(Call call) {
    long[] expected = call.arrays[0].shape().clone();
    for (long axis : call.integers()) {
      if (axis < 1 || axis >= expected.length) return false;
      expected[(int) axis] = 1;
    }
    return expected.length > 1
        && Arrays.equals(Arrays.copyOfRange(expected, 1, expected.length), call.arrays[1].shape());
  }

  private static Term clipped(Term x, int low, int high) {
    return where(x.lt(low), low, where(x.gt(high), high, x));
  }

  private static Term softPlus() { return X.exp().add(1).log(); }

  private static Term swishDerivative(Term x) {
    Term exp = x.exp();
    return exp.mul(x.add(exp).add(1)).div(square(exp.add(1)));
  }

  private static Term square(Term x) { return x.mul(x); }

  private static Term cube(Term x) { return square(x).mul(x); }
}
