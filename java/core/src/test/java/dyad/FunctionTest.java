package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The methods that are short formulas of the engine, and not ops. */
class FunctionTest {
  private static final double INF = Double.POSITIVE_INFINITY;
  private static final double NAN = Double.NaN;
  private static final double MAX = Double.MAX_VALUE;
  private static final double[] X = {-INF, -2.5, -0.0, 0.5, 1, 180, NAN};

  /** The results for X. A second operand is 1, and a third is 100. */
  private static final Map<String, double[]> RESULTS =
      Map.ofEntries(gives("sign", -1, -1, 0, 1, 1, 1, NAN), gives("signBit", 1, 1, 1, 0, 0, 0, 0),
          gives("copySign", INF, 2.5, 0, 0.5, 1, 180, NAN), gives("trunc", -INF, -2, -0.0, 0, 1, 180, NAN),
          gives("round", -INF, -3, -0.0, 1, 1, 180, NAN), gives("square", INF, 6.25, 0, 0.25, 1, 32_400, NAN),
          gives("reciprocal", -0.0, -0.4, -INF, 2, 1, 1.0 / 180, NAN),
          gives("toRadians", timesX(Math.PI / 180)), gives("toDegrees", timesX(180 / Math.PI)),
          gives("isNaN", 0, 0, 0, 0, 0, 0, 1), gives("isInfinite", 1, 0, 0, 0, 0, 0, 0),
          gives("isFinite", 0, 1, 1, 1, 1, 1, 0), gives("clipByValue", 1, 1, 1, 1, 1, 100, NAN),
          gives("fmax", 1, 1, 1, 1, 1, 180, 1), gives("fmin", -INF, -2.5, -0.0, 0.5, 1, 1, 1),
          gives("nanToNum", -MAX, -2.5, -0.0, 0.5, 1, 180, 0), gives("isClose", 0, 0, 0, 0, 1, 0, 0));

  private static Map.Entry<String, double[]> gives(String method, double... results) {
    return Map.entry(method, results);
  }

  private static double[] timesX(double factor) {
    return IntStream.range(0, X.length).mapToDouble(i -> X[i] * factor).toArray();
  }

  private static String functionOf(Method method) { return method.getName().replaceAll("i$", ""); }

  static boolean covers(Method method) { return RESULTS.containsKey(functionOf(method)); }

  private static List<Method> methodsOf(Class<?> type) {
    return Stream.of(type.getDeclaredMethods()).filter(FunctionTest::covers).collect(toList());
  }

  private static double operand(int parameter) { return parameter == 0 ? 1 : 100; }

  @Test
  void everyFormOnArraysGivesTheRightValues() throws ReflectiveOperationException {
    List<Method> methods = methodsOf(NDArrayOps.class);
    assertEquals(RESULTS.size(), methods.stream().map(FunctionTest::functionOf).distinct().count());
    for (Method method : methods) {
      String function = functionOf(method);
      int operands = function.equals("clipByValue") ? 2 : function.matches("copySign|fm..|isClose") ? 1 : 0;
      NDArray x = NDArray.of(X);
      NDArray z = NDArray.zeros(FLOAT64, X.length);
      var arguments = new ArrayList<Object>();
      for (Class<?> type : method.getParameterTypes()) {
        int i = arguments.size();
        arguments.add(i == operands    ? z
                : type == Number.class ? operand(i)
                                       : NDArray.of(new double[] {operand(i)}));
      }
      var result = (NDArray) method.invoke(x, arguments.toArray());
      assertArrayEquals(RESULTS.get(function), result.toDoubleArray(), method.toString());
      assertEquals(arguments.size() > operands, result == z, method.toString());
      assertEquals(!function.equals(method.getName()), result == x, method.toString());
    }
  }

  @Test
  void soDoesEveryFormOnTermsAfterSerialisation() throws Exception {
    List<Method> methods = methodsOf(TermOps.class);
    assertEquals(RESULTS.size(), methods.stream().map(FunctionTest::functionOf).distinct().count());
    for (Method method : methods) {
      var arguments = new ArrayList<Object>();
      var inputs = new ArrayList<Object>(List.of(X));
      for (Class<?> type : method.getParameterTypes()) {
        double value = operand(arguments.size());
        arguments.add(type == Number.class ? value : Term.input(inputs.size()));
        if (type != Number.class) inputs.add(new double[] {value});
      }
      Expression expression = Expression.of((Term) method.invoke(Term.input(0), arguments.toArray()));
      NDArray result = SerializationTest.copy(Expression.class, expression).apply(inputs.toArray());
      assertArrayEquals(RESULTS.get(method.getName()), result.toDoubleArray(), method.toString());
    }
  }

  @Test
  void isCloseTakesTolerances() throws Exception {
    NDArray x = floats(100, 104, 106, 109);
    assertEquals(BOOL, x.isClose(100).dataType());
    assertHolds(x.isClose(100, 0.05, 0), 1, 1, 0, 0);
    assertHolds(x.isClose(floats(100), 0.05, 2), 1, 1, 1, 0);
    Expression both =
        Expression.of(Term.input(0).isClose(100, 0.05, 0), Term.input(0).isClose(Term.input(1), 0.05, 2));
    List<NDArray> results = SerializationTest.copy(Expression.class, both).applyAll(x, 100);
    assertHolds(results.get(0), 1, 1, 0, 0);
    assertHolds(results.get(1), 1, 1, 1, 0);
  }

  @Test
  void badCallsAreRefusedAndWriteNothing() {
    NDArray a = counting(3);
    assertRefused("fraction", a::toRadiansi);
    assertRefused("operand 2 is null", () -> a.clipByValuei(0, (Number) null));
    assertRefused("an operand is null", () -> Term.input(0).fmax((Term) null));
    assertRefused("later", () -> Expression.of(Term.call("later", null, Term.input(0))));
    assertHolds(a, 0, 1, 2);
  }
}
