package dyad;

import java.util.Locale;

/** libnd4j's tables of opNums. The int and the bool table also serve its scalar and broadcast calls. */
enum Table {
  TRANSFORM,
  INT,
  BOOL,
  SCALAR,
  BROADCAST;

  private final Op[] ops = new Op[256];

  Table() {
    long[] pairs = Jni.opTable(ordinal());
    for (int i = 0; i < pairs.length; i += 2) ops[(int) pairs[i]] = Op.withId((int) pairs[i + 1]);
  }

  Op op(int opNum) {
    if (0 <= opNum && opNum < ops.length && ops[opNum] != null) return ops[opNum];
    throw new IllegalArgumentException(
        "unknown opNum " + opNum + " in the " + name().toLowerCase(Locale.ROOT) + " table");
  }
}
