package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("gpu")
class GpuTest {
  /** Long enough that the GPU falls behind the calls. */
  private static final int LONG = 1 << 26;

  private final GpuStream stream = GpuStream.on(0);

  @BeforeAll
  static void needsAGpu() {
    assumeTrue(!Dyad.gpus().isEmpty(), "there is no GPU to test");
  }

  @AfterEach
  void finish() {
    stream.synchronize();
    stream.close();
  }

  @Test
  void everyTypeAndLayoutGoesThereAndBack() {
    var random = new Random(6);
    for (DataType type : DataType.values()) {
      NDArray host = random(random, type, 33, 70);
      NDArray gpu = host.to(stream);
      assertEquals(0, gpu.device());
      assertEquals(-1, gpu.toHost().device());
      assertIdentical(host, gpu, type.name());
      assertIdentical(host.transpose(), gpu.transpose().toHost(), type.name());
      assertIdentical(host.slice(1, 69, 3, -2), host.slice(1, 69, 3, -2).to(stream), type.name());
      assertIdentical(host.castTo(FLOAT16), gpu.castTo(FLOAT16), type.name());
      assertHolds(NDArray.zeros(stream, type, 5), new double[5]);
      assertEquals(host.toString(), gpu.toString());
    }
    assertHolds(NDArray.zeros(stream, FLOAT32, 0, 3).add(1).toHost().to(stream));
    assertEquals(2, NDArray.zeros(stream, INT8).addi(2).getLong());
  }

  @Test
  void primitiveArraysAreCopiedInAndOutButNoBufferIsLent() {
    NDArray gpu = NDArray.zeros(stream, FLOAT32, 2, 2);
    gpu.transpose().copyFrom(new int[] {1, 2, 3, 4});
    var values = new double[4];
    gpu.copyTo(values);
    assertArrayEquals(new double[] {1, 3, 2, 4}, values);
    assertRefused("toHost()", gpu::asByteBuffer);
  }

  @Test
  void reductionsHaveTheBitsOfTheCpu() throws ReflectiveOperationException {
    var random = new Random(34);
    for (String name : ReductionTest.NAMES) {
      for (DataType type : DataType.values()) {
        var call = new ReductionTest.Case(name, type, random);
        // The order of additions follows the order of the strides, so both copies are in C order.
        NDArray host = call.x.dup();
        var result = (NDArray) call.call(host.to(stream));
        assertEquals(0, result.device());
        assertIdentical((NDArray) call.call(host), result, call.toString());
      }
    }
    Term exp = Term.input(0).sub(Term.input(0).max(true, -1)).exp();
    Expression softmax = Expression.of(exp.div(exp.sum(true, -1)));
    NDArray rows = random(random, FLOAT32, 300, 1000);
    assertIdentical(softmax.apply(rows), softmax.apply(rows.to(stream)), "softmax");
  }

  @Test
  void aSerialisedArrayComesBackOnTheHost() throws Exception {
    NDArray copy = SerializationTest.copy(NDArray.class, counting(2, 2).to(stream).transpose());
    assertEquals(-1, copy.device());
    assertHolds(copy, 0, 2, 1, 3);
  }

  @Test
  void everyOpGivesTheCpusBits() {
    var random = new Random(7);
    for (Op op : Catalogue.opsOfArity(2)) {
      boolean takesIntegers = Catalogue.takesOnlyIntegers(op);
      for (DataType type :
          takesIntegers ? List.of(INT8, UINT64) : List.of(INT32, FLOAT16, FLOAT32, FLOAT64)) {
        NDArray x = random(random, type, 9, 50);
        NDArray y = random(random, type, 50);
        Number[] extras = extrasFor(op);
        NDArray z = op.apply(x.to(stream), y.to(stream), extras);
        assertEquals(0, z.device());
        assertIdentical(op.apply(x, y, extras), z, op + " " + type);
        assertIdentical(op.apply(3, x, extras), op.apply(3, x.to(stream), extras), op + " " + type);
      }
    }
  }

  @Test
  void expressionsGiveTheCpusBits() {
    for (int seed = 0; seed < 100; seed++) {
      var program = RandomProgram.of(seed);
      Object[] inputs = Arrays.stream(program.inputs).map(a -> ((NDArray) a).to(stream)).toArray();
      assertIdentical(program.expected, program.expression.apply(inputs), "seed " + seed);
    }
  }

  @Test
  void wholeFormulasRunThere() {
    FormulaTest.checkAdamW(a -> a.to(stream));
    NDArray x = random(new Random(1), FLOAT32, 100);
    for (Op op : Catalogue.opsOfArity(1)) assertIdentical(op.apply(x), op.apply(x.to(stream)), op.name());
  }

  @Test
  void scalarsAndBroadcastsRunOnTheCallersStream() {
    try (NDArray x = counting(2, 3).to(stream); NDArray y = counting(2).addi(2).to(stream)) {
      long[] info = NativeOps.shapeInfo(INT64, 2, 3);
      NativeOps.execBroadcastUnchecked(Op.MULTIPLY, x.address(), info, y.address(),
          NativeOps.shapeInfo(INT64, 2), x.address(), info, new int[] {0}, null, stream.address());
      NativeOps.execScalarUnchecked(1, x.address(), info, y.address(), NativeOps.shapeInfo(INT64),
          x.address(), info, null, stream.address());
      assertHolds(x, -2, 0, 2, 7, 10, 13);
    }
  }

