package dyad;

/** The ops of two operands that {@link NDArray} has as methods. */
abstract class NDArrayOps extends NDArrayFunctions {
  /** Returns {@code this + other}. */
  public NDArray add(NDArray other) { return apply(Op.ADD, this, other); }

  /** Writes {@code this + other} to {@code result}, and returns it. */
  public NDArray add(NDArray other, NDArray result) { return apply(Op.ADD, this, other, result); }

  /** Writes {@code this + other} to this array, and returns it. */
  public NDArray addi(NDArray other) { return add(other, self()); }

  /** Returns {@code this + other}. */
  public NDArray add(Number other) { return apply(Op.ADD, this, other); }

  /** Writes {@code this + other} to {@code result}, and returns it. */
  public NDArray add(Number other, NDArray result) { return apply(Op.ADD, this, other, result); }

  /** Writes {@code this + other} to this array, and returns it. */
  public NDArray addi(Number other) { return add(other, self()); }

  /** Returns {@code this - other}. */
  public NDArray sub(NDArray other) { return apply(Op.SUBTRACT, this, other); }

  /** Writes {@code this - other} to {@code result}, and returns it. */
  public NDArray sub(NDArray other, NDArray result) { return apply(Op.SUBTRACT, this, other, result); }

  /** Writes {@code this - other} to this array, and returns it. */
  public NDArray subi(NDArray other) { return sub(other, self()); }

  /** Returns {@code this - other}. */
  public NDArray sub(Number other) { return apply(Op.SUBTRACT, this, other); }

  /** Writes {@code this - other} to {@code result}, and returns it. */
  public NDArray sub(Number other, NDArray result) { return apply(Op.SUBTRACT, this, other, result); }

  /** Writes {@code this - other} to this array, and returns it. */
  public NDArray subi(Number other) { return sub(other, self()); }

  /** Returns {@code this * other}. */
  public NDArray mul(NDArray other) { return apply(Op.MULTIPLY, this, other); }

  /** Writes {@code this * other} to {@code result}, and returns it. */
  public NDArray mul(NDArray other, NDArray result) { return apply(Op.MULTIPLY, this, other, result); }

  /** Writes {@code this * other} to this array, and returns it. */
  public NDArray muli(NDArray other) { return mul(other, self()); }

  /** Returns {@code this * other}. */
  public NDArray mul(Number other) { return apply(Op.MULTIPLY, this, other); }

  /** Writes {@code this * other} to {@code result}, and returns it. */
  public NDArray mul(Number other, NDArray result) { return apply(Op.MULTIPLY, this, other, result); }

  /** Writes {@code this * other} to this array, and returns it. */
  public NDArray muli(Number other) { return mul(other, self()); }

  /** Returns {@code this / other}. */
  public NDArray div(NDArray other) { return apply(Op.DIVIDE, this, other); }

  /** Writes {@code this / other} to {@code result}, and returns it. */
  public NDArray div(NDArray other, NDArray result) { return apply(Op.DIVIDE, this, other, result); }

  /** Writes {@code this / other} to this array, and returns it. */
  public NDArray divi(NDArray other) { return div(other, self()); }

  /** Returns {@code this / other}. */
  public NDArray div(Number other) { return apply(Op.DIVIDE, this, other); }

  /** Writes {@code this / other} to {@code result}, and returns it. */
  public NDArray div(Number other, NDArray result) { return apply(Op.DIVIDE, this, other, result); }

  /** Writes {@code this / other} to this array, and returns it. */
  public NDArray divi(Number other) { return div(other, self()); }

  /** Returns {@code other - this}. */
  public NDArray rsub(NDArray other) { return apply(Op.REVERSE_SUBTRACT, this, other); }

  /** Writes {@code other - this} to {@code result}, and returns it. */
  public NDArray rsub(NDArray other, NDArray result) {
    return apply(Op.REVERSE_SUBTRACT, this, other, result);
  }

  /** Writes {@code other - this} to this array, and returns it. */
  public NDArray rsubi(NDArray other) { return rsub(other, self()); }

  /** Returns {@code other - this}. */
  public NDArray rsub(Number other) { return apply(Op.REVERSE_SUBTRACT, this, other); }

  /** Writes {@code other - this} to {@code result}, and returns it. */
  public NDArray rsub(Number other, NDArray result) {
    return apply(Op.REVERSE_SUBTRACT, this, other, result);
  }

  /** Writes {@code other - this} to this array, and returns it. */
  public NDArray rsubi(Number other) { return rsub(other, self()); }

  /** Returns {@code other / this}. */
  public NDArray rdiv(NDArray other) { return apply(Op.REVERSE_DIVIDE, this, other); }

