package dyad;

/** The ops that {@link Term} has as methods. */
abstract class TermOps {
  /** Returns {@code this + other}. */
  public Term add(Term other) { return Op.ADD.apply(self(), other); }

  /** Returns {@code this + other}. */
  public Term add(Number other) { return Op.ADD.apply(self(), other); }

  /** Returns {@code this - other}. */
  public Term sub(Term other) { return Op.SUBTRACT.apply(self(), other); }

  /** Returns {@code this - other}. */
  public Term sub(Number other) { return Op.SUBTRACT.apply(self(), other); }

  /** Returns {@code this * other}. */
  public Term mul(Term other) { return Op.MULTIPLY.apply(self(), other); }

  /** Returns {@code this * other}. */
  public Term mul(Number other) { return Op.MULTIPLY.apply(self(), other); }

  /** Returns {@code this / other}. */
  public Term div(Term other) { return Op.DIVIDE.apply(self(), other); }

  /** Returns {@code this / other}. */
  public Term div(Number other) { return Op.DIVIDE.apply(self(), other); }

  /** Returns {@code other - this}. */
  public Term rsub(Term other) { return Op.REVERSE_SUBTRACT.apply(self(), other); }

  /** Returns {@code other - this}. */
  public Term rsub(Number other) { return Op.REVERSE_SUBTRACT.apply(self(), other); }

  /** Returns {@code other / this}. */
  public Term rdiv(Term other) { return Op.REVERSE_DIVIDE.apply(self(), other); }

  /** Returns {@code other / this}. */
  public Term rdiv(Number other) { return Op.REVERSE_DIVIDE.apply(self(), other); }

  /** Returns {@code pow(this, other)}. */
  public Term pow(Term other) { return Op.POW.apply(self(), other); }

  /** Returns {@code pow(this, other)}. */
  public Term pow(Number other) { return Op.POW.apply(self(), other); }

  /** Returns {@code pow(other, this)}. */
  public Term rpow(Term other) { return Op.REVERSE_POW.apply(self(), other); }

  /** Returns {@code pow(other, this)}. */
  public Term rpow(Number other) { return Op.REVERSE_POW.apply(self(), other); }

  /** Returns {@code this * pow(2, trunc(other))}. */
  public Term ldexp(Term other) { return Op.LDEXP.apply(self(), other); }

  /** Returns {@code this * pow(2, trunc(other))}. */
  public Term ldexp(Number other) { return Op.LDEXP.apply(self(), other); }

  /** Returns {@code this % other}. */
  public Term fmod(Term other) { return Op.FMOD.apply(self(), other); }

  /** Returns {@code this % other}. */
  public Term fmod(Number other) { return Op.FMOD.apply(self(), other); }

  /** Returns {@code Math.atan2(this, other)}. */
  public Term atan2(Term other) { return Op.ATAN2.apply(other, self()); }

  /** Returns {@code Math.atan2(this, other)}. */
  public Term atan2(Number other) { return Op.ATAN2.apply(other, self()); }

  /** Returns {@code max(this, other)}. */
  public Term max(Term other) { return Op.MAX_PAIRWISE.apply(self(), other); }

  /** Returns {@code max(this, other)}. */
  public Term max(Number other) { return Op.MAX_PAIRWISE.apply(self(), other); }

  /** Returns {@code min(this, other)}. */
  public Term min(Term other) { return Op.MIN_PAIRWISE.apply(self(), other); }

  /** Returns {@code min(this, other)}. */
  public Term min(Number other) { return Op.MIN_PAIRWISE.apply(self(), other); }

  /** Returns {@code this << other}. */
  public Term shiftLeft(Term other) { return Op.SHIFT_LEFT.apply(self(), other); }

  /** Returns {@code this << other}. */
  public Term shiftLeft(Number other) { return Op.SHIFT_LEFT.apply(self(), other); }

  /** Returns {@code this >> other}. */
  public Term shiftRight(Term other) { return Op.SHIFT_RIGHT.apply(self(), other); }

  /** Returns {@code this >> other}. */
  public Term shiftRight(Number other) { return Op.SHIFT_RIGHT.apply(self(), other); }

  /** Returns {@code this == other}. */
  public Term eq(Term other) { return Op.EQUAL_TO.apply(self(), other); }

  /** Returns {@code this == other}. */
  public Term eq(Number other) { return Op.EQUAL_TO.apply(self(), other); }

  /** Returns {@code this != other}. */
  public Term neq(Term other) { return Op.NOT_EQUAL_TO.apply(self(), other); }

  /** Returns {@code this != other}. */
  public Term neq(Number other) { return Op.NOT_EQUAL_TO.apply(self(), other); }

  /** Returns {@code this > other}. */
  public Term gt(Term other) { return Op.GREATER_THAN.apply(self(), other); }

  /** Returns {@code this > other}. */
  public Term gt(Number other) { return Op.GREATER_THAN.apply(self(), other); }

  /** Returns {@code this >= other}. */
  public Term gte(Term other) { return Op.GREATER_THAN_OR_EQUAL.apply(self(), other); }

  /** Returns {@code this >= other}. */
  public Term gte(Number other) { return Op.GREATER_THAN_OR_EQUAL.apply(self(), other); }

  /** Returns {@code this < other}. */
  public Term lt(Term other) { return Op.LESS_THAN.apply(self(), other); }

  /** Returns {@code this < other}. */
  public Term lt(Number other) { return Op.LESS_THAN.apply(self(), other); }

  /** Returns {@code this <= other}. */
  public Term lte(Term other) { return Op.LESS_THAN_OR_EQUAL.apply(self(), other); }

  /** Returns {@code this <= other}. */
  public Term lte(Number other) { return Op.LESS_THAN_OR_EQUAL.apply(self(), other); }

  /** Returns {@code -this}. */
  public Term neg() { return Op.NEGATIVE.apply(self()); }

  /** Returns {@code abs(this)}. */
  public Term abs() { return Op.ABS.apply(self()); }

  /** Returns {@code floor(this)}. */
  public Term floor() { return Op.FLOOR.apply(self()); }

  /** Returns {@code ceil(this)}. */
  public Term ceil() { return Op.CEIL.apply(self()); }

  /** Returns {@code rint(this)}. */
  public Term rint() { return Op.RINT.apply(self()); }

  /** Returns {@code sqrt(this)}. */
  public Term sqrt() { return Op.SQRT.apply(self()); }

  /** Returns {@code exp(this)}. */
  public Term exp() { return Op.EXP.apply(self()); }

  /** Returns {@code exp(this) - 1}. */
  public Term expm1() { return Op.EXPM1.apply(self()); }

  /** Returns {@code log(this)}. */
  public Term log() { return Op.LOG.apply(self()); }

  /** Returns {@code log(1 + this)}. */
  public Term log1p() { return Op.LOG1P.apply(self()); }

  /** Returns {@code tanh(this)}. */
  public Term tanh() { return Op.TANH.apply(self()); }

  /** Returns {@code 1 / (1 + exp(-this))}. */
  public Term sigmoid() { return Op.SIGMOID.apply(self()); }

  /** Returns {@code erf(this)}. */
  public Term erf() { return Op.ERF.apply(self()); }

  /** Returns {@code 1 - erf(this)}. */
  public Term erfc() { return Op.ERFC.apply(self()); }

  /** Returns {@code sin(this)}. */
  public Term sin() { return Op.SIN.apply(self()); }

  /** Returns {@code cos(this)}. */
  public Term cos() { return Op.COS.apply(self()); }

  private Term self() { return (Term) this; }
}
