package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpressionTest {
  private static final Term X = Term.input(0);
  private static final Term Y = Term.input(1);

  @Test
  void randomProgramsMatchOneCallForEachStep() {
    for (int seed = 0; seed < 200; seed++) {
      var program = RandomProgram.of(seed);
      assertIdentical(program.expected, program.expression.apply(program.inputs), "seed " + seed);
    }
  }

  @Test
  void oneExpressionServesManyTypesAndThreads() throws Exception {
    Expression expression = Expression.of(X.mul(Y).add(1));
    inThreads(4, () -> {
      for (DataType type : new DataType[] {INT8, FLOAT16, UINT64, FLOAT64}) {
        NDArray z = expression.apply(counting(2, 1).castTo(type), counting(3).castTo(type));
        assertEquals(type, z.dataType());
        assertHolds(z, 1, 1, 1, 1, 2, 3);
      }
      return null;
    });
  }

  @Test
  void writesInPlaceAndConverts() {
    NDArray x = counting(4);
    assertSame(x, Expression.of(X.castTo(FLOAT32).div(2).add(X).castTo(INT64)).applyInto(x, x));
    assertHolds(x, 0, 1, 3, 4);
    assertHolds(Expression.of(X).apply(x), 0, 1, 3, 4);
  }

  @Test
  void aSharedTermIsOneStep() {
    Term doubled = X;
    for (int i = 0; i < 40; i++) doubled = doubled.add(doubled);
    assertHolds(Expression.of(doubled).apply(counting(2)), 0, 0x1p40);
  }

  // A small stack shows that nothing recurses along the chain.
  @Test
  void theLargestFormulaIsRecordedStoredAndRun() throws Exception {
    var task = new FutureTask<>(() -> {
      var results = new Term[64];
      Term sum = X;
      for (int step = 0; step < 10_000; step++) {
        sum = step < 999 ? sum.add(Term.input(step + 1)) : sum.add(step % 100);
        results[step % 64] = sum;
      }
      return SerializationTest.copy(Expression.class, Expression.of(results));
    });
    new Thread(null, task, "small stack", 256 << 10).start();
    Object[] inputs = IntStream.range(0, 1000).mapToObj(i -> new long[] {i, 1}).toArray();
    List<NDArray> results = task.get().applyAll(inputs);
    long numbers = 0;
    for (int step = 999; step < 10_000; step++) {
      numbers += step % 100;
      if (step >= 10_000 - 64) assertHolds(results.get(step % 64), 499_500 + numbers, 1000 + numbers);
    }
  }

  @Test
  void errorsNameTheirCauseAndWriteNothing() {
    Expression sum = Expression.of(X.add(Y));
    NDArray z = counting(3);
    NDArray closed = counting(3);
    closed.close();
    assertRefused("takes 2 inputs, but got 1", () -> sum.applyInto(z, z));
    assertRefused("input 1 is null", () -> sum.applyInto(z, z, null));
    assertRefused("do not broadcast", () -> sum.apply(z, counting(2)));
    assertFails(IllegalStateException.class, "input 1 is closed", () -> sum.applyInto(z, z, closed));
    assertRefused("step 1", () -> Expression.of(X.mul(0.5).shiftLeft(X).add(X)).apply(z));
    assertRefused("inputs, but this one has more", () -> Expression.of(Term.input(1000)));
    assertRefused("no input -1", () -> Term.input(-1));

    Term chain = X;
    for (int i = 0; i < 20_000; i++) chain = chain.add(X);
    Term tooLong = chain;
    assertRefused("steps, but this one has more", () -> Expression.of(tooLong).applyInto(z, z));
    assertHolds(z, 0, 1, 2);
  }
}
