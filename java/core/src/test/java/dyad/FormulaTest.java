package dyad;

import static dyad.DataType.*;
import static dyad.Support.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Ops of one and three operands, several outputs, numbers as inputs, and expressions over batches. */
class FormulaTest {
  private static final Term X = Term.input(0);
  private static final Term Y = Term.input(1);

  private static Map.Entry<Op, DoubleUnaryOperator> is(Op op, DoubleUnaryOperator formula) {
    return Map.entry(op, formula);
  }

  // This is the Maclaurin series, which is accurate for the small values below.
  private static double erf(double x) {
    double sum = 0;
    double power = x;
    for (int n = 0; n < 60; n++, power *= -x * x / n) sum += power / (2 * n + 1);
    return 2 / Math.sqrt(Math.PI) * sum;
  }

  @Test
  void anExpressionRunsOnAddresses() {
    var expression = Expression.of(X.mul(Y), X.add(Y));
    long[] forwards = NativeOps.shapeInfo(FLOAT32, 3);
    long[] backwards = NativeOps.shapeInfo(FLOAT32, new long[] {3}, new long[] {-1});
    try (var x = NDArray.of(new float[] {1, 2, 3}); var z = NDArray.of(new float[3])) {
      long[] addresses = {x.address(), z.address() + 8, x.address()};
      expression.applyUnchecked(addresses, new long[][] {forwards, backwards, forwards}, 10);
      assertArrayEquals(new float[] {30, 20, 10}, z.toFloatArray());
      assertArrayEquals(new float[] {11, 12, 13}, x.toFloatArray());

      for (long[][] wrong :
          new long[][][] {{forwards}, {forwards, null, forwards}, {forwards, {1, 3}, forwards}})
        assertThrows(IllegalArgumentException.class, () -> expression.applyUnchecked(addresses, wrong, 10));
      assertThrows(IllegalArgumentException.class,
          () -> expression.applyUnchecked(addresses, new long[][] {forwards, forwards, forwards}));
      assertThrows(
          IllegalArgumentException.class, () -> expression.applyUnchecked(new long[0], new long[0][]));
      assertArrayEquals(new float[] {11, 12, 13}, x.toFloatArray());
    }
  }

  @Test
  void functionsAgreeWithJavaInEveryForm() throws ReflectiveOperationException {
    Map<Op, DoubleUnaryOperator> formulas = Map.ofEntries(is(Op.NEGATIVE, x -> - x), is(Op.ABS, Math::abs),
        is(Op.FLOOR, Math::floor), is(Op.CEIL, Math::ceil), is(Op.RINT, Math::rint), is(Op.SQRT, Math::sqrt),
        is(Op.EXP, Math::exp), is(Op.EXPM1, Math::expm1), is(Op.LOG, Math::log), is(Op.LOG1P, Math::log1p),
        is(Op.TANH, Math::tanh), is(Op.SIGMOID, x -> 1 / (1 + Math.exp(-x))), is(Op.ERF, FormulaTest::erf),
        is(Op.ERFC, x -> 1 - erf(x)), is(Op.SIN, Math::sin), is(Op.COS, Math::cos), is(Op.TAN, Math::tan),
        is(Op.ASIN, Math::asin), is(Op.ACOS, Math::acos), is(Op.ATAN, Math::atan), is(Op.SINH, Math::sinh),
        is(Op.COSH, Math::cosh), is(Op.ASINH, x -> Math.log(x + Math.hypot(x, 1))),
        is(Op.ACOSH, x -> Math.log(x + Math.sqrt(x * x - 1))),
        is(Op.ATANH, x -> Math.log((1 + x) / (1 - x)) / 2), is(Op.EXP2, x -> Math.pow(2, x)),
        is(Op.LOG2, x -> Math.log(x) / Math.log(2)), is(Op.LOG10, Math::log10), is(Op.CBRT, Math::cbrt));
    double[] values = {-0.75, 0.25, 1.5, 2.5};
    NDArray x = NDArray.of(values);
    for (Op op : Catalogue.opsOfArity(1)) {
      String name = CatalogueTest.methodOf(op);
      var made = (NDArray) NDArray.class.getMethod(name).invoke(x);
      assertArrayEquals(
          Arrays.stream(values).map(formulas.get(op)).toArray(), made.toDoubleArray(), 1e-12, name);
      NDArray z = NDArray.zeros(FLOAT64, 4);
      assertSame(z, NDArray.class.getMethod(name, NDArray.class).invoke(x, z));
      assertIdentical(made, z, name);
      assertSame(z, NDArray.class.getMethod(name + "i").invoke(z.assign(x)));
      assertIdentical(made, z, name);
      assertIdentical(made, Expression.of((Term) Term.class.getMethod(name).invoke(X)).apply(x), name);
      assertHolds(x, values);
    }
  }

