package dyad;

/** A device failed or is missing, or native memory ran out. */
public class DyadException extends RuntimeException {
  private static final long serialVersionUID = 1;

  DyadException(String message) { super(message); }

  /** Worth another try once forgotten arrays are freed. */
  static final class OutOfMemory extends DyadException {
    private static final long serialVersionUID = 1;

    OutOfMemory(String message) { super(message); }
  }
}
