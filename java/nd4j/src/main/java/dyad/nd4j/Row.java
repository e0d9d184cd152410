package dyad.nd4j;

import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.nd4j.linalg.api.buffer.DataType;

/** What Dyad runs for some of ND4J's ops, and for which calls that gives stock's result. */
final class Row {
  interface Kernel {
    /**
     * Makes one native call. It throws an IllegalArgumentException, with nothing written, if Dyad refuses.
     */
    void run(Call call);
  }

  final int inputs;
  final Kernel kernel;

  // Table sets the rest while it builds a row.
  int outputs = 1;
  /** This says whether a custom op broadcasts its two inputs. Otherwise its arrays all have one shape. */
  boolean broadcasts;
  /** All the inputs have one of these types, and the same one. */
  Set<DataType> types;
  /** This takes the type of the inputs, and then that of an output. */
  BiPredicate<DataType, DataType> writes = (input, output) -> input == output;
  Predicate<Call> condition = call -> true;
  /** This holds for calls that Dyad could run, but more slowly than stock. */
  Predicate<Call> losesToStock = call -> false;

  Row(int inputs, Kernel kernel) {
    this.inputs = inputs;
    this.kernel = kernel;
    broadcasts = inputs == 2;
  }

  Row writing(BiPredicate<DataType, DataType> rule) {
    writes = rule;
    return this;
  }

  Row when(Predicate<Call> rule) {
    condition = condition.and(rule);
    return this;
  }

  /** Returns whether the array at this place in a call may have this type, given the first input's. */
  boolean takes(DataType first, int place, DataType type) {
    return place < inputs ? type == first && types.contains(type) : writes.test(first, type);
  }
}
