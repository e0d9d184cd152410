package dyad.nd4j;

import org.nd4j.linalg.api.buffer.DataType;

/** How far a float may be from stock's. Any two NaNs agree. */
enum Tolerance {
  NONE,
  /** This allows four units in the last place. */
  LAST_BITS,
  /** This allows as much at 1 for anything smaller, since stock's own error there is only bounded so. */
  LAST_BITS_OF_ONE,
  /** This is for x times a tanh that is near its limit, where x multiplies the error of stock's tanh. */
  LAST_BITS_OF_SIXTEEN,
  /** This is for sums of rounded terms, whose magnitudes may add up to 256 and yet cancel. */
  LAST_BITS_OF_SUMS;

  boolean allows(DataType type, double stock, double ours) {
    if (Double.isNaN(stock) && Double.isNaN(ours)) return true;
    if (this == NONE || !Double.isFinite(stock)) return false;
    double epsilon = Elements.valueOf(type, Elements.bitsOf(type, 1) + 1) - 1;
    double leastNormal = Elements.valueOf(type, 1) / epsilon;
    double floor = this == LAST_BITS   ? leastNormal
        : this == LAST_BITS_OF_ONE     ? 1
        : this == LAST_BITS_OF_SIXTEEN ? 16
                                       : 256;
    return Math.abs(stock - ours) <= 4 * epsilon * Math.max(Math.abs(stock), floor);
  }
}
