package dyad.nd4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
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
  private static final Set<String> OTHER_OPS = Set.of("matmul", "softmax");

  private final Cache<List<Object>, List<LongShapeDescriptor>> recent =
      CacheBuilder.newBuilder().maximumSize(CAPACITY).build();

  List<LongShapeDescriptor> get(CustomOp op, OpContext context, Supplier<List<LongShapeDescriptor>> stock) {
    List<INDArray> inputs = Arguments.inputs(op, context);
    if (!dependOnNoElement(op.opName(), inputs)) return stock.get();
    var key = new ArrayList<Object>(List.of(op.opName(), Longs.asList(Arguments.integers(op, context)),
        Doubles.asList(Arguments.reals(op, context)), Booleans.asList(Arguments.booleans(op, context)),
        Arrays.asList(Arguments.types(op, context))));
    for (INDArray input : inputs) key.add(Longs.asList(input.shapeInfoJava().clone()));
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
   * Inputs of other types could make the output's type depend on ND4J's default, which a program can change.
   */
  private static boolean dependOnNoElement(String op, List<INDArray> inputs) {
    for (INDArray input : inputs) {
      if (!Storage.isPlain(input) || input.dataType() != inputs.get(0).dataType()) return false;
    }
    if (inputs.isEmpty()) return false;
    if (OTHER_OPS.contains(op)) return inputs.get(0).isR();
    Row row = Table.find(op, inputs.size(), inputs.get(0));
    return row != null && !row.endsWithList && row.types.contains(inputs.get(0).dataType());
  }
}