  /** Writes {@code other / this} to {@code result}, and returns it. */
  public NDArray rdiv(NDArray other, NDArray result) { return apply(Op.REVERSE_DIVIDE, this, other, result); }

  /** Writes {@code other / this} to this array, and returns it. */
  public NDArray rdivi(NDArray other) { return rdiv(other, self()); }

  /** Returns {@code other / this}. */
  public NDArray rdiv(Number other) { return apply(Op.REVERSE_DIVIDE, this, other); }

  /** Writes {@code other / this} to {@code result}, and returns it. */
  public NDArray rdiv(Number other, NDArray result) { return apply(Op.REVERSE_DIVIDE, this, other, result); }

  /** Writes {@code other / this} to this array, and returns it. */
  public NDArray rdivi(Number other) { return rdiv(other, self()); }

  /** Returns {@code pow(this, other)}. */
  public NDArray pow(NDArray other) { return apply(Op.POW, this, other); }

  /** Writes {@code pow(this, other)} to {@code result}, and returns it. */
  public NDArray pow(NDArray other, NDArray result) { return apply(Op.POW, this, other, result); }

  /** Writes {@code pow(this, other)} to this array, and returns it. */
  public NDArray powi(NDArray other) { return pow(other, self()); }

  /** Returns {@code pow(this, other)}. */
  public NDArray pow(Number other) { return apply(Op.POW, this, other); }

  /** Writes {@code pow(this, other)} to {@code result}, and returns it. */
  public NDArray pow(Number other, NDArray result) { return apply(Op.POW, this, other, result); }

  /** Writes {@code pow(this, other)} to this array, and returns it. */
  public NDArray powi(Number other) { return pow(other, self()); }

  /** Returns {@code pow(other, this)}. */
  public NDArray rpow(NDArray other) { return apply(Op.REVERSE_POW, this, other); }

  /** Writes {@code pow(other, this)} to {@code result}, and returns it. */
  public NDArray rpow(NDArray other, NDArray result) { return apply(Op.REVERSE_POW, this, other, result); }

  /** Writes {@code pow(other, this)} to this array, and returns it. */
  public NDArray rpowi(NDArray other) { return rpow(other, self()); }

  /** Returns {@code pow(other, this)}. */
  public NDArray rpow(Number other) { return apply(Op.REVERSE_POW, this, other); }

  /** Writes {@code pow(other, this)} to {@code result}, and returns it. */
  public NDArray rpow(Number other, NDArray result) { return apply(Op.REVERSE_POW, this, other, result); }

  /** Writes {@code pow(other, this)} to this array, and returns it. */
  public NDArray rpowi(Number other) { return rpow(other, self()); }

  /** Returns {@code this * pow(2, trunc(other))}. */
  public NDArray ldexp(NDArray other) { return apply(Op.LDEXP, this, other); }

  /** Writes {@code this * pow(2, trunc(other))} to {@code result}, and returns it. */
  public NDArray ldexp(NDArray other, NDArray result) { return apply(Op.LDEXP, this, other, result); }

  /** Writes {@code this * pow(2, trunc(other))} to this array, and returns it. */
  public NDArray ldexpi(NDArray other) { return ldexp(other, self()); }

  /** Returns {@code this * pow(2, trunc(other))}. */
  public NDArray ldexp(Number other) { return apply(Op.LDEXP, this, other); }

  /** Writes {@code this * pow(2, trunc(other))} to {@code result}, and returns it. */
  public NDArray ldexp(Number other, NDArray result) { return apply(Op.LDEXP, this, other, result); }

  /** Writes {@code this * pow(2, trunc(other))} to this array, and returns it. */
  public NDArray ldexpi(Number other) { return ldexp(other, self()); }

  /** Returns {@code this % other}. */
  public NDArray fmod(NDArray other) { return apply(Op.FMOD, this, other); }

  /** Writes {@code this % other} to {@code result}, and returns it. */
  public NDArray fmod(NDArray other, NDArray result) { return apply(Op.FMOD, this, other, result); }

  /** Writes {@code this % other} to this array, and returns it. */
  public NDArray fmodi(NDArray other) { return fmod(other, self()); }

  /** Returns {@code this % other}. */
  public NDArray fmod(Number other) { return apply(Op.FMOD, this, other); }

  /** Writes {@code this % other} to {@code result}, and returns it. */
  public NDArray fmod(Number other, NDArray result) { return apply(Op.FMOD, this, other, result); }

  /** Writes {@code this % other} to this array, and returns it. */
  public NDArray fmodi(Number other) { return fmod(other, self()); }

