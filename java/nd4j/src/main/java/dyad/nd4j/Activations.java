package dyad.nd4j;

import static dyad.Term.where;
import static dyad.nd4j.Formulas.*;
import static dyad.nd4j.SingleOps.*;
import static dyad.nd4j.Types.*;

import dyad.Op;
import dyad.Term;
import org.nd4j.linalg.api.ops.impl.scalar.*;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.LeakyReLUDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.*;

/** The rows for activations and their gradients. */
final class Activations {
  private Activations() {}

  static void addTo(Table table) {
    table.add(NUMBERS, binary(Op.RELU), RectifiedLinear.class);
    table.add(NUMBERS, binary(Op.RELU6), Relu6.class);
    table.add(NUMBERS, binary(Op.LEAKY_RELU), LeakyReLU.class);
    table.add(NUMBERS, binary(Op.LEAKY_RELU_DERIVATIVE), LeakyReLUDerivative.class);
    table.add(NUMBERS, binary(Op.STEP), Step.class);
    table.add(WIDE_FLOATS, reluGradient(), "relu_bp");
    table.add(WIDE_FLOATS, tanhGradient(), "tanh_bp");
    table.add(WIDE_FLOATS, sigmoidGradient(), "sigmoid_bp");
    table.add(FLOATS, unary(Op.TANH), Tanh.class);
    table.add(FLOATS, unary(Op.SIGMOID), Sigmoid.class);
  }

  // In these three, x is what the activation was applied to, and y is the gradient of its result.

  private static Row reluGradient() { return gradient(where(X.gt(0), Y, 0)); }

  private static Row tanhGradient() {
    Term tanh = X.tanh();
    return gradient(Y.mul(tanh.mul(tanh).rsub(1)));
  }

  private static Row sigmoidGradient() {
    Term sigmoid = X.sigmoid();
    return gradient(Y.mul(sigmoid.mul(sigmoid.rsub(1))));
  }

  private static Row gradient(Term result) {
    Row row = of(2, result);
    row.broadcasts = false;
    return row;
  }
}
