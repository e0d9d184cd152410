package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SerializationTest {
  // The first release with version 1 wrote these. They must never be written again.
  private static final String STORED_ARRAY =
      "rO0ABXNyABBkeWFkLlN0b3JlZEFycmF5AAAAAAAAAAEDAAB4cHcpAQAFSU5UMTYCAAAAAAAAAAIAAAAAAAAAAwAAAQ"
      + "ACAAMABAAFAAWqbxZ4";
  private static final String STORED_EXPRESSION =
      "rO0ABXNyABVkeWFkLlN0b3JlZEV4cHJlc3Npb24AAAAAAAAAAQMAAHhwd6kBAAAAC0kAAAAAAEMABlVJTlQ2NAEAAA"
      + "AATgAGVUlOVDY0gAAAAAAAAAAAUwAAAAIAAAABAAAAAk4ABUlOVDY0AAAAAAAAAD4AUwAvAAIAAAADAAAABEMAB0ZM"
      + "T0FUNjQBAAAABUkAAAABAE4AB0ZMT0FUNjQ/4AAAAAAAAABTAAMAAgAAAAcAAAAIUwAKAUAkAAAAAAAAAgAAAAYAAA"
      + "AJAQAAAAqUWF1CeA==";

  // Release 0.1.0 wrote these: a transposed array of each type, and an expression of three results.
  private static final String ARRAYS_OF_0_1_0 =
      "rO0ABXVyAA9bTGR5YWQuTkRBcnJheTu3g/obYr4mMgIAAHhwAAAADXNyABBkeWFkLlN0b3JlZEFycmF5AAAAAAAAAAEDAAB4"
      + "cHcgAQAESU5UOAIAAAAAAAAAAgAAAAAAAAACAAIBZO/Hd2R4c3EAfgACdyUBAAVJTlQxNgIAAAAAAAAAAgAAAAAAAAACAAAC"
      + "AAEAZABU24W0eHNxAH4AAnctAQAFSU5UMzICAAAAAAAAAAIAAAAAAAAAAgAAAAACAAAAAQAAAGQAAAC4jPgSeHNxAH4AAnc9"
      + "AQAFSU5UNjQCAAAAAAAAAAIAAAAAAAAAAgAAAAAAAAAAAgAAAAAAAAABAAAAAAAAAGQAAAAAAAAAZM7N3XhzcQB+AAJ3IQEA"
      + "BVVJTlQ4AgAAAAAAAAACAAAAAAAAAAIAAgFkgAkLWnhzcQB+AAJ3JgEABlVJTlQxNgIAAAAAAAAAAgAAAAAAAAACAAACAAEA"
      + "ZADVj7A7eHNxAH4AAncuAQAGVUlOVDMyAgAAAAAAAAACAAAAAAAAAAIAAAAAAgAAAAEAAABkAAAA01U2UnhzcQB+AAJ3PgEA"
      + "BlVJTlQ2NAIAAAAAAAAAAgAAAAAAAAACAAAAAAAAAAACAAAAAAAAAAEAAAAAAAAAZAAAAAAAAADAqxZWeHNxAH4AAncgAQAE"
      + "Qk9PTAIAAAAAAAAAAgAAAAAAAAACAAEBAYgziDt4c3EAfgACdycBAAdGTE9BVDE2AgAAAAAAAAACAAAAAAAAAAIAAABBADxA"
      + "Vg+Kn8d4c3EAfgACdy8BAAdGTE9BVDMyAgAAAAAAAAACAAAAAAAAAAIAAAAAAAAgQAAAgD8AAMhCDZiy/3hzcQB+AAJ3PwEA"
      + "B0ZMT0FUNjQCAAAAAAAAAAIAAAAAAAAAAgAAAAAAAAAAAAAAAAAABEAAAAAAAADwPwAAAAAAAFlAa9Xf4HhzcQB+AAJ3KAEA"
      + "CEJGTE9BVDE2AgAAAAAAAAACAAAAAAAAAAIAACBAgD/IQsnsBSZ4";
  private static final String EXPRESSION_OF_0_1_0 =
      "rO0ABXNyABVkeWFkLlN0b3JlZEV4cHJlc3Npb24AAAAAAAAAAQMAAHhwd8wBAAAADEkAAAAAAEkAAAABAE4ABUlOVDY0AAAA"
      + "AAAAAAEAUwA5AAIAAAAAAAAAAk4ABUlOVDY0AAAAAAAAAAIAUwADAAIAAAAAAAAABFMAVQABAAAABVMAUAABAAAAAU4ABUlO"
      + "VDY0AAAAAAAAAAIAUwADAAIAAAAHAAAACFMAYAADAAAAAwAAAAYAAAAJUwANBD/wAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAI"
      + "AAAAAAAAAgAAAAAAAAABAwAAAAoAAAALAAAAAZE5OKF4";

  private static byte[] write(Object object) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  static Object read(byte[] bytes) throws IOException, ClassNotFoundException {
    return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }

  static <T> T copy(Class<T> type, T object) throws IOException, ClassNotFoundException {
    return type.cast(read(write(object)));
  }

  @Test
  void everyTypeAndLayoutComesBackAsANewArray() throws Exception {
    for (DataType type : DataType.values()) {
      NDArray a = random(new Random(9), type, 700, 400); // It has several pieces.
      for (NDArray view :
          List.of(a, a.transpose(), a.slice(1, 4, 0, -2), a.slice(0, 1, 1), a.select(0, 1).select(0, 2))) {
        NDArray copy = copy(NDArray.class, view);
        assertIdentical(view, copy, type.name());
        assertNotEquals(view, copy);
        assertTrue(copy.isContiguousOnHost());
      }
    }
  }

  @Test
  void aViewWritesOnlyItsOwnElementsAndAnArrayOnlyOnce() throws Exception {
    NDArray a = counting(1000, 100);
    assertTrue(write(a.select(0, 7)).length < 1000);
    NDArray[] twice = copy(NDArray[].class, new NDArray[] {a, a});
    assertSame(twice[0], twice[1]);
    a.close();
    assertFails(IllegalStateException.class, "is closed", () -> write(a));
  }

  @Test
  void expressionsComeBackWithTheSameResults() throws Exception {
    for (int seed = 0; seed < 50; seed++) {
      var program = RandomProgram.of(seed);
      assertIdentical(
          program.expected, copy(Expression.class, program.expression).apply(program.inputs), "seed " + seed);
    }
  }

  static Expression sampleExpression() {
    Term large = Term.input(0).castTo(UINT64).add(BigInteger.ONE.shiftLeft(63)).shiftRight(62);
    return Expression.of(Op.AXPY.apply(large.castTo(FLOAT64), Term.input(1).mul(0.5), 10));
  }

  @Test
  void theStreamsOfVersionOneAreStillRead() throws Exception {
    var array = (NDArray) read(Base64.getDecoder().decode(STORED_ARRAY));
    assertIdentical(counting(2, 3).castTo(INT16), array, "the array");
    var expression = (Expression) read(Base64.getDecoder().decode(STORED_EXPRESSION));
    assertHolds(expression.apply(array, array), 20, 20.5, 21, 21.5, 22, 22.5);
  }

  @Test
  void soAreThoseOfTheLastRelease() throws Exception {
    var arrays = (NDArray[]) read(Base64.getDecoder().decode(ARRAYS_OF_0_1_0));
    assertEquals(13, arrays.length);
    for (int i = 0; i < arrays.length; i++) {
      NDArray expected = NDArray.of(new double[] {0, 2.5, 1, 100}, 2, 2).castTo(DataType.values()[i]);
      assertIdentical(expected, arrays[i], "array " + i);
    }
    var expression = (Expression) read(Base64.getDecoder().decode(EXPRESSION_OF_0_1_0));
    List<NDArray> results = expression.applyAll(floats(1, 8), floats(3, 5));
    assertHolds(results.get(0), -6, 4);
    assertHolds(results.get(1), 1, 5);
    assertHolds(results.get(2), 3, 5);
  }

  @Test
  void aStreamThatIsCutOrHasAnyBitOfItsBodyChangedThrows() throws Exception {
    for (Object object : List.of(counting(2, 3).castTo(INT16), sampleExpression())) {
      byte[] whole = write(object);
      for (int length = 0; length < whole.length; length++) {
        byte[] cut = Arrays.copyOf(whole, length);
        assertThrows(IOException.class, () -> read(cut));
      }
      for (int bit = 8 * startOfBody(whole); bit < 8 * (whole.length - 1); bit++) {
        byte[] damaged = whole.clone();
        damaged[bit / 8] ^= (byte) (1 << bit % 8);
        assertThrows(IOException.class, () -> read(damaged), "bit " + bit);
      }
    }
  }

  @Test
  void aFunctionIsStoredByItsName() throws Exception {
    assertContains(new String(write(Expression.of(Term.input(0).round())), StandardCharsets.ISO_8859_1),
        "round_half_away");
  }

  @Test
  void aLaterVersionIsNamed() throws Exception {
    byte[] stream = write(counting(2));
    stream[startOfBody(stream)] = 2;
    assertFails(InvalidObjectException.class, "version 2", () -> read(stream));
  }

  /** Reads streams whose shapes claim more than they hold, and prints the peak resident size in MiB. */
  static final class HugeShape {
    public static void main(String[] args) throws IOException {
      byte[] stream = write(NDArray.zeros(INT8, 100));
      int extentAt = startOfBody(stream) + 1 + 2 + "INT8".length() + 1;
      assertEquals(100, ByteBuffer.wrap(stream).getLong(extentAt));
      for (long extent : new long[] {1L << 30, 1L << 40, Long.MAX_VALUE, -1}) {
        ByteBuffer.wrap(stream).putLong(extentAt, extent);
        assertThrows(IOException.class, () -> read(stream));
      }
      System.out.println(peakMebibytes());
    }
  }

  @Test
  void aDamagedShapeTakesNoMoreMemoryThanTheStreamHolds() throws Exception {
    for (String cap : List.of("1m", "1t")) {
      String peak = ChildJvm.run(HugeShape.class, "-Xmx16m", "-Ddyad.maxMemory=" + cap);
      assertTrue(Long.parseLong(peak) < 128, peak + " MiB");
    }
  }

  /** Runs under a cap that has room for an array of 8 MiB, but not for a second copy. */
  static final class OneCopy {
    public static void main(String[] args) throws Exception {
      byte[] stream;
      try (NDArray array = NDArray.zeros(INT8, 8 << 20).assign(7)) {
        stream = write(array);
      }
      assertThrows(IOException.class, () -> read(Arrays.copyOf(stream, stream.length / 2)));
      try (var array = (NDArray) read(stream)) {
        System.out.println(array.getLong((8 << 20) - 1));
      }
      System.out.println(Jni.bytesInUse());
    }
  }

  @Test
  void readingNeedsOneCopyAndLeavesNone() throws Exception {
    assertEquals("7\n0", ChildJvm.run(OneCopy.class, "-Ddyad.maxMemory=9m", "-Ddyad.gc=false"));
  }

  // The class's description ends in "xp", and the mark and the length of a short block of data follow.
  private static int startOfBody(byte[] stream) {
    return new String(stream, StandardCharsets.ISO_8859_1).indexOf("xpw") + 4;
  }
}
