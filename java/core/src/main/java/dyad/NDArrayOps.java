package dyad;

/** The ops of two operands that {@link NDArray} has as methods. */
abstract class NDArrayOps extends NDArrayFunctions {
  private static final double[] NO_EXTRAS = {};

  /** Returns {@code this + other}. */
  public NDArray add(NDArray other) { return Op.ADD.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this + other} to {@code result}, and returns that. */
  public NDArray add(NDArray other, NDArray result) { return Op.ADD.apply(self(), other, result, NO_EXTRAS); }

  /** Writes {@code this + other} to this array, and returns it. */
  public NDArray addi(NDArray other) { return add(other, self()); }

  /** Returns {@code this + other}. */
  public NDArray add(Number other) { return Op.ADD.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this + other} to {@code result}, and returns that. */
  public NDArray add(Number other, NDArray result) { return Op.ADD.apply(self(), other, result, NO_EXTRAS); }

  /** Writes {@code this + other} to this array, and returns it. */
  public NDArray addi(Number other) { return add(other, self()); }

  /** Returns {@code this - other}. */
  public NDArray sub(NDArray other) { return Op.SUBTRACT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this - other} to {@code result}, and returns that. */
  public NDArray sub(NDArray other, NDArray result) {
    return Op.SUBTRACT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this - other} to this array, and returns it. */
  public NDArray subi(NDArray other) { return sub(other, self()); }

  /** Returns {@code this - other}. */
  public NDArray sub(Number other) { return Op.SUBTRACT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this - other} to {@code result}, and returns that. */
  public NDArray sub(Number other, NDArray result) {
    return Op.SUBTRACT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this - other} to this array, and returns it. */
  public NDArray subi(Number other) { return sub(other, self()); }

  /** Returns {@code this * other}. */
  public NDArray mul(NDArray other) { return Op.MULTIPLY.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this * other} to {@code result}, and returns that. */
  public NDArray mul(NDArray other, NDArray result) {
    return Op.MULTIPLY.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this * other} to this array, and returns it. */
  public NDArray muli(NDArray other) { return mul(other, self()); }

  /** Returns {@code this * other}. */
  public NDArray mul(Number other) { return Op.MULTIPLY.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this * other} to {@code result}, and returns that. */
  public NDArray mul(Number other, NDArray result) {
    return Op.MULTIPLY.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this * other} to this array, and returns it. */
  public NDArray muli(Number other) { return mul(other, self()); }

  /** Returns {@code this / other}. */
  public NDArray div(NDArray other) { return Op.DIVIDE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this / other} to {@code result}, and returns that. */
  public NDArray div(NDArray other, NDArray result) {
    return Op.DIVIDE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this / other} to this array, and returns it. */
  public NDArray divi(NDArray other) { return div(other, self()); }

  /** Returns {@code this / other}. */
  public NDArray div(Number other) { return Op.DIVIDE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this / other} to {@code result}, and returns that. */
  public NDArray div(Number other, NDArray result) {
    return Op.DIVIDE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this / other} to this array, and returns it. */
  public NDArray divi(Number other) { return div(other, self()); }

  /** Returns {@code other - this}. */
  public NDArray rsub(NDArray other) { return Op.REVERSE_SUBTRACT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code other - this} to {@code result}, and returns that. */
  public NDArray rsub(NDArray other, NDArray result) {
    return Op.REVERSE_SUBTRACT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code other - this} to this array, and returns it. */
  public NDArray rsubi(NDArray other) { return rsub(other, self()); }

  /** Returns {@code other - this}. */
  public NDArray rsub(Number other) { return Op.REVERSE_SUBTRACT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code other - this} to {@code result}, and returns that. */
  public NDArray rsub(Number other, NDArray result) {
    return Op.REVERSE_SUBTRACT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code other - this} to this array, and returns it. */
  public NDArray rsubi(Number other) { return rsub(other, self()); }

