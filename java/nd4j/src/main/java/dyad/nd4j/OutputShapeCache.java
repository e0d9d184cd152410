package dyad.nd4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.shade.guava.cache.Cache;
import org.nd4j.shade.guava.cache.CacheBuilder;
import org.nd4j.shade.guava.primitives.Booleans;
import org.nd4j.shade.guava.primitives.Doubles;
import org.nd4j.shade.guava.primitives.Longs;

/**
 * Remembers the shapes that stock gave for the outputs of recent custom ops. SameDiff asks before every op,
 * and the answer costs more than a small op does.
 */
final class OutputShapeCache {
  private static final int CAPACITY = 4096;
  /** Dyad does not run these ops, but most graphs have them, and their shapes depend on no element either. */
  private static final Set<String> OTHER_OPS = Set.of("matmul", "matmul_bp");

  private final Cache<List<Object>, List<LongShapeDescriptor>> recent =
      CacheBuilder.newBuilder().maximumSize(CAPACITY).build();

  List<LongShapeDescriptor> get(CustomOp op, OpContext context, Supplier<List<LongShapeDescriptor>> stock) {
    List<INDArray> inputs = Arguments.inputs(op, context);
    Row row = inputs.isEmpty() ? null : Table.find(op.opName(), inputs.size(), inputs.get(0));
    if (!isKnown(op.opName(), row, inputs)) return stock.get();
    var key = new ArrayList<Object>(List.of(op.opName(), Longs.asList(Arguments.integers(op, context)),
        Doubles.asList(Arguments.reals(op, context)), Booleans.asList(Arguments.booleans(op, context)),
        Arrays.asList(Arguments.types(op, context))));
    for (INDArray input : inputs) key.add(Longs.asList(input.shapeInfoJava().clone()));
    if (row != null && row.endsWithList) key.add(Longs.asList(Arguments.list(inputs.get(inputs.size() - 1))));
    List<LongShapeDescriptor> shapes = recent.getIfPresent(key);
    if (shapes == null) {
      shapes = stock.get();
      recent.put(key, shapes);
    }
    // A caller may change the list and its shapes.
    var copies = new ArrayList<LongShapeDescriptor>();
    for (LongShapeDescriptor shape : shapes) copies.add(shape.asDataType(shape.dataType()));
    return copies;
  }

  /**
   * Returns whether the shapes depend on no element, but for those of a row's list. Inputs of mixed types
   * could make the output's type depend on ND4J's default, which a program can change.
   */
  private static boolean isKnown(String op, Row row, List<INDArray> inputs) {
    if (inputs.isEmpty() || (row == null && !OTHER_OPS.contains(op))) return false;
    for (int i = 0; i < inputs.size(); i++) {
      INDArray input = inputs.get(i);
      if (!Storage.isPlain(input)) return false;
      DataType first = inputs.get(0).dataType();
      if (row == null ? !input.isR() || input.dataType() != first : !row.takes(first, i, input.dataType()))
        return false;
    }
    return row == null || !row.endsWithList || Arguments.list(inputs.get(inputs.size() - 1)) != null;
  }
}
