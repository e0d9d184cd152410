package dyad;

import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Passes a Java number to the engine, as a 64-bit type and its bits. */
final class Numbers {
  private Numbers() {}

  static int type(Number number) {
    if (!isInteger(number)) return DataType.FLOAT64.ordinal();
    if (number instanceof BigInteger && ((BigInteger) number).bitLength() >= Long.SIZE) {
      var big = (BigInteger) number;
      Require.that(big.signum() > 0 && big.bitLength() == Long.SIZE, "%d does not fit in 64 bits", big);
      return DataType.UINT64.ordinal();
    }
    return DataType.INT64.ordinal();
  }

  static long bits(Number number) {
    return isInteger(number) ? number.longValue() : Double.doubleToRawLongBits(number.doubleValue());
  }

  private static boolean isInteger(Number number) {
    return number instanceof Integer || number instanceof Long || number instanceof Short
        || number instanceof Byte || number instanceof BigInteger || number instanceof AtomicInteger
        || number instanceof AtomicLong || number instanceof LongAdder || number instanceof LongAccumulator;
  }
}