  @Test
  void whereChoosesWithoutArithmetic() {
    NDArray x = floats(Float.NEGATIVE_INFINITY, 2);
    NDArray mask = x.gt(0);
    assertHolds(NDArray.where(mask, x, 0), 0, 2);
    assertHolds(NDArray.where(mask, 1, x), Double.NEGATIVE_INFINITY, 1);
    assertHolds(NDArray.where(mask, 1, -1), -1, 1);
    assertHolds(NDArray.where(mask, x, floats(7, 8).reshape(2, 1)), 7, 2, 8, 2);
    assertHolds(Expression.of(Term.where(X.gt(0), X, 0)).apply(x), 0, 2);
    assertHolds(Expression.of(Term.where(X.gt(0), 1, X.neg())).apply(x), Double.POSITIVE_INFINITY, 1);
    assertHolds(Expression.of(Term.where(X.gt(0), 1, -1)).apply(x), -1, 1);
    assertSame(x, Op.WHERE.applyInto(x, mask, x, 5));
    assertHolds(x, 5, 2);
  }

  @Test
  void everyOutputSeesTheOldInputs() throws Exception {
    Expression both = SerializationTest.copy(Expression.class, Expression.of(X.add(Y), X.sub(Y), X.gt(Y)));
    NDArray x = floats(5, 1);
    NDArray y = floats(3, 2);
    List<NDArray> made = both.applyAll(x, y);
    assertEquals(List.of(FLOAT32, FLOAT32, BOOL), made.stream().map(NDArray::dataType).collect(toList()));
    assertHolds(made.get(1), 2, -1);
    both.applyInto(List.of(x, y, made.get(2).assign(0)), x, y);
    assertHolds(x, 8, 3);
    assertHolds(y, 2, -1);
    assertHolds(made.get(2), 1, 0);
  }

  @Test
  void aNumberMayChangeAtEachCallAndDoesNotWiden() {
    Expression scale = Expression.of(X.mul(Y));
    NDArray x = floats(1, 3);
    for (Number factor : List.of(2, 0.1, 0.7f, 5L))
      assertIdentical(x.mul(factor), scale.apply(x, factor), "by " + factor);
    assertHolds(scale.applyInto(x, 4, x), 4, 12);
  }

