package dyad;

/** The ops of one operand that {@link NDArray} has as methods. */
abstract class NDArrayFunctions {
  /** Returns {@code -this}. */
  public NDArray neg() { return Op.NEGATIVE.apply(self()); }

  /** Writes {@code -this} to {@code result}, and returns it. */
  public NDArray neg(NDArray result) { return Op.NEGATIVE.applyInto(result, this); }

  /** Writes {@code -this} to this array, and returns it. */
  public NDArray negi() { return neg(self()); }

  /** Returns {@code abs(this)}. */
  public NDArray abs() { return Op.ABS.apply(self()); }

  /** Writes {@code abs(this)} to {@code result}, and returns it. */
  public NDArray abs(NDArray result) { return Op.ABS.applyInto(result, this); }

  /** Writes {@code abs(this)} to this array, and returns it. */
  public NDArray absi() { return abs(self()); }

  /** Returns {@code floor(this)}. */
  public NDArray floor() { return Op.FLOOR.apply(self()); }

  /** Writes {@code floor(this)} to {@code result}, and returns it. */
  public NDArray floor(NDArray result) { return Op.FLOOR.applyInto(result, this); }

  /** Writes {@code floor(this)} to this array, and returns it. */
  public NDArray floori() { return floor(self()); }

  /** Returns {@code ceil(this)}. */
  public NDArray ceil() { return Op.CEIL.apply(self()); }

  /** Writes {@code ceil(this)} to {@code result}, and returns it. */
  public NDArray ceil(NDArray result) { return Op.CEIL.applyInto(result, this); }

  /** Writes {@code ceil(this)} to this array, and returns it. */
  public NDArray ceili() { return ceil(self()); }

  /** Returns {@code rint(this)}. */
  public NDArray rint() { return Op.RINT.apply(self()); }

  /** Writes {@code rint(this)} to {@code result}, and returns it. */
  public NDArray rint(NDArray result) { return Op.RINT.applyInto(result, this); }

  /** Writes {@code rint(this)} to this array, and returns it. */
  public NDArray rinti() { return rint(self()); }

  /** Returns {@code sqrt(this)}. */
  public NDArray sqrt() { return Op.SQRT.apply(self()); }

  /** Writes {@code sqrt(this)} to {@code result}, and returns it. */
  public NDArray sqrt(NDArray result) { return Op.SQRT.applyInto(result, this); }

  /** Writes {@code sqrt(this)} to this array, and returns it. */
  public NDArray sqrti() { return sqrt(self()); }

  /** Returns {@code exp(this)}. */
  public NDArray exp() { return Op.EXP.apply(self()); }

  /** Writes {@code exp(this)} to {@code result}, and returns it. */
  public NDArray exp(NDArray result) { return Op.EXP.applyInto(result, this); }

  /** Writes {@code exp(this)} to this array, and returns it. */
  public NDArray expi() { return exp(self()); }

  /** Returns {@code exp(this) - 1}. */
  public NDArray expm1() { return Op.EXPM1.apply(self()); }

  /** Writes {@code exp(this) - 1} to {@code result}, and returns it. */
  public NDArray expm1(NDArray result) { return Op.EXPM1.applyInto(result, this); }

  /** Writes {@code exp(this) - 1} to this array, and returns it. */
  public NDArray expm1i() { return expm1(self()); }

  /** Returns {@code log(this)}. */
  public NDArray log() { return Op.LOG.apply(self()); }

  /** Writes {@code log(this)} to {@code result}, and returns it. */
  public NDArray log(NDArray result) { return Op.LOG.applyInto(result, this); }

  /** Writes {@code log(this)} to this array, and returns it. */
  public NDArray logi() { return log(self()); }

  /** Returns {@code log(1 + this)}. */
  public NDArray log1p() { return Op.LOG1P.apply(self()); }

  /** Writes {@code log(1 + this)} to {@code result}, and returns it. */
  public NDArray log1p(NDArray result) { return Op.LOG1P.applyInto(result, this); }

  /** Writes {@code log(1 + this)} to this array, and returns it. */
  public NDArray log1pi() { return log1p(self()); }

  /** Returns {@code tanh(this)}. */
  public NDArray tanh() { return Op.TANH.apply(self()); }

  /** Writes {@code tanh(this)} to {@code result}, and returns it. */
  public NDArray tanh(NDArray result) { return Op.TANH.applyInto(result, this); }

  /** Writes {@code tanh(this)} to this array, and returns it. */
  public NDArray tanhi() { return tanh(self()); }

  /** Returns {@code 1 / (1 + exp(-this))}. */
  public NDArray sigmoid() { return Op.SIGMOID.apply(self()); }

  /** Writes {@code 1 / (1 + exp(-this))} to {@code result}, and returns it. */
  public NDArray sigmoid(NDArray result) { return Op.SIGMOID.applyInto(result, this); }

  /** Writes {@code 1 / (1 + exp(-this))} to this array, and returns it. */
  public NDArray sigmoidi() { return sigmoid(self()); }

  /** Returns {@code erf(this)}. */
  public NDArray erf() { return Op.ERF.apply(self()); }

  /** Writes {@code erf(this)} to {@code result}, and returns it. */
  public NDArray erf(NDArray result) { return Op.ERF.applyInto(result, this); }

  /** Writes {@code erf(this)} to this array, and returns it. */
  public NDArray erfi() { return erf(self()); }

  /** Returns {@code 1 - erf(this)}. */
  public NDArray erfc() { return Op.ERFC.apply(self()); }

  /** Writes {@code 1 - erf(this)} to {@code result}, and returns it. */
  public NDArray erfc(NDArray result) { return Op.ERFC.applyInto(result, this); }

  /** Writes {@code 1 - erf(this)} to this array, and returns it. */
  public NDArray erfci() { return erfc(self()); }

  /** Returns {@code sin(this)}. */
  public NDArray sin() { return Op.SIN.apply(self()); }

  /** Writes {@code sin(this)} to {@code result}, and returns it. */
  public NDArray sin(NDArray result) { return Op.SIN.applyInto(result, this); }

  /** Writes {@code sin(this)} to this array, and returns it. */
  public NDArray sini() { return sin(self()); }

  /** Returns {@code cos(this)}. */
  public NDArray cos() { return Op.COS.apply(self()); }

  /** Writes {@code cos(this)} to {@code result}, and returns it. */
  public NDArray cos(NDArray result) { return Op.COS.applyInto(result, this); }

  /** Writes {@code cos(this)} to this array, and returns it. */
  public NDArray cosi() { return cos(self()); }

  NDArray self() { return (NDArray) this; }
}
