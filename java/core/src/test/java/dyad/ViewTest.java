package dyad;

import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ViewTest {
  @Test
  void viewsPickTheRightElements() {
    NDArray a = counting(2, 3);
    assertHolds(a.transpose(), 0, 3, 1, 4, 2, 5);
    assertHolds(counting(2, 2, 2).permute(2, 0, 1), 0, 2, 4, 6, 1, 3, 5, 7);
    assertHolds(a.slice(1, 1, 3), 1, 2, 4, 5);
    assertHolds(a.slice(1, 0, 3, 2), 0, 2, 3, 5);
    assertHolds(a.slice(1, 2, -1, -1), 2, 1, 0, 5, 4, 3);
    assertHolds(a.slice(1, 1, 3, Long.MAX_VALUE), 1, 4);
    assertHolds(a.slice(1, 1, -1, Long.MIN_VALUE), 1, 4);
    assertHolds(a.slice(0, 2, 2));
    assertHolds(a.select(1, 2), 2, 5);
    assertArrayEquals(new long[] {3, 2}, a.reshape(-1, 2).shape());
    assertArrayEquals(new long[] {}, counting(1).reshape().shape());
  }

  @Test
  void viewsShareMemory() {
    NDArray a = counting(2, 3);
    a.transpose().select(0, 1).addi(10);
    a.reshape(6).slice(0, 0, 1).assign(-1);
    assertHolds(a, -1, 11, 2, 3, 14, 5);
  }

  @Test
  void anEmptyViewStartsWhereItsArrayDoes() {
    NDArray a = counting(2, 3);
    NDArray empty = a.slice(0, 2, 2);
    for (NDArray view : List.of(empty, a.slice(1, -1, -1, -1), empty.select(1, 2), empty.slice(1, 2, 0, -1),
             empty.transpose(), empty.reshape(5, 0))) {
      assertEquals(0, view.length());
      assertEquals(a.address(), view.address());
      assertHolds(view.addi(1));
    }
    assertEquals(0, NDArray.zeros(DataType.INT64, 0, 1L << 40).select(1, (1L << 40) - 1).length());
    assertRefused("is not within the shape (0, 3)", () -> empty.getLong(0, 0));
    assertHolds(a, 0, 1, 2, 3, 4, 5);
  }

  @Test
  void badViewsAreRefused() {
    NDArray a = counting(2, 3);
    assertRefused("(0, 0) is not an order of the axes", () -> a.permute(0, 0));
    assertRefused("has no axis 2", () -> a.slice(2, 0, 1));
    assertRefused("0 to 4 by 1 is not a slice of axis 1", () -> a.slice(1, 0, 4));
    assertRefused("step cannot be 0", () -> a.slice(1, 0, 1, 0));
    assertRefused("index 2 is outside axis 0", () -> a.select(0, 2));
    assertRefused("the index (1, 3) is not within the shape (2, 3)", () -> a.getLong(1, 3));
    assertRefused("the index (1,) is not within", () -> a.getLong(1));
    assertRefused("cannot become (4, -1)", () -> a.reshape(4, -1));
    assertRefused("cannot become", () -> a.reshape(-2, -3));
    assertRefused("cannot become", () -> a.reshape((1L << 62) + 1, 4, 6));
    assertRefused("copy it first", () -> a.transpose().reshape(6));
    assertHolds(a.transpose().dup().reshape(6), 0, 3, 1, 4, 2, 5);
  }

  // Each element is its own offset, so the elements alone tell whether some strides could give a shape.
  @Test
  void reshapeSucceedsExactlyWhenStridesCanDoIt() {
    var random = new Random(2);
    int views = 0;
    for (int trial = 0; trial < 500; trial++) {
      NDArray a = counting(4, 6, 2, 6);
      for (int i = random.nextInt(3); i > 0; i--) {
        int axis = random.nextInt(4);
        long last = a.shape()[axis] - 1;
        a = pick(random, a.transpose(), a.permute(0, 2, 1, 3), a.slice(axis, 0, last + 1, 2),
            a.slice(axis, last, -1, -1));
      }
      NDArray source = a;
      long[] shape = randomFactors(random, a.length());
      long[] offsets = a.toLongArray();
      if (isStrided(offsets, shape)) {
        assertArrayEquals(offsets, a.reshape(shape).toLongArray());
        views++;
      } else {
        assertRefused("has no view", () -> source.reshape(shape));
      }
    }
    assertTrue(100 < views && views < 400, views + " views");
  }

  private static long[] randomFactors(Random random, long length) {
    var factors = new ArrayList<Long>();
    while (length > 1) {
      long factor = 1 + random.nextInt(12);
      if (length % factor != 0) continue;
      factors.add(factor);
      length /= factor;
    }
    return factors.stream().mapToLong(Long::longValue).toArray();
  }

  private static boolean isStrided(long[] offsets, long[] shape) {
    int inner = offsets.length;
    for (long extent : shape) {
      int block = inner;
      inner /= (int) extent;
      for (int i = inner; i < offsets.length; i++) {
        if (i % block >= inner && offsets[i] - offsets[i - inner] != offsets[inner] - offsets[0])
          return false;
      }
    }
    return true;
  }

  @Test
  void randomArgumentsNeverLeadOutsideTheStorage() {
    var random = new Random(3);
    Long[] numbers = {
        0L, 0L, 1L, 1L, 2L, 2L, 3L, 4L, 6L, -1L, -1L, -2L, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    NDArray whole = counting(2, 3, 4);
    NDArray a = whole;
    int refused = 0;
    for (int trial = 0; trial < 10_000; trial++) {
      long[] n = LongStream.generate(() -> pick(random, numbers)).limit(4).toArray();
      long[] some = Arrays.copyOf(n, random.nextInt(4));
      int[] axes = LongStream.of(some).mapToInt(axis -> (int) axis).toArray();
      List<UnaryOperator<NDArray>> changes = List.of(v
          -> v.slice((int) n[0], n[1], n[2], n[3]),
          v -> v.select((int) n[0], n[1]), v -> v.reshape(some), v -> v.permute(axes), NDArray::transpose);
      try {
        a = random.nextInt(20) == 0 ? whole : changes.get(random.nextInt(changes.size())).apply(a);
      } catch (IllegalArgumentException e) {
        refused++;
        continue;
      }
      long[] offsets = a.toLongArray();
      assertEquals(offsets.length, LongStream.of(offsets).filter(i -> 0 <= i && i < 24).distinct().count());
    }
    assertTrue(3000 < refused && refused < 8000, refused + " refused");
  }
}