  /** Returns {@code Math.atan2(this, other)}. */
  public NDArray atan2(NDArray other) { return apply(Op.ATAN2, other, this); }

  /** Writes {@code Math.atan2(this, other)} to {@code result}, and returns it. */
  public NDArray atan2(NDArray other, NDArray result) { return apply(Op.ATAN2, other, this, result); }

  /** Writes {@code Math.atan2(this, other)} to this array, and returns it. */
  public NDArray atan2i(NDArray other) { return atan2(other, self()); }

  /** Returns {@code Math.atan2(this, other)}. */
  public NDArray atan2(Number other) { return apply(Op.ATAN2, other, this); }

  /** Writes {@code Math.atan2(this, other)} to {@code result}, and returns it. */
  public NDArray atan2(Number other, NDArray result) { return apply(Op.ATAN2, other, this, result); }

  /** Writes {@code Math.atan2(this, other)} to this array, and returns it. */
  public NDArray atan2i(Number other) { return atan2(other, self()); }

  /** Returns {@code max(this, other)}. */
  public NDArray max(NDArray other) { return apply(Op.MAX_PAIRWISE, this, other); }

  /** Writes {@code max(this, other)} to {@code result}, and returns it. */
  public NDArray max(NDArray other, NDArray result) { return apply(Op.MAX_PAIRWISE, this, other, result); }

  /** Writes {@code max(this, other)} to this array, and returns it. */
  public NDArray maxi(NDArray other) { return max(other, self()); }

  /** Returns {@code max(this, other)}. */
  public NDArray max(Number other) { return apply(Op.MAX_PAIRWISE, this, other); }

  /** Writes {@code max(this, other)} to {@code result}, and returns it. */
  public NDArray max(Number other, NDArray result) { return apply(Op.MAX_PAIRWISE, this, other, result); }

  /** Writes {@code max(this, other)} to this array, and returns it. */
  public NDArray maxi(Number other) { return max(other, self()); }

  /** Returns {@code min(this, other)}. */
  public NDArray min(NDArray other) { return apply(Op.MIN_PAIRWISE, this, other); }

  /** Writes {@code min(this, other)} to {@code result}, and returns it. */
  public NDArray min(NDArray other, NDArray result) { return apply(Op.MIN_PAIRWISE, this, other, result); }

  /** Writes {@code min(this, other)} to this array, and returns it. */
  public NDArray mini(NDArray other) { return min(other, self()); }

  /** Returns {@code min(this, other)}. */
  public NDArray min(Number other) { return apply(Op.MIN_PAIRWISE, this, other); }

  /** Writes {@code min(this, other)} to {@code result}, and returns it. */
  public NDArray min(Number other, NDArray result) { return apply(Op.MIN_PAIRWISE, this, other, result); }

  /** Writes {@code min(this, other)} to this array, and returns it. */
  public NDArray mini(Number other) { return min(other, self()); }

  /** Returns {@code this << other}. */
  public NDArray shiftLeft(NDArray other) { return apply(Op.SHIFT_LEFT, this, other); }

  /** Writes {@code this << other} to {@code result}, and returns it. */
  public NDArray shiftLeft(NDArray other, NDArray result) {
    return apply(Op.SHIFT_LEFT, this, other, result);
  }

  /** Writes {@code this << other} to this array, and returns it. */
  public NDArray shiftLefti(NDArray other) { return shiftLeft(other, self()); }

  /** Returns {@code this << other}. */
  public NDArray shiftLeft(Number other) { return apply(Op.SHIFT_LEFT, this, other); }

  /** Writes {@code this << other} to {@code result}, and returns it. */
  public NDArray shiftLeft(Number other, NDArray result) { return apply(Op.SHIFT_LEFT, this, other, result); }

  /** Writes {@code this << other} to this array, and returns it. */
  public NDArray shiftLefti(Number other) { return shiftLeft(other, self()); }

  /** Returns {@code this >> other}. */
  public NDArray shiftRight(NDArray other) { return apply(Op.SHIFT_RIGHT, this, other); }

  /** Writes {@code this >> other} to {@code result}, and returns it. */
  public NDArray shiftRight(NDArray other, NDArray result) {
    return apply(Op.SHIFT_RIGHT, this, other, result);
  }

  /** Writes {@code this >> other} to this array, and returns it. */
  public NDArray shiftRighti(NDArray other) { return shiftRight(other, self()); }

  /** Returns {@code this >> other}. */
  public NDArray shiftRight(Number other) { return apply(Op.SHIFT_RIGHT, this, other); }

