package dyad.nd4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import dyad.Dyad;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.zip.ZipInputStream;
import org.bytedeco.javacpp.FloatPointer;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.junit.jupiter.api.Test;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.AddOp;
import org.nd4j.linalg.factory.Broadcast;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.BooleanIndexing;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Uses ND4J as programs do, through its arrays, SameDiff and DL4J. */
class ProgramTest {
  @Test
  void theUsualMethodsReachDyad() {
    // clang-format off
    List<BinaryOperator<INDArray>> calls = List.of(
        INDArray::add, INDArray::subi, INDArray::rdiv, INDArray::assign, INDArray::gt, INDArray::eq,
        INDArray::fmod, INDArray::fmodi, INDArray::remainder, Transforms::pow, Transforms::max,
        Transforms::min, Transforms::atan2,
        (x, y) -> x.sum(0),
        (x, y) -> x.mean(true, 1),
        (x, y) -> x.std(),
        (x, y) -> x.max(1),
        (x, y) -> x.argMax(1),
        (x, y) -> x.norm2(0),
        (x, y) -> Nd4j.scalar(x.distance2(y)),
        (x, y) -> Nd4j.scalar(Transforms.cosineSim(x, y)),
        (x, y) -> Transforms.allEuclideanDistances(x, y, 1),
        (x, y) -> Transforms.softmax(x),
        (x, y) -> x.muli(2),
        (x, y) -> x.assign(2),
        (x, y) -> x.lte(2),
        (x, y) -> x.dup('f'),
        (x, y) -> x.castTo(DOUBLE),
        (x, y) -> x.neg(),
        (x, y) -> x.isNaN(),
        (x, y) -> x.addiRowVector(y.getRow(0)),
        (x, y) -> x.diviColumnVector(Nd4j.createFromArray(1f, 2f)),
        (x, y) -> Broadcast.mul(x, y.getColumn(1), x, 0),
        (x, y) -> x.replaceWhere(y, Conditions.lessThan(2)),
        (x, y) -> x.assignIf(y, Conditions.lessThan(2)),
        (x, y) -> Transforms.relu(x, false),
        (x, y) -> Transforms.leakyRelu(x, false),
        (x, y) -> Transforms.exp(x, false),
        (x, y) -> Transforms.sigmoid(x, false),
        (x, y) -> Transforms.pow(x, 2, false),
        (x, y) -> {
          BooleanIndexing.replaceWhere(x, 0, Conditions.isNan());
          return x;
        });
    // clang-format on
    for (int i = 0; i < calls.size(); i++) {
      INDArray x = Nd4j.create(new float[][] {{1, 2, 3}, {4, 5, 6}});
      INDArray y = Nd4j.create(new float[][] {{3, 2, 1}, {1, 2, 3}});
      long taken = Twice.taken();
      long left = Twice.left();
      calls.get(i).apply(x, y);
      assertTrue(Twice.taken() > taken && Twice.left() == left, "call " + i);
    }
  }

  @Test
  void sameDiffReachesDyad() {
    SameDiff graph = SameDiff.create();
    SDVariable x = graph.placeHolder("x", FLOAT, -1, 2);
    SDVariable row = graph.constant(Nd4j.createFromArray(10f, 100f));
    graph.math.sqrt(x.mul(x).add(9)).mul("out", row);
    INDArray input = Nd4j.create(new float[][] {{0, 4}, {-4, 0}});
    long before = Twice.taken();
    INDArray output = graph.output(Map.of("x", input), "out").get("out");
    assertTrue(Twice.taken() - before >= 4);
    assertArrayEquals(new float[] {30, 500, 50, 300}, output.data().asFloat());
  }

  @Test
  void arraysFromAnySourceAreFoundInMemory() throws Exception {
    float[] values = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    INDArray plain = Nd4j.create(values, 3, 4);
    var pointer = new FloatPointer(values);
    List<INDArray> arrays = List.of(plain,
        Nd4j.create(plain.data(), new long[] {2, 4}, new long[] {4, 1}, 1L, 'c'),
        Nd4j.create(Nd4j.createBuffer(pointer, 12, FLOAT), 3, 4), Nd4j.fromByteArray(Nd4j.toByteArray(plain)),
        Nd4j.createNpyFromByteArray(Nd4j.toNpyByteArray(plain)),
        (INDArray) new ObjectInputStream(new ByteArrayInputStream(serialised(plain))).readObject());
    for (INDArray array : arrays) {
      for (INDArray x : List.of(array, array.get(interval(1, 2), all()).get(all(), interval(1, 3)))) {
        assertEquals(x.data().addressPointer().address(), Storage.addressOf(x.data()));
        assertArrayEquals(Twice.STOCK.exec(new ScalarAdd(x, null, x.ulike(), 1)).data().asFloat(),
            x.add(1).data().asFloat());
      }
    }
    DataBuffer withOffset = Nd4j.createBuffer(values, 4);
    assertEquals(withOffset.addressPointer().address(), Storage.addressOf(withOffset));
    Reference.reachabilityFence(pointer);
  }

  @Test
  void randomNumbersAreNotDisturbed() {
    var draws = new ArrayList<float[]>();
    for (var executioner : List.of(Twice.STOCK, Twice.DYAD)) {
      Nd4j.getRandom().setSeed(7);
      INDArray x = Nd4j.rand(FLOAT, 5);
      executioner.exec(new AddOp(x, x, x));
      draws.add(Nd4j.rand(FLOAT, 5).data().asFloat());
    }
    assertArrayEquals(draws.get(0), draws.get(1));
  }

  @Test
  void savedThingsDoNotNameDyad() throws Exception {
    var network = new MultiLayerNetwork(
        new NeuralNetConfiguration.Builder().list(new OutputLayer.Builder().nIn(2).nOut(2).build()).build());
    network.init();
    network.fit(Nd4j.ones(1, 2), Nd4j.create(new float[][] {{0, 1}}));
    var saved = new ByteArrayOutputStream();
    ModelSerializer.writeModel(network, saved, true);
    var contents = new ByteArrayOutputStream();
    try (var zip = new ZipInputStream(new ByteArrayInputStream(saved.toByteArray()))) {
      while (zip.getNextEntry() != null) zip.transferTo(contents);
    }
    contents.write(serialised(Nd4j.ones(3).addi(1)));
    assertTrue(contents.toString(ISO_8859_1).contains("org.nd4j"));
    assertFalse(contents.toString(ISO_8859_1).matches("(?is).*dyad.*"));
  }

  @Test
  void itFollowsTheThreadLimit() {
    INDArray x = Nd4j.zeros(FLOAT, 1 << 16);
    int limit = Nd4j.getEnvironment().maxMasterThreads();
    int before = Dyad.threads();
    try {
      Nd4j.getEnvironment().setMaxMasterThreads(1);
      x.addi(x);
      assertEquals(1, Dyad.threads());
    } finally {
      Nd4j.getEnvironment().setMaxMasterThreads(limit);
    }
    x.addi(x);
    assertEquals(before, Dyad.threads());
  }

  private static byte[] serialised(INDArray array) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(array);
    }
    return bytes.toByteArray();
  }
}
