package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Expressions on Java's primitive arrays. */
class PrimitiveExpressionTest {
  private static final Term X = Term.input(0);
  private static final Term Y = Term.input(1);
  private static final Expression SUM = Expression.of(X.add(Y));

  @Test
  void everyLengthGivesTheBitsOfNDArrays() {
    Expression both =
        Expression.of(X.mul(Y).tanh().add(Term.input(2)), X.sub(Term.input(3)).mul(Term.input(4)));
    var random = new Random(3);
    for (int n : new int[] {0, 1, 2, 1000, 28_086, 28_087, 100_003}) {
      float[] x = random(random, FLOAT32, n).toFloatArray();
      short[] y = random(random, INT16, n).toShortArray();
      float[] one = {0.25f};
      List<NDArray> expected = both.applyAll(NDArray.of(x), NDArray.of(y), 3, NDArray.of(one), floats(7));
      var second = new float[n];
      both.applyInto(List.of(x, second), x, y, 3, one, floats(7));
      assertArrayEquals(expected.get(0).toFloatArray(), x, n + " elements");
      assertArrayEquals(expected.get(1).toFloatArray(), second, n + " elements");
    }
  }

  @Test
  void eachKindOfArrayHasItsType() {
    Object[] arrays = {new byte[] {1}, new short[] {1}, new char[] {1}, new int[] {1}, new long[] {1},
        new float[] {1}, new double[] {1}, new boolean[] {true}};
    DataType[] types = {INT8, INT16, UINT16, INT32, INT64, FLOAT32, FLOAT64, BOOL};
    for (int i = 0; i < arrays.length; i++)
      assertIdentical(floats(1).castTo(types[i]), Expression.of(X).apply(arrays[i]), types[i].name());
  }

  @Test
  void theyMixWithNDArrays() {
    assertHolds(SUM.apply(counting(2, 2), new long[] {10, 20}), 10, 21, 12, 23);
    int n = 100_000;
    var z = new long[n];
    SUM.applyInto(z, counting(n), IntStream.range(0, n).toArray());
    assertArrayEquals(counting(n).muli(2).toLongArray(), z);
    assertIdentical(counting(n).muli(4), SUM.applyInto(NDArray.zeros(INT64, n), z, z), "into an NDArray");
  }

  @Test
  void aBatchTakesListsOfThem() {
    List<int[]> lists = List.of(new int[] {1, 2}, new int[] {3});
    SUM.applyBatch(List.of(lists), lists, new int[] {10});
    assertArrayEquals(new int[][] {{11, 12}, {13}}, lists.toArray());
  }

  @Test
  void aMaskOfAnyBytesGivesRealBooleans() {
    ByteBuffer bytes =
        ByteBuffer.allocateDirect(3).order(ByteOrder.nativeOrder()).put(0, (byte) 255).put(1, (byte) 2);
    var z = new boolean[3];
    Expression.of(X).applyInto(z, NDArray.wrap(bytes, BOOL));
    assertTrue(Arrays.equals(new boolean[] {true, true, false}, z));
  }

  @Test
  void aRefusedCallNamesTheCallersShapesAndWritesNothing() {
    int[] z = IntStream.range(0, 100_000).toArray();
    int[] before = z.clone();
    assertRefused("(99999,)", () -> SUM.applyInto(z, z, new int[99_999]));
    assertRefused("(100000,)", () -> SUM.applyInto(new int[1], z, z));
    assertRefused("float", () -> SUM.applyInto(z, z, 0.5));
    assertRefused("overlaps", () -> Expression.of(X.add(1), X.add(2)).applyInto(List.of(z, z), z));
    assertRefused("input 1 is a int[][], not", () -> SUM.applyInto(z, z, new int[1][1]));
    assertRefused("z is a String, not", () -> SUM.applyInto("z", z, z));
    assertArrayEquals(before, z);
  }

  /** Prints the peak resident size in MiB, after a call on an array of 256 MiB. */
  static final class LongCall {
    public static void main(String[] args) throws Exception {
      var x = new float[64 << 20];
      SUM.applyInto(x, x, 2);
      assertEquals(2, x[x.length - 1]);
      System.out.println(peakMebibytes());
    }
  }

  @Test
  void aLongCallNeedsNoWholeCopy() throws Exception {
    String peak = ChildJvm.run(LongCall.class, "-Xmx300m", "-Xmn8m");
    assertTrue(Long.parseLong(peak) < 400, peak + " MiB");
  }
}