  /** Writes {@code this >> other} to {@code result}, and returns it. */
  public NDArray shiftRight(Number other, NDArray result) {
    return apply(Op.SHIFT_RIGHT, this, other, result);
  }

  /** Writes {@code this >> other} to this array, and returns it. */
  public NDArray shiftRighti(Number other) { return shiftRight(other, self()); }

  /** Returns {@code this == other}. */
  public NDArray eq(NDArray other) { return apply(Op.EQUAL_TO, this, other); }

  /** Writes {@code this == other} to {@code result}, and returns it. */
  public NDArray eq(NDArray other, NDArray result) { return apply(Op.EQUAL_TO, this, other, result); }

  /** Returns {@code this == other}. */
  public NDArray eq(Number other) { return apply(Op.EQUAL_TO, this, other); }

  /** Writes {@code this == other} to {@code result}, and returns it. */
  public NDArray eq(Number other, NDArray result) { return apply(Op.EQUAL_TO, this, other, result); }

  /** Returns {@code this != other}. */
  public NDArray neq(NDArray other) { return apply(Op.NOT_EQUAL_TO, this, other); }

  /** Writes {@code this != other} to {@code result}, and returns it. */
  public NDArray neq(NDArray other, NDArray result) { return apply(Op.NOT_EQUAL_TO, this, other, result); }

  /** Returns {@code this != other}. */
  public NDArray neq(Number other) { return apply(Op.NOT_EQUAL_TO, this, other); }

  /** Writes {@code this != other} to {@code result}, and returns it. */
  public NDArray neq(Number other, NDArray result) { return apply(Op.NOT_EQUAL_TO, this, other, result); }

  /** Returns {@code this > other}. */
  public NDArray gt(NDArray other) { return apply(Op.GREATER_THAN, this, other); }

  /** Writes {@code this > other} to {@code result}, and returns it. */
  public NDArray gt(NDArray other, NDArray result) { return apply(Op.GREATER_THAN, this, other, result); }

  /** Returns {@code this > other}. */
  public NDArray gt(Number other) { return apply(Op.GREATER_THAN, this, other); }

  /** Writes {@code this > other} to {@code result}, and returns it. */
  public NDArray gt(Number other, NDArray result) { return apply(Op.GREATER_THAN, this, other, result); }

  /** Returns {@code this >= other}. */
  public NDArray gte(NDArray other) { return apply(Op.GREATER_THAN_OR_EQUAL, this, other); }

  /** Writes {@code this >= other} to {@code result}, and returns it. */
  public NDArray gte(NDArray other, NDArray result) {
    return apply(Op.GREATER_THAN_OR_EQUAL, this, other, result);
  }

  /** Returns {@code this >= other}. */
  public NDArray gte(Number other) { return apply(Op.GREATER_THAN_OR_EQUAL, this, other); }

  /** Writes {@code this >= other} to {@code result}, and returns it. */
  public NDArray gte(Number other, NDArray result) {
    return apply(Op.GREATER_THAN_OR_EQUAL, this, other, result);
  }

  /** Returns {@code this < other}. */
  public NDArray lt(NDArray other) { return apply(Op.LESS_THAN, this, other); }

  /** Writes {@code this < other} to {@code result}, and returns it. */
  public NDArray lt(NDArray other, NDArray result) { return apply(Op.LESS_THAN, this, other, result); }

  /** Returns {@code this < other}. */
  public NDArray lt(Number other) { return apply(Op.LESS_THAN, this, other); }

  /** Writes {@code this < other} to {@code result}, and returns it. */
  public NDArray lt(Number other, NDArray result) { return apply(Op.LESS_THAN, this, other, result); }

  /** Returns {@code this <= other}. */
  public NDArray lte(NDArray other) { return apply(Op.LESS_THAN_OR_EQUAL, this, other); }

  /** Writes {@code this <= other} to {@code result}, and returns it. */
  public NDArray lte(NDArray other, NDArray result) {
    return apply(Op.LESS_THAN_OR_EQUAL, this, other, result);
  }

  /** Returns {@code this <= other}. */
  public NDArray lte(Number other) { return apply(Op.LESS_THAN_OR_EQUAL, this, other); }

  /** Writes {@code this <= other} to {@code result}, and returns it. */
  public NDArray lte(Number other, NDArray result) {
    return apply(Op.LESS_THAN_OR_EQUAL, this, other, result);
  }

  private static NDArray apply(Op op, Object x, Object y) { return Calls.apply(op, x, y, null); }

  private static NDArray apply(Op op, Object x, Object y, NDArray z) {
    return Calls.applyInto(op, x, y, z, null);
  }
}
