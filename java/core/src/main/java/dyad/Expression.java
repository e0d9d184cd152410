package dyad;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;

/**
 * A formula, which is computed without a temporary array for each step, and has the bits of one call for
 * each.
 *
 * <p>Make it once, and apply it from any thread to arrays of any types, shapes and device. It needs no
 * closing, and can be serialised.
 *
 * <p>An input is an {@link NDArray}, a primitive array, or a {@link Number} that may change at each call. An
 * output is an NDArray or a primitive array. A primitive array has one axis, and a {@code char[]} holds
 * uint16.
 */
public final class Expression implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Object[] NO_OUTPUTS = {};

  final transient List<Term> results;
  final transient SortedSet<Term> terms; // Each follows its operands.
  private final transient Handle fused;

  private Expression(List<Term> results) {
    this.results = results;
    terms = new TreeSet<>(Comparator.comparingLong(term -> term.serial));
    for (var pending = new ArrayDeque<>(results); !pending.isEmpty();) {
      Term term = pending.pop();
      if (terms.add(term)) pending.addAll(term.operands);
    }
    boolean reduces = terms.stream().anyMatch(term -> term.definition instanceof Definition.Reduce);
    var formula = new Handle(() -> Jni.newFormula(countInputs()));
    try {
      int[] numbers = formula.use("the formula", this::record);
      fused = formula.use(
          "the formula", address -> new Handle(() -> Jni.newFused(address, numbers, terms.size(), reduces)));
    } finally {
      formula.close();
    }
  }

  /**
   * Returns the expression that computes these terms. Its last input is the highest that a term uses.
   *
   * <p>The results have the shape that the inputs broadcast to. If any term is a reduction, each result has
   * its own shape instead, as in separate calls.
   */
  public static Expression of(Term... results) {
    for (Term result : Require.present(results, "the results")) Require.present(result, "a result");
    return new Expression(List.of(results));
  }

  /** Returns the only result as a new array. */
  public NDArray apply(Object... inputs) {
    Require.that(results.size() == 1, "the expression has %d results; call applyAll", results.size());
    return applyAll(inputs).get(0);
  }

  /** Returns each result as a new array. */
  public List<NDArray> applyAll(Object... inputs) {
    var made = new ArrayList<NDArray>();
    run(Operands.ofCall(NO_OUTPUTS, inputs, namesFor(0)), (address, codes, all) -> Reclaimer.allocate(() -> {
      for (long array : Jni.applyFused(address, codes, all)) made.add(new NDArray(() -> array));
      return 0;
    }));
    return made;
  }

  /**
   * Writes the only result to z, which may be one of the inputs, and returns z. The last step has z's type.
   */
  public NDArray applyInto(NDArray z, Object... inputs) {
    writeTo(new Object[] {z}, inputs);
    return z;
  }

  /** Writes the only result to a primitive array z, which may be one of the inputs. */
  public void applyInto(Object z, Object... inputs) { writeTo(new Object[] {z}, inputs); }

  /**
   * Writes each result to its output. An output may be an input, and every step still reads the old value.
   */
  public void applyInto(List<?> outputs, Object... inputs) {
    writeTo(Require.present(outputs, "outputs").toArray(), inputs);
  }

  /**
   * Runs many calls in one, and in one launch on a GPU, after checking them all. Each output is a list, with
   * an array for each call. An input is such a list too, or else an array or a number that all the calls
   * share.
   */
  public void applyBatch(List<? extends List<?>> outputs, Object... inputs) {
    Object[] lists = Require.present(outputs, "outputs").toArray();
    Operands operands = Operands.ofBatch(lists, inputs, namesFor(lists.length));
    run(operands,
        (address, codes, all) -> Jni.applyFusedBatch(address, codes, all, lists.length, operands.calls));
  }

  /**
   * Runs on host addresses, as {@link NativeOps} does. Nothing can check an address, so a mistake can crash
   * the JVM. The two lists have the inputs that are arrays, and then an output for each result. The numbers
   * are the remaining inputs.
   */
  public void applyUnchecked(long[] addresses, long[][] shapeInfos, double... numbers) {
    int count = Require.present(addresses, "addresses").length;
    Require.that(
        Require.present(shapeInfos, "shapeInfos").length == count, "each address needs a shape info");
    Require.that(count >= results.size(), "each result needs an address");
    var regions = new Region[count];
    for (int i = 0; i < count; i++) regions[i] = Region.ofAddress("an operand", addresses[i], shapeInfos[i]);
    long[] words = Region.join(regions);
    fused.use("the expression", address -> {
      Jni.applyFusedAt(address, words, results.size(), numbers);
      return null;
    });
  }

  private Object writeReplace() { return new StoredExpression(this); }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("only a StoredExpression can stand for it in a stream");
  }

  private int countInputs() {
    int count = 0;
    for (Term term : terms) {
      if (term.definition instanceof Definition.Input) {
        count = Math.max(count, ((Definition.Input) term.definition).index + 1);
      }
    }
    return count;
  }

  /** Returns the engine's numbers for the results. */
  private int[] record(long formula) {
    var numbers = new HashMap<Term, Integer>();
    for (Term term : terms) {
      int[] operands = term.operands.stream().mapToInt(numbers::get).toArray();
      numbers.put(term, term.definition.addTo(formula, operands));
    }
    return results.stream().mapToInt(numbers::get).toArray();
  }

  private static IntFunction<String> namesFor(int outputs) {
    return i -> i >= outputs ? "input " + (i - outputs) : outputs == 1 ? "z" : "output " + i;
  }

  private void writeTo(Object[] outputs, Object[] inputs) {
    run(Operands.ofCall(outputs, inputs, namesFor(outputs.length)),
        (address, codes, all) -> Jni.applyFusedInto(address, codes, all, outputs.length));
  }

  private interface NativeCall {
    void run(long fused, long[] codes, Object[] operands);
  }

  private void run(Operands operands, NativeCall call) {
    operands.use((codes, all) -> fused.use("the expression", address -> {
      call.run(address, codes, all);
      return null;
    }));
  }
}
