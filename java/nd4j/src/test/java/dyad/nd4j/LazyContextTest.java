package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.bytedeco.javacpp.PointerScope;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.factory.Nd4j;

/** Runs ops that Dyad leaves, to which a context must pass all that stock's own would. */
class LazyContextTest {
  @Test
  void aContextThatIsUsedAgainPassesOnEachChange() {
    OpContext context = Twice.DYAD.buildContext();
    var clip = new DynamicCustomOp("clipbyvalue", new INDArray[0], null);
    INDArray z = Nd4j.create(FLOAT, 3);
    context.setInputArrays(Nd4j.createFromArray(1f, 5f, 9f));
    context.setOutputArrays(z);
    context.setTArguments(2, 8);
    assertArrayEquals(new float[] {2, 5, 8}, Nd4j.exec(clip, context)[0].toFloatVector());
    context.setTArguments(2, 4);
    assertArrayEquals(new float[] {2, 4, 4}, Nd4j.exec(clip, context)[0].toFloatVector());
    context.purge();
    context.setInputArrays(Nd4j.createFromArray(3f, 0f, 7f));
    context.setOutputArrays(z.like());
    context.setTArguments();
    assertArrayEquals(new float[] {3, 2, 4}, Nd4j.exec(clip, context)[0].toFloatVector());
    assertArrayEquals(new float[] {2, 4, 4}, z.toFloatVector());
  }

  @Test
  void aLongListOfArgumentsArrives() {
    Twice.check("40 counts", Twice.Taken.NO, arrays -> {
      var op = new DynamicCustomOp("repeat", new INDArray[] {arrays.random(FLOAT, 40)}, null);
      op.addIArgument(LongStream.rangeClosed(0, 40).map(i -> i == 40 ? 0 : 1 + i % 2).toArray());
      return op;
    });
  }

  @Test
  void aCustomOpDrawsStocksRandomNumbers() {
    Supplier<float[]> draw = () -> {
      Nd4j.getRandom().setSeed(7);
      Nd4j.ones(FLOAT, 2, 3).argMax(1);
      INDArray drawn =
          Nd4j.exec(new DynamicCustomOp("random_shuffle", new INDArray[] {Nd4j.arange(9)}, null))[0];
      return Nd4j.concat(0, drawn.castTo(FLOAT), Nd4j.rand(FLOAT, 3)).toFloatVector();
    };
    assertArrayEquals(Twice.onStock(draw), draw.get());
  }

  @Test
  @SuppressWarnings({"try", "unchecked"})
  void aThreadsOwnMemoryOutlivesAPointerScope() {
    INDArray x = Nd4j.createFromArray(new float[][] {{1, 2}, {3, 4}});
    Supplier<Double> call = () -> x.mmul(x).maxNumber().doubleValue();
    assertEquals(22, call.get());
    Supplier<Double> afterAScope = () -> {
      try (var scope = new PointerScope()) {
        call.get();
      }
      return call.get();
    };
    assertEquals(22, CompletableFuture.supplyAsync(afterAScope, task -> new Thread(task).start()).join());
  }
}
