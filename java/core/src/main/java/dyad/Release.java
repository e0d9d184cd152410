package dyad;

/**
 * The release of these classes. They refuse a native library of another, so a stale number fails every test.
 */
final class Release {
  static final String VERSION = "0.2.0";

  private Release() {}
}