  /** Steps arrays of several sizes as a batch, and compares each bit with a loop of Java's own floats. */
  static void checkAdamW(UnaryOperator<NDArray> place) {
    Term g = Term.input(3);
    Term newM = Term.input(1).mul(0.9).add(g.mul(0.1));
    Term newV = Term.input(2).mul(0.999).add(g.mul(g).mul(0.001));
    Expression step =
        Expression.of(X.mul(0.99).sub(newM.mul(Term.input(4)).div(newV.sqrt().add(1e-8))), newM, newV);

    var random = new Random(10);
    List<NDArray> gs = LongStream.of(1, 0, 70, 5000)
                           .mapToObj(n -> place.apply(random(random, FLOAT32, n)))
                           .collect(toList());
    List<NDArray> ps = gs.stream().map(NDArray::sin).collect(toList());
    List<NDArray> ms = gs.stream().map(NDArray::cos).collect(toList());
    List<NDArray> vs = gs.stream().map(NDArray::abs).collect(toList());
    for (double rate : new double[] {0.1, 0.03}) {
      List<float[]> p = contents(ps);
      List<float[]> m = contents(ms);
      List<float[]> v = contents(vs);
      step.applyBatch(List.of(ps, ms, vs), ps, ms, vs, gs, rate);
      for (int k = 0; k < gs.size(); k++) {
        float[] gradient = gs.get(k).toFloatArray();
        for (int i = 0; i < gradient.length; i++) {
          m.get(k)[i] = m.get(k)[i] * 0.9f + gradient[i] * 0.1f;
          v.get(k)[i] = v.get(k)[i] * 0.999f + gradient[i] * gradient[i] * 0.001f;
          p.get(k)[i] =
              p.get(k)[i] * 0.99f - m.get(k)[i] * (float) rate / ((float) Math.sqrt(v.get(k)[i]) + 1e-8f);
        }
        assertArrayEquals(p.get(k), ps.get(k).toFloatArray());
        assertArrayEquals(m.get(k), ms.get(k).toFloatArray());
        assertArrayEquals(v.get(k), vs.get(k).toFloatArray());
      }
    }
  }

  private static List<float[]> contents(List<NDArray> arrays) {
    return arrays.stream().map(NDArray::toFloatArray).collect(toList());
  }

  @Test
  void aBatchOfAdamWStepsHasTheBitsOfAJavaLoop() {
    checkAdamW(a -> a);
  }

  @Test
  void errorsNameTheirCauseAndWriteNothing() {
    Expression both = Expression.of(X.add(Y), X.sub(Y));
    NDArray a = counting(3);
    NDArray b = counting(3);
    assertRefused("has 2 results; call applyAll", () -> both.apply(a, b));
    assertRefused("has 2 outputs, but got 1", () -> both.applyInto(a, a, b));
    assertRefused("has 2 outputs, but got 0", () -> both.applyInto(List.of(), a, b));
    assertRefused("overlap", () -> both.applyInto(List.of(a, a), a, b));
    assertRefused("output 1 is null", () -> both.applyInto(Arrays.asList(a, null), a, b));
    assertRefused("input 1 is a String, not an NDArray, a Number or an array", () -> both.applyAll(a, "2"));
    assertRefused("needs an output", Expression::of);
    assertRefused("up to 64 outputs", () -> Expression.of(Collections.nCopies(65, X).toArray(Term[] ::new)));
    assertRefused("Exp: takes 1 operand, but got 2", () -> Op.EXP.apply(a, b));
    assertRefused("Exp: takes 1 operand, but got 2", () -> Op.EXP.apply(a, b, a));
    assertRefused("Exp: takes 1 operand, but got 2", () -> Op.EXP.apply(a, 2, a));
    assertRefused("Exp: takes 1 operand, but got 2", () -> Op.EXP.applyBatch(List.of(a), 1, List.of(a)));
    assertRefused("Add: takes 2 operands, but got 1", () -> Expression.of(Op.ADD.apply(X)));
    assertRefused("Where: takes 3 operands, but got 0", () -> Op.WHERE.applyInto(a));

    List<NDArray> as = List.of(a, counting(3));
    List<NDArray> bs = List.of(b, counting(3));
    assertRefused("item 1", () -> both.applyBatch(List.of(as, bs), as, List.of(b, counting(2))));
    assertRefused(
        "input 0 has 1 arrays, but output 0 has 2", () -> both.applyBatch(List.of(as, bs), List.of(a), 1));
    assertRefused("there are no outputs", () -> both.applyBatch(List.of(), as, 1));
    both.applyBatch(List.of(List.of(), List.of()), a, 1);
    assertHolds(a, 0, 1, 2);
    assertHolds(b, 0, 1, 2);
  }
}