  @Test
  void batchesGiveTheCpusBits() {
    BatchTest.checkAgainstSingleCalls(a -> a.to(stream));
  }

  @Test
  void onlySingleHostElementsMixWithGpuArrays() {
    NDArray host = floats(1, 2);
    NDArray gpu = host.to(stream);
    assertHolds(floats(10).add(gpu), 11, 12);
    assertRefused("host memory", () -> gpu.addi(host));
    assertRefused("host memory", () -> host.addi(gpu));
    assertRefused("host memory", () -> Expression.of(Term.input(0).add(1)).applyInto(host, gpu));
    assertRefused("host memory", () -> Op.ADD.applyBatch(List.of(gpu, host), 1, List.of(gpu, host)));
    assertHolds(host, 1, 2);
    assertHolds(gpu, 1, 2);
  }

  @Test
  void anotherStreamSeesEarlierWritesAndNotLaterOnes() {
    try (GpuStream other = GpuStream.on(0); NDArray z = NDArray.zeros(other, INT32, LONG);
        NDArray x = NDArray.zeros(stream, INT32, LONG)) {
      for (int i = 0; i < 30; i++) x.addi(1);
      z.addi(x);
      for (int i = 0; i < 30; i++) z.addi(1);
      z.addi(x);
      x.assign(-1000);
      assertEquals(90, z.getLong(0));
      assertEquals(90, z.getLong(LONG - 1));
    }
  }

  @Test
  void arraysAndStreamsMayBeClosedWhileTheirWorkIsQueued() {
    GpuStream other = GpuStream.on(0);
    NDArray x = NDArray.zeros(other, INT32, LONG).addi(5);
    other.close();
    assertFails(IllegalStateException.class, "the stream is closed", other::synchronize);
    assertFails(IllegalStateException.class, "the stream is closed", () -> floats(1).to(other));
    try (NDArray z = NDArray.zeros(stream, INT32, LONG)) {
      for (int i = 0; i < 30; i++) z.addi(1);
      z.addi(x.addi(1));
      x.close();
      NDArray.zeros(stream, INT32, LONG).assign(-1).close();
      assertEquals(36, z.getLong(LONG - 1));
    }
  }

  @Test
  void rawAddressesRunOnTheCallersStream() {
    try (NDArray x = counting(3).to(stream); NDArray flags = NDArray.zeros(stream, BOOL, 3)) {
      long a = x.address();
      long[] info = NativeOps.shapeInfo(INT64, 3);
      NativeOps.execPairwiseTransformUnchecked(
          Op.ADD.opNum(), a, info, a, info, a, info, null, stream.address());
      NativeOps.execPairwiseTransformIntUnchecked(
          Op.SHIFT_LEFT.opNum(), a, info, a, info, a, info, null, stream.address());
      NativeOps.execPairwiseTransformBoolUnchecked(Op.AND.opNum(), a, info, a, info, flags.address(),
          NativeOps.shapeInfo(BOOL, 3), null, stream.address());
      NativeOps.synchronizeUnchecked(stream.address());
      assertHolds(x, 0, 8, 64);
      assertHolds(flags, 0, 1, 1);
    }
  }

  @Test
  void failuresLeaveTheGpuUsable() {
    assertRefused("there is no GPU 1000", () -> GpuStream.on(1000));
    assertFails(DyadException.class, "allocate", () -> NDArray.zeros(stream, INT8, 1L << 42));
    assertHolds(floats(1).to(stream).addi(1), 2);
  }

  @Test
  void forgottenArraysDoNotFillTheGpu() {
    for (int i = 0; i < 200; i++) assertEquals(i, NDArray.zeros(stream, INT32, 1 << 28).addi(i).getLong(7));
  }

  @Test
  void closeRacesWithCallsOnManyStreams() throws Exception {
    ThreadLocal<GpuStream> own = ThreadLocal.withInitial(() -> GpuStream.on(0));
    LifetimeTest.race(() -> NDArray.zeros(own.get(), INT32, 4096).assign(21), 200);
  }

  @Test
  void aJvmExitsCleanlyDuringCalls() throws Exception {
    for (int i = 0; i < 3; i++) assertEquals("", ChildJvm.run(LifetimeTest.BusyExit.class, "-Dgpu=true"));
  }

  @Test
  void arraysMoveBetweenGpusButDoNotMix() {
    assumeTrue(Dyad.gpus().size() > 1, "there is only one GPU");
    try (GpuStream second = GpuStream.on(1)) {
      NDArray here = floats(1, 2).to(stream);
      NDArray there = here.to(second);
      assertEquals(1, there.device());
      assertHolds(there.mul(2), 2, 4);
      assertRefused("the arrays are on GPUs 0 and 1", () -> here.add(there));
    }
  }
}
