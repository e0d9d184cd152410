package dyad.nd4j;

import static org.nd4j.linalg.api.buffer.DataType.*;

import java.util.EnumSet;
import java.util.Set;
import org.nd4j.linalg.api.buffer.DataType;

/** The sets of types that rows take. */
final class Types {
  static final Set<DataType> WIDE_FLOATS = EnumSet.of(FLOAT, DOUBLE);
  static final Set<DataType> FLOATS = EnumSet.of(FLOAT16, BFLOAT16, FLOAT, DOUBLE);
  static final Set<DataType> UNSIGNED = EnumSet.of(UINT8, UINT16, UINT32, UINT64);
  static final Set<DataType> INTEGERS = union(EnumSet.of(INT8, INT16, INT32, INT64), UNSIGNED);
  static final Set<DataType> NUMBERS = union(FLOATS, INTEGERS);
  // Stock's 16-bit floats are equal only if their bits are, and it rounds to them after each step of an op.
  static final Set<DataType> WIDE_NUMBERS = union(WIDE_FLOATS, INTEGERS);
  static final Set<DataType> BOOLS = EnumSet.of(BOOL);
  static final Set<DataType> ALL = union(NUMBERS, BOOLS);

  private Types() {}

  static Set<DataType> union(Set<DataType> a, Set<DataType> b) {
    Set<DataType> both = EnumSet.copyOf(a);
    both.addAll(b);
    return both;
  }
}
