package dyad.nd4j;

import static dyad.Term.input;
import static dyad.Term.where;
import static dyad.nd4j.Types.WIDE_FLOATS;

import dyad.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * The rows for updaters. An updater's inputs are a gradient and its state, and its outputs are the step of
 * training and the new state. Each formula rounds where stock's plain build rounds.
 */
final class Updaters {
  private static final Term GRADIENT = input(0);
  private static final Term SQUARE = GRADIENT.mul(GRADIENT);
  // These are indices of real arguments.
  private static final int RATE = 0;
  private static final int BETA_1 = 1;
  private static final int BETA_2 = 2;

  private Updaters() {}

  static void addTo(Table table) {
    table.add(WIDE_FLOATS, Formulas.withDouble(1, GRADIENT::mul), "sgd_updater");
    table.add(WIDE_FLOATS, nesterov(), "nesterovs_updater");
    table.add(WIDE_FLOATS, adaGrad(), "ada_grad_updater");
    table.add(WIDE_FLOATS, rmsProp(), "rms_prop_updater");
    table.add(WIDE_FLOATS, adaDelta(), "ada_delta_updater");
    table.add(WIDE_FLOATS, adam(), "adam_updater");
    table.add(WIDE_FLOATS, amsGrad(), "ams_grad_updater");
    table.add(WIDE_FLOATS, adaBelief(), "adabelief_updater");
    // AdaMax gains nothing in float64.
    table.add(EnumSet.of(DataType.FLOAT), adaMax(), "ada_max_updater");
    table.add(WIDE_FLOATS, nadam(), "nadam_updater");
  }

  /** The real arguments are the rate and the momentum. */
  private static Row nesterov() {
    Term coasting = input(1).mul(input(3));
    Term velocity = coasting.sub(GRADIENT.mul(input(2)));
    Function<Call, double[]> numbers = call -> {
      var settings = new Settings(call);
      return new double[] {settings.real(RATE), settings.real(1), -settings.real(1) - 1};
    };
    return Formulas.of(2, numbers, coasting.add(velocity.mul(input(4))), velocity)
        .withoutBroadcasting()
        .when(call -> call.reals().length == 2);
  }

  /** The real arguments are the rate and epsilon. */
  private static Row adaGrad() {
    var updater = new Updater(2, 2, 0);
    Term sum = input(1).add(SQUARE);
    return updater.row(updater.normalised(GRADIENT.mul(updater.real(RATE)), sum), sum);
  }

  /** The real arguments are the rate, the decay and epsilon. */
  private static Row rmsProp() {
    var updater = new Updater(2, 3, 0);
    Term mean = updater.average(input(1), SQUARE, 1);
    return updater.row(updater.normalised(GRADIENT.mul(updater.real(RATE)), mean), mean);
  }

  /** The real arguments are the decay and epsilon. */
  private static Row adaDelta() {
    var updater = new Updater(3, 2, 0);
    Term ofGradients = updater.average(input(1), SQUARE, 0);
    Term step =
        GRADIENT.mul(input(2).add(updater.epsilon).sqrt().div(ofGradients.add(updater.epsilon).sqrt()));
    return updater.row(step, ofGradients, updater.average(input(2), step.mul(step), 0));
  }

  // In Adam and its kin, the state starts with the second moment and the first. The real arguments are the
  // rate, the two betas and epsilon, and the integer argument is the iteration.

  private static Row adam() {
    var updater = new Updater(3, 4, 1);
    Term first = updater.average(input(2), GRADIENT, BETA_1);
    Term second = updater.average(input(1), SQUARE, BETA_2);
    return updater.row(adamStep(updater, first, second), second, first);
  }

  private static Row amsGrad() {
    var updater = new Updater(4, 4, 1);
    Term first = updater.average(input(2), GRADIENT, BETA_1);
    Term second = updater.average(input(1), SQUARE, BETA_2);
    Term greatest = greater(input(3), second);
    return updater.row(adamStep(updater, first, greatest), second, first, greatest);
  }

