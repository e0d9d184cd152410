package dyad.nd4j;

import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.nd4j.linalg.api.buffer.DataType;

/** What Dyad runs for some of ND4J's ops, and for which calls that gives stock's result. */
final class Row {
  interface Kernel {
    /** Throws, or sets the call's reason, if it cannot finish. No input has changed then, so stock can. */
    void run(Call call);
  }

  /** Says whether an output may be the very view that an input is. Each is counted from 0. */
  interface Replacing {
    boolean test(int input, int output);
  }

  final int inputs;
  final Kernel kernel;

  // Table sets the rest while it builds a row.
  int outputs = 1;
  /** Whether a custom op broadcasts its two inputs. Otherwise its arrays all have one shape. */
  boolean broadcasts;
  /** An op's own rule for its shapes, which replaces those two rules, or null. */
  Predicate<Call> shapeRule;
  /** Stock writes an op's outputs in turn, so each of several may usually replace only its own input. */
  Replacing mayReplace = (input, output) -> outputs == 1 || input == output;
  /** Whether the last input is a list of extents or counts, of any integer type, instead of an operand. */
  boolean endsWithList;
  /** All the inputs have one of these types, and the same one. */
  Set<DataType> types;
  /** This takes the type of the inputs, and then that of an output. */
  BiPredicate<DataType, DataType> writes = (input, output) -> input == output;
  Predicate<Call> condition = call -> true;

  Row(int inputs, Kernel kernel) {
    this.inputs = inputs;
    this.kernel = kernel;
    broadcasts = inputs == 2;
  }

  Row writing(BiPredicate<DataType, DataType> rule) {
    writes = rule;
    return this;
  }

  Row withoutBroadcasting() {
    broadcasts = false;
    return this;
  }

  Row shapedBy(Predicate<Call> rule) {
    shapeRule = rule;
    return this;
  }

  /** An element may go to another position, so the op cannot work in place. */
  Row moving(Predicate<Call> shapeRule) { return replacing((input, output) -> false).shapedBy(shapeRule); }

  Row replacing(Replacing rule) {
    mayReplace = rule;
    return this;
  }

  Row endingWithList() {
    endsWithList = true;
    return this;
  }

  Row when(Predicate<Call> rule) {
    condition = condition.and(rule);
    return this;
  }

  /** Returns whether the array at this place in a call may have this type, given the first input's. */
  boolean takes(DataType first, int place, DataType type) {
    if (endsWithList && place == inputs - 1) return type.isIntType();
    return place < inputs ? type == first && types.contains(type) : writes.test(first, type);
  }
}
