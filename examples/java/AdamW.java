// java -cp dyad.jar AdamW.java
import dyad.Expression;
import dyad.NDArray;
import dyad.Term;
import java.util.List;
import java.util.Locale;

/** Takes two steps of AdamW over all of a model's parameters, with one call for each step. */
public class AdamW {
  static final double RATE = 0.1;
  static final double WEIGHT_DECAY = 0.01;

  public static void main(String[] args) {
    Term p = Term.input(0);
    Term g = Term.input(3);
    Term m = Term.input(1).mul(0.9).add(g.mul(0.1));
    Term v = Term.input(2).mul(0.999).add(g.mul(g).mul(0.001));
    Term change = m.mul(Term.input(5)).div(v.sqrt().mul(Term.input(6)).add(1e-8));
    Expression step = Expression.of(p.mul(Term.input(4)).sub(change), m, v);

    List<NDArray> ps = List.of(floats(1, -2), floats(3));
    List<NDArray> gs = List.of(floats(0.5f, -4), floats(1));
    List<NDArray> ms = List.of(floats(0, 0), floats(0));
    List<NDArray> vs = List.of(floats(0, 0), floats(0));
    for (int t = 1; t <= 2; t++) {
      double decay = 1 - RATE * WEIGHT_DECAY;
      double stepSize = RATE / (1 - Math.pow(0.9, t));
      double correction = 1 / Math.sqrt(1 - Math.pow(0.999, t));
      step.applyBatch(List.of(ps, ms, vs), ps, ms, vs, gs, decay, stepSize, correction);
    }
    for (NDArray parameter : ps) {
      for (float value : parameter.toFloatArray()) {
        System.out.printf(Locale.ROOT, "%.4f%n", value); // prints: 0.7981 -1.7961 2.7941
      }
    }
  }

  static NDArray floats(float... values) { return NDArray.of(values); }
}
