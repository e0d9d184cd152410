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

  /** Returns an op's extra parameters, or null for none, which spares native code two calls into the JVM. */
  static double[] extras(Number[] numbers) {
    if (numbers == null || numbers.length == 0) return null;
    var extras = new double[numbers.length];
    for (int i = 0; i < extras.length; i++) {
      Number number = Require.present(numbers[i], "an extra parameter");
      extras[i] = Jni.asExtra(type(number), bits(number));
    }
    return extras;
  }

  private static boolean isInteger(Number number) {
    return number instanceof Integer || number instanceof Long || number instanceof Short
        || number instanceof Byte || number instanceof BigInteger || number instanceof AtomicInteger
        || number instanceof AtomicLong || number instanceof LongAdder || number instanceof LongAccumulator;
  }
}
