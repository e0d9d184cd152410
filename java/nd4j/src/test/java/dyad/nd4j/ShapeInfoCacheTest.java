package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.DirectShapeInfoProvider;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.serde.binary.BinarySerde;

class ShapeInfoCacheTest {
  @Test
  void itGivesStocksShapeInfos() {
    var stock = new DirectShapeInfoProvider();
    long[][][] layouts = {
        {{}, {}}, {{1}, {1}}, {{0}, {1}}, {{2, 3}, {3, 1}}, {{2, 3}, {1, 2}}, {{3, 2}, {1, 2}}};
    for (int round = 0; round < 2; round++) {
      for (long[][] layout : layouts) {
        for (int choice = 0; choice < 16; choice++) {
          long ews = choice & 1;
          char order = (choice & 2) == 0 ? 'c' : 'f';
          DataType type = (choice & 4) == 0 ? FLOAT : INT32;
          boolean empty = (choice & 8) != 0;
          var expected = stock.createShapeInformation(layout[0], layout[1], ews, order, type, empty);
          var actual = Nd4j.getShapeInfoProvider().createShapeInformation(
              layout[0], layout[1], ews, order, type, empty);
          assertArrayEquals(expected.getSecond(), actual.getSecond());
          assertArrayEquals(expected.getSecond(), actual.getFirst().asLong());
        }
      }
    }
  }

  @Test
  void nothingDoneToAnArrayReachesAnotherOfItsLayout() throws Throwable {
    // clang-format off
    List<ThrowingConsumer<INDArray>> uses = List.of(
        INDArray::close, INDArray::transposei,
        x -> x.permutei(1, 0),
        x -> x.setOrder('f'),
        x -> x.setShapeAndStride(new int[] {6}, new int[] {1}),
        x -> x.shape()[0] = 7,
        x -> x.shapeInfoJava()[1] = 7,
        x -> x.shapeInfo().position(3),
        x -> x.data().reallocate(100),
        x -> Nd4j.fromByteArray(Nd4j.toByteArray(x)).close(),
        x -> SerializationUtils.clone(x).close(),
        x -> BinarySerde.toArray(BinarySerde.toByteBuffer(x)),
        x -> Nd4j.getCompressor().compressi(x, "GZIP"));
    // clang-format on
    INDArray bystander = Nd4j.ones(FLOAT, 2, 3);
    long[] expected = bystander.shapeInfoJava().clone();
    for (ThrowingConsumer<INDArray> use : uses) {
      INDArray used = Nd4j.ones(FLOAT, 2, 3);
      assertSame(bystander.shapeInfoDataBuffer(), used.shapeInfoDataBuffer());
      use.accept(used);
      for (INDArray other : List.of(bystander, Nd4j.ones(FLOAT, 2, 3))) {
        assertArrayEquals(expected, other.shapeInfoJava());
        assertArrayEquals(expected, other.shapeInfoDataBuffer().asLong());
        assertEquals(0, other.shapeInfo().position());
        assertEquals(6, other.sumNumber().intValue());
      }
    }
  }

  @Test
  void threadsCanSerialiseArraysOfOneLayout() {
    IntStream.range(0, 2000).parallel().forEach(i -> {
      INDArray x = Nd4j.valueArrayOf(new long[] {2, 3}, i, FLOAT);
      assertArrayEquals(x.toFloatMatrix(), BinarySerde.toArray(BinarySerde.toByteBuffer(x)).toFloatMatrix());
    });
  }

  @Test
  void itForgetsOldLayoutsAndTheirArraysStillWork() {
    INDArray old = Nd4j.ones(FLOAT, 5, 11);
    var made = new ArrayList<DataBuffer>();
    for (int length = 0; length < 2 * ShapeInfoCache.CAPACITY; length++) made.add(shapeInfoOf(length));
    int remembered = 0;
    for (int length = made.size() - 1; length >= 0; length--)
      remembered += shapeInfoOf(length) == made.get(length) ? 1 : 0;
    assertTrue(0 < remembered && remembered <= ShapeInfoCache.CAPACITY, remembered + " are remembered");
    assertNotSame(old.shapeInfoDataBuffer(), Nd4j.ones(FLOAT, 5, 11).shapeInfoDataBuffer());
    System.gc();
    assertEquals(55, old.sumNumber().intValue());
  }

  private static DataBuffer shapeInfoOf(long length) {
    return Nd4j.getShapeInfoProvider().createShapeInformation(new long[] {length}, 'c', FLOAT).getFirst();
  }
}
