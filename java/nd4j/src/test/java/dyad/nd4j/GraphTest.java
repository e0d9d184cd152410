package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Compares each op of {@code Graphs} with stock in a SameDiff graph: as built, copied, saved and loaded, and
 * differentiated. SameDiff rebuilds an op from its number in the last three, at times as another class.
 */
class GraphTest {
  @TempDir File folder;

  @Test
  void everyOpOfTheTableIsInAGraph() {
    Set<String> missing = new TreeSet<>();
    for (Object key : Table.keys()) missing.add(Subject.nameOf(key));
    for (Graphs.Case graph : Graphs.ALL) missing.removeAll(graph.ops());
    assertEquals(new TreeSet<>(Graphs.EAGER_ONLY), missing);
  }

  @TestFactory
  Stream<DynamicTest> everyGraphAgreesWithStock() {
    return Graphs.ALL.stream().map(graph -> dynamicTest(graph.name, () -> {
      check(graph, "as built", built -> built);
      check(graph, "copied", SameDiff::dup);
      check(graph, "loaded", this::savedAndLoaded);
    }));
  }

  /** The array cache of a graph labels a C-strided array as 'f' from the second call on. */
  @Test
  void anInputInFortranOrderGivesOneLossAtEveryCall() {
    SameDiff graph = SameDiff.create();
    SDVariable x = graph.placeHolder("x", DOUBLE, 2, 2);
    graph.loss().absoluteDifference("loss", x, x.mul(x), null);
    INDArray input = Nd4j.createFromArray(new double[][] {{2, 3}, {5, 7}}).dup('f');
    for (int call = 0; call < 3; call++)
      assertEquals(17.5, graph.outputSingle(Map.of("x", input), "loss").getDouble(0));
  }

  private void check(Graphs.Case graph, String form, UnaryOperator<SameDiff> transform) {
    Supplier<List<Object>> run = () -> outcomesOf(graph, transform);
    List<Object> expected = Twice.onStock(run);
    var before = new ArrayList<Long>();
    for (String op : graph.ops()) before.add(Twice.taken(op));
    List<Object> actual = run.get();
    for (int i = 0; i < expected.size(); i++)
      Twice.assertAlike(form + ", outcome " + i, graph.tolerance, expected.get(i), actual.get(i));
    if (!form.equals("as built")) return;
    assertFalse(expected.get(0) instanceof String, () -> "stock throws " + expected.get(0));
    for (int i = 0; i < before.size(); i++) {
      String op = graph.ops().get(i);
      assertFalse(Twice.taken(op) == before.get(i), "Dyad left " + op);
    }
  }

  /** Returns the result and the gradients, or what was thrown, for calls with inputs in either order. */
  private static List<Object> outcomesOf(Graphs.Case recipe, UnaryOperator<SameDiff> transform) {
    SameDiff built = SameDiff.create();
    SDVariable x = built.placeHolder("x", recipe.type, recipe.shape);
    SDVariable y = built.placeHolder("y", recipe.type, recipe.shape);
    SDVariable z = recipe.build.of(built, x, y).rename("z");
    boolean hasGradient = recipe.type.isFPType() && z.dataType().isFPType();
    // Both inputs have a part in the loss, and a graph with no variable would have no gradients.
    if (hasGradient)
      z.mul(z).sum().add(x.mul(y).sum()).mul(built.var(Nd4j.scalar(recipe.type, 1))).markAsLoss();
    SameDiff graph;
    try {
      graph = transform.apply(built);
    } catch (RuntimeException e) {
      return List.of(Twice.describe(e));
    }
    var outcomes = new ArrayList<Object>();
    for (char order : "cffc".toCharArray()) {
      var inputs = Map.of("x", input(recipe, 0, order), "y", input(recipe, 1, order));
      outcomes.add(outcome(() -> graph.outputSingle(inputs, "z")));
      if (!hasGradient) continue;
      for (String name : List.of("x", "y")) outcomes.add(outcome(() -> gradient(graph, inputs, name)));
    }
    return outcomes;
  }

  private static INDArray gradient(SameDiff graph, Map<String, INDArray> inputs, String name) {
    if (!graph.hasGradientFunction()) graph.createGradFunction("x", "y");
    return graph.calculateGradients(inputs, name).get(name);
  }

  private static Object outcome(Supplier<INDArray> call) {
    try {
      INDArray result = call.get();
      return result == null ? "nothing" : Twice.onStock(() -> result.dup(result.ordering()));
    } catch (RuntimeException e) {
      return Twice.describe(e);
    }
  }

  /**
   * The two inputs have both signs, and some equal elements. No element is 0, which stock cannot divide by.
   */
  private static INDArray input(Graphs.Case recipe, int which, char order) {
    double[][] values = {{1, -2, 3, 2, -5, 7, 4}, {3, -2, 1, 6, 2}};
    double[] own = values[which];
    double scale = recipe.type.isFPType() ? 0.3 : 1;
    INDArray array = Elements.array(recipe.type, i -> {
      double value = scale * own[i % own.length];
      return Elements.bitsOf(recipe.type, recipe.type == DataType.BOOL ? value > 1 ? 1 : 0 : value);
    }, recipe.shape);
    return Twice.onStock(() -> array.dup(order));
  }

  private SameDiff savedAndLoaded(SameDiff graph) {
    var file = new File(folder, "graph.fb");
    graph.save(file, false);
    return SameDiff.load(file, false);
  }
}
