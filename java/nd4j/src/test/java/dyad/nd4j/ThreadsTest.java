package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.ArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.bytedeco.javacpp.Pointer;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Each operand is garbage as soon as its call has begun, so one that was freed early would spoil a result.
 */
class ThreadsTest {
  private static final int THREADS = 8;
  private static final int ROUNDS = 40;
  private static final WorkspaceConfiguration ROOM =
      WorkspaceConfiguration.builder().initialSize(8 << 20).policyLearning(LearningPolicy.NONE).build();

  /** A phase makes over 150 MB of arrays outside workspaces. -Dphases=N runs for longer. */
  @Test
  void eightThreadsWithWorkspacesAndCollectionsStayRightAndFlatInMemory() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      var resident = new ArrayList<Long>();
      for (int phase = 0; phase < Integer.getInteger("phases", 6); phase++) {
        runPhase(threads);
        resident.add(Pointer.physicalBytes() >> 20);
      }
      int last = resident.size() - 1;
      long growth =
          Math.min(resident.get(last), resident.get(last - 1)) - Math.max(resident.get(0), resident.get(1));
      assertTrue(growth < 64, "resident MiB after each phase: " + resident);
    } finally {
      threads.shutdownNow();
    }
  }

  private static void runPhase(ExecutorService threads) throws Exception {
    var results = new ArrayList<Future<?>>();
    for (int thread = 0; thread < THREADS; thread++) {
      float own = thread;
      results.add(threads.submit(() -> runRounds(own)));
    }
    while (!results.stream().allMatch(Future::isDone)) {
      System.gc();
      Thread.sleep(20);
    }
    for (Future<?> result : results) result.get();
    System.gc();
    Thread.sleep(100); // ND4J frees arrays on threads of its own.
  }

  @SuppressWarnings("try")
  private static void runRounds(float own) {
    for (int round = 0; round < ROUNDS; round++) {
      int rows = round % 3 == 0 ? 1024 : 2 + 2 * round;
      try (MemoryWorkspace scope = round % 2 == 0
              ? Nd4j.getWorkspaceManager().getAndActivateWorkspace(ROOM, "room")
              : Nd4j.getWorkspaceManager().scopeOutOfWorkspaces()) {
        check(rows, own, round);
      }
    }
  }

  private static void check(int rows, float own, int round) {
    float value = own * (1 + round);
    INDArray z =
        Transforms.min(Nd4j.zeros(FLOAT, rows, 128).addi(own).mul(Nd4j.ones(FLOAT, 128).add(round)), 1000);
    assertEquals(value, z.minNumber().floatValue());
    assertEquals(value * 128, z.sum(1).maxNumber().floatValue());
    assertEquals(rows, Transforms.softmax(z).sumNumber().floatValue());
    assertEquals(0, z.argMax(0).sumNumber().longValue());
    var pooling = new DynamicCustomOp("maxpool2d_bp",
        new INDArray[] {z.reshape(1, 1, rows, 128), Nd4j.ones(FLOAT, 1, 1, rows / 2, 64)}, null);
    pooling.addIArgument(2, 2, 2, 2, 0, 0, 1, 1, 0, 0, 0);
    assertEquals(rows * 32, Nd4j.exec(pooling)[0].sumNumber().floatValue());
  }
}