  /** Returns {@code other / this}. */
  public NDArray rdiv(NDArray other) { return Op.REVERSE_DIVIDE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code other / this} to {@code result}, and returns that. */
  public NDArray rdiv(NDArray other, NDArray result) {
    return Op.REVERSE_DIVIDE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code other / this} to this array, and returns it. */
  public NDArray rdivi(NDArray other) { return rdiv(other, self()); }

  /** Returns {@code other / this}. */
  public NDArray rdiv(Number other) { return Op.REVERSE_DIVIDE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code other / this} to {@code result}, and returns that. */
  public NDArray rdiv(Number other, NDArray result) {
    return Op.REVERSE_DIVIDE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code other / this} to this array, and returns it. */
  public NDArray rdivi(Number other) { return rdiv(other, self()); }

  /** Returns {@code pow(this, other)}. */
  public NDArray pow(NDArray other) { return Op.POW.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code pow(this, other)} to {@code result}, and returns that. */
  public NDArray pow(NDArray other, NDArray result) { return Op.POW.apply(self(), other, result, NO_EXTRAS); }

  /** Writes {@code pow(this, other)} to this array, and returns it. */
  public NDArray powi(NDArray other) { return pow(other, self()); }

  /** Returns {@code pow(this, other)}. */
  public NDArray pow(Number other) { return Op.POW.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code pow(this, other)} to {@code result}, and returns that. */
  public NDArray pow(Number other, NDArray result) { return Op.POW.apply(self(), other, result, NO_EXTRAS); }

  /** Writes {@code pow(this, other)} to this array, and returns it. */
  public NDArray powi(Number other) { return pow(other, self()); }

  /** Returns {@code pow(other, this)}. */
  public NDArray rpow(NDArray other) { return Op.REVERSE_POW.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code pow(other, this)} to {@code result}, and returns that. */
  public NDArray rpow(NDArray other, NDArray result) {
    return Op.REVERSE_POW.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code pow(other, this)} to this array, and returns it. */
  public NDArray rpowi(NDArray other) { return rpow(other, self()); }

  /** Returns {@code pow(other, this)}. */
  public NDArray rpow(Number other) { return Op.REVERSE_POW.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code pow(other, this)} to {@code result}, and returns that. */
  public NDArray rpow(Number other, NDArray result) {
    return Op.REVERSE_POW.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code pow(other, this)} to this array, and returns it. */
  public NDArray rpowi(Number other) { return rpow(other, self()); }

  /** Returns {@code this * pow(2, trunc(other))}. */
  public NDArray ldexp(NDArray other) { return Op.LDEXP.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this * pow(2, trunc(other))} to {@code result}, and returns that. */
  public NDArray ldexp(NDArray other, NDArray result) {
    return Op.LDEXP.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this * pow(2, trunc(other))} to this array, and returns it. */
  public NDArray ldexpi(NDArray other) { return ldexp(other, self()); }

  /** Returns {@code this * pow(2, trunc(other))}. */
  public NDArray ldexp(Number other) { return Op.LDEXP.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this * pow(2, trunc(other))} to {@code result}, and returns that. */
  public NDArray ldexp(Number other, NDArray result) {
    return Op.LDEXP.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this * pow(2, trunc(other))} to this array, and returns it. */
  public NDArray ldexpi(Number other) { return ldexp(other, self()); }

  /** Returns {@code this % other}. */
  public NDArray fmod(NDArray other) { return Op.FMOD.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this % other} to {@code result}, and returns that. */
  public NDArray fmod(NDArray other, NDArray result) {
    return Op.FMOD.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this % other} to this array, and returns it. */
  public NDArray fmodi(NDArray other) { return fmod(other, self()); }

  /** Returns {@code this % other}. */
  public NDArray fmod(Number other) { return Op.FMOD.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this % other} to {@code result}, and returns that. */
  public NDArray fmod(Number other, NDArray result) {
    return Op.FMOD.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this % other} to this array, and returns it. */
  public NDArray fmodi(Number other) { return fmod(other, self()); }

