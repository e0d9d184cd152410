package dyad;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;

/**
 * Several ops fused into one pass over memory, with the bits that one call for each would give.
 *
 * <p>Make it once, and apply it from any thread to arrays of any types, shapes and device. It has up to 64
 * steps, and up to 32 inputs and distinct numbers together. It needs no closing, and can be serialised.
 */
public final class Expression implements Serializable {
  private static final long serialVersionUID = 1;

  final transient SortedSet<Term> terms; // Each follows its operands.
  private final transient Handle fused;

  private Expression(SortedSet<Term> terms) {
    this.terms = terms;
    var formula = new Handle(() -> Jni.newFormula(countInputs(terms)));
    try {
      int result = formula.use("the formula", address -> record(terms, address));
      fused = formula.use("the formula", address -> new Handle(() -> Jni.newFused(address, result)));
    } finally {
      formula.close();
    }
  }

  /** Returns the expression that computes a term. It takes as many arrays as its highest input implies. */
  public static Expression of(Term result) {
    var terms = new TreeSet<Term>(Comparator.comparingLong(term -> term.serial));
    var pending = new ArrayDeque<>(List.of(Require.present(result, "the result")));
    while (!pending.isEmpty()) {
      Term term = pending.pop();
      if (terms.add(term)) pending.addAll(term.operands);
    }
    return new Expression(terms);
  }

  /** Returns the result as a new array, of the shape that the inputs broadcast to. */
  public NDArray apply(NDArray... inputs) { return new NDArray(() -> run(inputs, 0)); }

  /** Writes the result to z, which may be one of the inputs, and returns z. The last step has z's type. */
  public NDArray applyInto(NDArray z, NDArray... inputs) {
    Calls.writable(z, "z").handle.use("z", output -> run(inputs, output));
    return z;
  }

  private Object writeReplace() { return new StoredExpression(this); }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("only a StoredExpression can stand for it in a stream");
  }

  private static int countInputs(SortedSet<Term> terms) {
    int count = 0;
    for (Term term : terms) {
      if (term.definition instanceof Definition.Input) {
        count = Math.max(count, ((Definition.Input) term.definition).index + 1);
      }
    }
    return count;
  }

  /** Returns the engine's number for the last term. */
  private static int record(SortedSet<Term> terms, long formula) {
    var numbers = new HashMap<Term, Integer>();
    for (Term term : terms) {
      int[] operands = term.operands.stream().mapToInt(numbers::get).toArray();
      numbers.put(term, term.definition.addTo(formula, operands));
    }
    return numbers.get(terms.last());
  }

  private long run(NDArray[] inputs, long z) {
    IntFunction<String> name = i -> "input " + i;
    return Calls.withAll(Require.present(inputs, "inputs").clone(), name,
        arrays -> fused.use("the expression", address -> Jni.applyFused(address, arrays, z)));
  }
}
