package dyad;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An input or a step of an {@link Expression}. It never changes, and one that is used twice is computed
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

  /** Stands for the array in this position, from 0, among those that the expression is applied to. */
  public static Term input(int index) { return new Term(new Definition.Input(index)); }

  /** Returns this value converted as by {@link NDArray#castTo}. */
  public Term castTo(DataType type) {
    return new Term(new Definition.Cast(Require.present(type, "the type")), this);
  }

  /** Each operand is a Term or a Number. */
  static Term step(Op op, Object x, Object y, double[] extras) {
    return new Term(new Definition.Step(op, extras), of(x, "x"), of(y, "y"));
  }

  private static Term of(Object operand, String name) {
    if (Require.present(operand, name) instanceof Number)
      return new Term(new Definition.Constant((Number) operand));
    return (Term) operand;
  }
}
