package dyad;

import static dyad.DataType.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A native call that needs more stack than the JVM has reserved for it kills the JVM. */
class StackTest {
  /** Runs each of the deepest calls at the very end of a stack, and prints how many there were. */
  static final class AtTheEnd {
    public static void main(String[] args) throws InterruptedException {
      NDArray x = NDArray.zeros(FLOAT32, 64, 64);
      NDArray transposed = x.transpose();
      NDArray wide = NDArray.zeros(FLOAT64, 64, 64).transpose();
      Expression expression = Expression.of(Term.input(0).pow(Term.input(1)).add(Term.input(2)));
      var floats = new float[1 << 18];
      long[] rows = NativeOps.shapeInfo(FLOAT32, 512, 512);
      long[] columns = NativeOps.shapeInfo(FLOAT32, new long[] {512, 512}, new long[] {1, 512});
      // clang-format off
      List<Runnable> calls = List.of(
          () -> transposed.pow(wide, x),
          () -> expression.applyInto(x, x, transposed, wide),
          () -> Op.POW.applyBatch(List.of(transposed), List.of(wide), List.of(x)),
          () -> NativeOps.execPairwiseTransform(0, floats, 0, columns, floats, 0, rows, floats, 0, rows, null),
          wide::toIntArray,
          wide::toString);
      // clang-format on
      for (Runnable call : calls) {
        call.run(); // A class that overflows the stack while it is initialised can never be used.
        var thread = new Thread(null, () -> runWhereItFirstFits(call), "deep", 256 << 10);
        thread.start();
        thread.join();
      }
      System.out.println(calls.size());
    }

    private static void runWhereItFirstFits(Runnable call) {
      try {
        runWhereItFirstFits(call);
      } catch (StackOverflowError e) {
        call.run();
      }
    }
  }

  @Test
  void everyCallFitsTheLeastStackThatAJvmCanReserve() throws Exception {
    // The JVM takes no less than 40 KiB on x86 and 60 on Arm. tests/stack_test.cpp measures the engine
    // exactly.
    int pages = System.getProperty("os.arch").equals("aarch64") ? 15 : 10;
    assertEquals("6", ChildJvm.run(AtTheEnd.class, "-XX:StackShadowPages=" + pages));
  }
}
