package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.factory.Nd4j;

class OutputShapeCacheTest {
  @Test
  @SuppressWarnings("try")
  void callsThatDifferInOneRespectGetStocksShapes() throws Exception {
    var ops = new ArrayList<DynamicCustomOp>();
    for (DataType type : List.of(FLOAT, DOUBLE, INT32)) {
      INDArray wide = Nd4j.ones(type, 2, 3);
      for (INDArray x : List.of(wide, wide.dup('f'), wide.getRow(0, true))) {
        ops.add(op("add", List.of(x, x)));
        ops.add(op("add", List.of(x, wide)));
        ops.add(op("less", List.of(x, wide)));
        if (type != INT32) ops.add(op("softmax", List.of(x)));
        ops.add(op("matmul", List.of(x, x), 0, 1));
        ops.add(op("matmul", List.of(x, x), 1, 0));
        for (int n = 1; n <= 2; n++) {
          ops.add(op("tile", List.of(x), n, 2));
          ops.add(op("tile", List.of(x, Nd4j.createFromArray(n, 2))));
          ops.add(op("broadcast_to", List.of(x, Nd4j.createFromArray(n, 2, 3))));
        }
        ops.add(op("cast", List.of(x), FLOAT.toInt()));
        ops.add(op("cast", List.of(x), DOUBLE.toInt()));
      }
    }
    for (int round = 0; round < 2; round++) {
      for (DynamicCustomOp op : ops) {
        List<LongShapeDescriptor> expected = Twice.STOCK.calculateOutputShape(op);
        assertEquals(expected, Twice.DYAD.calculateOutputShape(op), op.opName());
        try (OpContext context = Twice.DYAD.buildContext()) {
          context.setInputArrays(op.inputArguments());
          context.setIArguments(op.iArgs());
          assertEquals(
              expected, Twice.DYAD.calculateOutputShape(op(op.opName(), List.of()), context), op.opName());
        }
      }
    }
  }

  @Test
  void stockIsAskedOnceAndACallerCannotSpoilItsAnswer() {
    var cache = new OutputShapeCache();
    DynamicCustomOp op = op("add", List.of(Nd4j.ones(FLOAT, 2, 3), Nd4j.ones(FLOAT, 3)));
    int[] asked = {0};
    for (int call = 0; call < 3; call++) {
      List<LongShapeDescriptor> shapes = cache.get(op, null, () -> {
        asked[0]++;
        return Twice.STOCK.calculateOutputShape(op);
      });
      assertEquals(Twice.STOCK.calculateOutputShape(op), shapes);
      shapes.remove(0).getShape()[0] = 7;
    }
    assertEquals(1, asked[0]);
  }

  private static DynamicCustomOp op(String name, List<INDArray> inputs, long... integers) {
    var op = new DynamicCustomOp(name, inputs.toArray(new INDArray[0]), null);
    op.addIArgument(integers);
    return op;
  }
}
