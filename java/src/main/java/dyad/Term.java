package dyad;

import java.util.concurrent.atomic.AtomicLong;

/**
 * An input or a step of an {@link Expression}. It never changes, and one that is used twice is computed
 * once.
 */
public final class Term extends TermOps {
  sealed interface Definition permits Input, Constant, Step, Cast {}

  record Input(int index) implements Definition {}

  record Constant(int type, long bits) implements Definition {}

  record Step(Op op, Term x, Term y, double[] extras) implements Definition {}

  record Cast(Term value, DataType type) implements Definition {}

  private static final AtomicLong MADE = new AtomicLong();

  final Definition definition;
  final long serial = MADE.getAndIncrement(); // greater than its operands'

  private Term(Definition definition) { this.definition = definition; }

  /** Stands for the array in this position, from 0, among those that the expression is applied to. */
  public static Term input(int index) {
    Require.that(0 <= index && index < Integer.MAX_VALUE, "there is no input %d", index);
    return new Term(new Input(index));
  }

  /** Returns this value converted as by {@link NDArray#castTo}. */
  public Term castTo(DataType type) { return new Term(new Cast(this, Require.present(type, "the type"))); }

  /** Each operand is a Term or a Number. */
  static Term step(Op op, Object x, Object y, double[] extras) {
    return new Term(new Step(op, of(x, "x"), of(y, "y"), extras == null ? null : extras.clone()));
  }

  private static Term of(Object operand, String name) {
    if (Require.present(operand, name) instanceof Number number) {
      return new Term(new Constant(Numbers.type(number), Numbers.bits(number)));
    }
    return (Term) operand;
  }
}
