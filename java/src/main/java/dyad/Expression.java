package dyad;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Several ops fused into one pass over memory, with the bits that one call for each would give.
 *
 * <p>Make it once, and apply it from any thread to arrays of any types, shapes and device. It has up to 64
 * steps, and up to 32 inputs and distinct numbers together. It needs no closing.
 */
public final class Expression {
  private final Handle formula;
  private final int result;

  private Expression(SortedSet<Term> terms) {
    int inputs = terms.stream()
                     .mapToInt(term -> term.definition instanceof Term.Input input ? input.index() + 1 : 0)
                     .max()
                     .orElseThrow();
    formula = new Handle(() -> Jni.newFormula(inputs));
    result = formula.use("the expression", address -> record(terms, address));
  }

  /** Returns the expression that computes a term. It takes as many arrays as its highest input implies. */
  public static Expression of(Term result) {
    var terms = new TreeSet<Term>(Comparator.comparingLong(term -> term.serial));
    var pending = new ArrayDeque<>(List.of(Require.present(result, "the result")));
    while (!pending.isEmpty()) {
      Term term = pending.pop();
      if (!terms.add(term)) continue;
      if (term.definition instanceof Term.Step step) pending.addAll(List.of(step.x(), step.y()));
      if (term.definition instanceof Term.Cast cast) pending.add(cast.value());
    }
    return new Expression(terms);
  }

  /** Returns the result as a new array, of the shape that the inputs broadcast to. */
  public NDArray apply(NDArray... inputs) { return new NDArray(() -> run(inputs, 0)); }

  /** Writes the result to z, which may be one of the inputs, and returns z. The last step has z's type. */
  public NDArray applyInto(NDArray z, NDArray... inputs) {
    Require.present(z, "z").handle.use("z", output -> run(inputs, output));
    return z;
  }

  /** Returns the engine's number for the last term. */
  private static int record(SortedSet<Term> terms, long formula) {
    var numbers = new HashMap<Term, Integer>();
    for (Term term : terms) {
      if (term.definition instanceof Term.Input input) {
        numbers.put(term, input.index());
      } else if (term.definition instanceof Term.Constant constant) {
        numbers.put(term, Jni.addNumber(formula, constant.type(), constant.bits()));
      } else if (term.definition instanceof Term.Step step) {
        int x = numbers.get(step.x());
        int y = numbers.get(step.y());
        numbers.put(term, Jni.addStep(formula, step.op().id(), x, y, step.extras()));
      } else if (term.definition instanceof Term.Cast cast) {
        numbers.put(term, Jni.addCast(formula, numbers.get(cast.value()), cast.type().ordinal()));
      }
    }
    return numbers.get(terms.last());
  }

  private long run(NDArray[] inputs, long z) {
    return Calls.withAll(Require.present(inputs, "inputs").clone(),
        i
        -> "input " + i,
        arrays -> formula.use("the expression", address -> Jni.applyFormula(address, result, arrays, z)));
  }
}
