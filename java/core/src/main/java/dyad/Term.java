package dyad;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * An input or a step of an {@link Expression}. It never changes, and a term that is used twice is computed
 * once.
 */
public final class Term extends TermOps {
  private static final AtomicLong MADE = new AtomicLong();

  final Definition definition;
  final List<Term> operands;
  final long serial = MADE.getAndIncrement(); // greater than its operands'

  Term(Definition definition, Term... operands) {
    this.definition = definition;
    this.operands = List.of(operands);
  }

  /**
   * Stands for the array or number in this position, from 0, among those that the expression is applied to.
   */
  public static Term input(int index) { return new Term(new Definition.Input(index)); }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static Term where(Term condition, Term a, Term b) { return choice(condition, a, b); }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static Term where(Term condition, Term a, Number b) { return choice(condition, a, b); }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static Term where(Term condition, Number a, Term b) { return choice(condition, a, b); }

  /** Returns a where the condition is not zero, and otherwise b. */
  public static Term where(Term condition, Number a, Number b) { return choice(condition, a, b); }

  /** Returns {@code abs(this - other) <= absolute + relative * abs(other)}. */
  public Term isClose(Term other, double relative, double absolute) {
    return call("isclose", new double[] {relative, absolute}, this, other);
  }

  /** Returns {@code abs(this - other) <= absolute + relative * abs(other)}. */
  public Term isClose(Number other, double relative, double absolute) {
    return call("isclose", new double[] {relative, absolute}, this, other);
  }

  /** Returns this value converted as by {@link NDArray#castTo}. */
  public Term castTo(DataType type) {
    return new Term(new Definition.Cast(Require.present(type, "the type")), this);
  }

  /** Each operand is a Term or a Number. */
  static Term step(Op op, Object x, Object y, double[] extras) {
    return new Term(new Definition.Step(op, extras), of(x, "x"), of(y, "y"));
  }

  static Term step(Op op, Object x) { return new Term(new Definition.Step(op, null), of(x, "x")); }

  /** Takes the name of one of the engine's NumPy functions. */
  static Term call(String function, double[] extras, Object... operands) {
    return new Term(new Definition.Call(function, extras),
        Stream.of(operands).map(operand -> of(operand, "an operand")).toArray(Term[] ::new));
  }

  private static Term choice(Term condition, Object a, Object b) {
    return new Term(
        new Definition.Step(Op.WHERE, null), of(condition, "the condition"), of(a, "a"), of(b, "b"));
  }

  private static Term of(Object operand, String name) {
    if (Require.present(operand, name) instanceof Number)
      return new Term(new Definition.Constant((Number) operand));
    return (Term) operand;
  }
}
