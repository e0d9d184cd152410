package dyad;

/** The element types. Store their names and not their ordinals. */
public enum DataType {
  // Native code takes an ordinal as a dyad::DType, so the two have the same order.

  /** Java's {@code byte}. */
  INT8,
  /** Java's {@code short}. */
  INT16,
  /** Java's {@code int}. */
  INT32,
  /** Java's {@code long}. */
  INT64,
  /** An unsigned integer of 8 bits. */
  UINT8,
  /** An unsigned integer of 16 bits. */
  UINT16,
  /** An unsigned integer of 32 bits. */
  UINT32,
  /** An unsigned integer of 64 bits. */
  UINT64,
  /** Java's {@code boolean}, in one byte. */
  BOOL,
  /** IEEE 754's half precision. */
  FLOAT16,
  /** Java's {@code float}. */
  FLOAT32,
  /** Java's {@code double}. */
  FLOAT64,
  /** The upper 16 bits of a {@code float}. */
  BFLOAT16;

  /** The engine's ordinal for no type. */
  static final int NONE = values().length;

  /** Returns the type of the elements of a primitive array, or null for any other object. */
  static DataType ofElements(Object array) {
    if (array instanceof float[]) return FLOAT32;
    if (array instanceof double[]) return FLOAT64;
    if (array instanceof byte[]) return INT8;
    if (array instanceof short[]) return INT16;
    if (array instanceof char[]) return UINT16;
    if (array instanceof int[]) return INT32;
    if (array instanceof long[]) return INT64;
    if (array instanceof boolean[]) return BOOL;
    return null;
  }
}