  private static Row adaBelief() {
    var updater = new Updater(3, 4, 1);
    Term first = updater.average(input(2), GRADIENT, BETA_1);
    Term surprise = GRADIENT.sub(first);
    Term second = updater.average(input(1), surprise.mul(surprise), BETA_2).add(updater.epsilon);
    return updater.row(adamStep(updater, first, second), second, first);
  }

  private static Row adaMax() {
    var updater = new Updater(3, 4, 1);
    Term first = updater.average(input(2), GRADIENT, BETA_1);
    Term greatest = greater(input(1).mul(updater.real(BETA_2)), GRADIENT.abs()).add(1e-32);
    Term rate = updater.number(settings -> settings.correctedRate(1));
    return updater.row(first.mul(rate).div(greatest), greatest, first);
  }

  private static Row nadam() {
    var updater = new Updater(3, 4, 1);
    Term news = GRADIENT.mul(updater.complement(BETA_1));
    Term beta = updater.real(BETA_1);
    Term first = input(2).mul(beta).add(news);
    Term second = updater.average(input(1), SQUARE, BETA_2);
    Term ahead = first.mul(beta).add(news).div(updater.number(settings -> settings.bias(BETA_1)));
    return updater.row(updater.normalised(ahead.mul(updater.real(RATE)), second), second, first);
  }

  private static Term adamStep(Updater updater, Term first, Term second) {
    Term rate =
        updater.number(settings -> settings.correctedRate(Math.sqrt(settings.round(settings.bias(BETA_2)))));
    return updater.normalised(first.mul(rate), second);
  }

  /** A NaN in either operand gives b, as in stock. */
  private static Term greater(Term a, Term b) { return where(a.gt(b), a, b); }

  /** Builds an updater's row, and collects the numbers that its formula takes from each call's arguments. */
  private static final class Updater {
    final Term epsilon;
    private final int arrays;
    private final int reals;
    private final int integers;
    private final List<ToDoubleFunction<Settings>> numbers = new ArrayList<>();

    Updater(int arrays, int reals, int integers) {
      this.arrays = arrays;
      this.reals = reals;
      this.integers = integers;
      epsilon = number(Settings::epsilon);
    }

    Term number(ToDoubleFunction<Settings> value) {
      numbers.add(value);
      return input(arrays + numbers.size() - 1);
    }

    Term real(int index) { return number(settings -> settings.real(index)); }

    Term complement(int index) { return number(settings -> 1 - settings.real(index)); }

    /** Returns a moving average, whose decay is the real argument at this index. */
    Term average(Term old, Term news, int decay) {
      return old.mul(real(decay)).add(news.mul(complement(decay)));
    }

    Term normalised(Term step, Term meanSquare) { return step.div(meanSquare.sqrt().add(epsilon)); }

    Row row(Term... results) {
      // Stock replaces an epsilon of 0, in some updaters and releases.
      return Formulas.of(arrays, this::numbersOf, results)
          .withoutBroadcasting()
          .when(call -> call.reals().length == reals && call.integers().length == integers)
          .when(call -> new Settings(call).epsilon() != 0);
    }

    private double[] numbersOf(Call call) {
      var settings = new Settings(call);
      var values = new double[numbers.size()];
      Arrays.setAll(values, i -> numbers.get(i).applyAsDouble(settings));
      return values;
    }
  }

  /** A call's arguments, rounded to the arrays' type wherever stock rounds them. */
  private static final class Settings {
    private final Call call;
    private final double[] reals;

    Settings(Call call) {
      this.call = call;
      reals = call.reals();
    }

    double round(double value) { return call.type() == DataType.FLOAT ? (float) value : value; }

    double real(int index) { return round(reals[index]); }

    double epsilon() { return real(reals.length - 1); }

    /** Returns the share of its true value that a moving average from 0 has reached by this iteration. */
    double bias(int decay) {
      double steps = round(round((int) call.integers()[0]) + 1);
      return 1 - round(Math.pow(real(decay), steps));
    }

    /** Returns the rate times a factor, corrected for the first moment's bias. */
    double correctedRate(double factor) {
      double rate = round(round(real(RATE) * round(factor)) / bias(BETA_1));
      return rate != 0 && Double.isFinite(rate) ? rate : epsilon();
    }
  }
}