  /** Returns {@code Math.atan2(this, other)}. */
  public NDArray atan2(NDArray other) { return Op.ATAN2.apply(other, self(), NO_EXTRAS); }

  /** Writes {@code Math.atan2(this, other)} to {@code result}, and returns that. */
  public NDArray atan2(NDArray other, NDArray result) {
    return Op.ATAN2.apply(other, self(), result, NO_EXTRAS);
  }

  /** Writes {@code Math.atan2(this, other)} to this array, and returns it. */
  public NDArray atan2i(NDArray other) { return atan2(other, self()); }

  /** Returns {@code Math.atan2(this, other)}. */
  public NDArray atan2(Number other) { return Op.ATAN2.apply(other, self(), NO_EXTRAS); }

  /** Writes {@code Math.atan2(this, other)} to {@code result}, and returns that. */
  public NDArray atan2(Number other, NDArray result) {
    return Op.ATAN2.apply(other, self(), result, NO_EXTRAS);
  }

  /** Writes {@code Math.atan2(this, other)} to this array, and returns it. */
  public NDArray atan2i(Number other) { return atan2(other, self()); }

  /** Returns {@code max(this, other)}. */
  public NDArray max(NDArray other) { return Op.MAX_PAIRWISE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code max(this, other)} to {@code result}, and returns that. */
  public NDArray max(NDArray other, NDArray result) {
    return Op.MAX_PAIRWISE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code max(this, other)} to this array, and returns it. */
  public NDArray maxi(NDArray other) { return max(other, self()); }

  /** Returns {@code max(this, other)}. */
  public NDArray max(Number other) { return Op.MAX_PAIRWISE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code max(this, other)} to {@code result}, and returns that. */
  public NDArray max(Number other, NDArray result) {
    return Op.MAX_PAIRWISE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code max(this, other)} to this array, and returns it. */
  public NDArray maxi(Number other) { return max(other, self()); }

  /** Returns {@code min(this, other)}. */
  public NDArray min(NDArray other) { return Op.MIN_PAIRWISE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code min(this, other)} to {@code result}, and returns that. */
  public NDArray min(NDArray other, NDArray result) {
    return Op.MIN_PAIRWISE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code min(this, other)} to this array, and returns it. */
  public NDArray mini(NDArray other) { return min(other, self()); }

  /** Returns {@code min(this, other)}. */
  public NDArray min(Number other) { return Op.MIN_PAIRWISE.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code min(this, other)} to {@code result}, and returns that. */
  public NDArray min(Number other, NDArray result) {
    return Op.MIN_PAIRWISE.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code min(this, other)} to this array, and returns it. */
  public NDArray mini(Number other) { return min(other, self()); }

  /** Returns {@code this << other}. */
  public NDArray shiftLeft(NDArray other) { return Op.SHIFT_LEFT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this << other} to {@code result}, and returns that. */
  public NDArray shiftLeft(NDArray other, NDArray result) {
    return Op.SHIFT_LEFT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this << other} to this array, and returns it. */
  public NDArray shiftLefti(NDArray other) { return shiftLeft(other, self()); }

  /** Returns {@code this << other}. */
  public NDArray shiftLeft(Number other) { return Op.SHIFT_LEFT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this << other} to {@code result}, and returns that. */
  public NDArray shiftLeft(Number other, NDArray result) {
    return Op.SHIFT_LEFT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this << other} to this array, and returns it. */
  public NDArray shiftLefti(Number other) { return shiftLeft(other, self()); }

  /** Returns {@code this >> other}. */
  public NDArray shiftRight(NDArray other) { return Op.SHIFT_RIGHT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this >> other} to {@code result}, and returns that. */
  public NDArray shiftRight(NDArray other, NDArray result) {
    return Op.SHIFT_RIGHT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this >> other} to this array, and returns it. */
  public NDArray shiftRighti(NDArray other) { return shiftRight(other, self()); }

  /** Returns {@code this >> other}. */
  public NDArray shiftRight(Number other) { return Op.SHIFT_RIGHT.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this >> other} to {@code result}, and returns that. */
  public NDArray shiftRight(Number other, NDArray result) {
    return Op.SHIFT_RIGHT.apply(self(), other, result, NO_EXTRAS);
  }

  /** Writes {@code this >> other} to this array, and returns it. */
  public NDArray shiftRighti(Number other) { return shiftRight(other, self()); }

  /** Returns {@code this == other}. */
  public NDArray eq(NDArray other) { return Op.EQUAL_TO.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this == other} to {@code result}, and returns that. */
  public NDArray eq(NDArray other, NDArray result) {
    return Op.EQUAL_TO.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this == other}. */
  public NDArray eq(Number other) { return Op.EQUAL_TO.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this == other} to {@code result}, and returns that. */
  public NDArray eq(Number other, NDArray result) {
    return Op.EQUAL_TO.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this != other}. */
  public NDArray neq(NDArray other) { return Op.NOT_EQUAL_TO.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this != other} to {@code result}, and returns that. */
  public NDArray neq(NDArray other, NDArray result) {
    return Op.NOT_EQUAL_TO.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this != other}. */
  public NDArray neq(Number other) { return Op.NOT_EQUAL_TO.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this != other} to {@code result}, and returns that. */
  public NDArray neq(Number other, NDArray result) {
    return Op.NOT_EQUAL_TO.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this > other}. */
  public NDArray gt(NDArray other) { return Op.GREATER_THAN.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this > other} to {@code result}, and returns that. */
  public NDArray gt(NDArray other, NDArray result) {
    return Op.GREATER_THAN.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this > other}. */
  public NDArray gt(Number other) { return Op.GREATER_THAN.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this > other} to {@code result}, and returns that. */
  public NDArray gt(Number other, NDArray result) {
    return Op.GREATER_THAN.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this >= other}. */
  public NDArray gte(NDArray other) { return Op.GREATER_THAN_OR_EQUAL.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this >= other} to {@code result}, and returns that. */
  public NDArray gte(NDArray other, NDArray result) {
    return Op.GREATER_THAN_OR_EQUAL.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this >= other}. */
  public NDArray gte(Number other) { return Op.GREATER_THAN_OR_EQUAL.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this >= other} to {@code result}, and returns that. */
  public NDArray gte(Number other, NDArray result) {
    return Op.GREATER_THAN_OR_EQUAL.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this < other}. */
  public NDArray lt(NDArray other) { return Op.LESS_THAN.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this < other} to {@code result}, and returns that. */
  public NDArray lt(NDArray other, NDArray result) {
    return Op.LESS_THAN.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this < other}. */
  public NDArray lt(Number other) { return Op.LESS_THAN.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this < other} to {@code result}, and returns that. */
  public NDArray lt(Number other, NDArray result) {
    return Op.LESS_THAN.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this <= other}. */
  public NDArray lte(NDArray other) { return Op.LESS_THAN_OR_EQUAL.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this <= other} to {@code result}, and returns that. */
  public NDArray lte(NDArray other, NDArray result) {
    return Op.LESS_THAN_OR_EQUAL.apply(self(), other, result, NO_EXTRAS);
  }

  /** Returns {@code this <= other}. */
  public NDArray lte(Number other) { return Op.LESS_THAN_OR_EQUAL.apply(self(), other, NO_EXTRAS); }

  /** Writes {@code this <= other} to {@code result}, and returns that. */
  public NDArray lte(Number other, NDArray result) {
    return Op.LESS_THAN_OR_EQUAL.apply(self(), other, result, NO_EXTRAS);
  }
}
