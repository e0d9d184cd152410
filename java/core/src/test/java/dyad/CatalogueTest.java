package dyad;

import static dyad.Support.*;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The constants and the table of named methods are written by hand, so they are checked against the engine.
 */
class CatalogueTest {
  /** Each is a method and the catalogue's name of its op. */
  private static final String[] NAMED = {"add Add", "sub Subtract", "mul Multiply", "div Divide",
      "rsub ReverseSubtract", "rdiv ReverseDivide", "pow Pow", "rpow ReversePow", "ldexp Ldexp", "fmod FMod",
      "atan2 Atan2", "hypot Hypot", "logAddExp LogAddExp", "max MaxPairwise", "min MinPairwise",
      "shiftLeft ShiftLeft", "shiftRight ShiftRight", "eq EqualTo", "neq NotEqualTo", "gt GreaterThan",
      "gte GreaterThanOrEqual", "lt LessThan", "lte LessThanOrEqual"};

  @Test
  void opHasEachRowWithItsIdAndNumber() {
    assertEquals(Catalogue.ROWS.stream()
                     .map(row -> row.name.toUpperCase(Locale.ROOT) + " " + row.id + " " + row.opNum)
                     .collect(toList()),
        Stream.of(Op.values())
            .sorted(Comparator.comparingInt(Op::id))
            .map(op -> op.name().replace("_", "") + " " + op.id() + " " + op.opNum())
            .collect(toList()));
  }

  @Test
  void eachOpsJavadocHasItsFamilyAndNumber() throws IOException {
    String source = Files.readString(Path.of("src/main/java/dyad/Op.java")).toLowerCase(Locale.ROOT);
    for (Op op : Op.values()) {
      int constant = source.indexOf("\n  " + op.name().toLowerCase(Locale.ROOT) + "(");
      String comment = source.substring(source.lastIndexOf("/**", constant), constant);
      assertContains(comment.replace(',', ':'), Catalogue.of(op).family + " op " + op.opNum() + ":");
    }
  }

  @Test
  void eachPairwiseTableFindsEachOpByItsNumber() {
    for (Op op : Op.values())
      assertSame(op, Table.valueOf(Catalogue.of(op).family.toUpperCase(Locale.ROOT)).op(op.opNum()));
  }

  @Test
  void eachNamedMethodRunsItsOp() throws ReflectiveOperationException {
    NDArray x = NDArray.of(new int[] {-7, 2, 3, 11});
    NDArray y = NDArray.of(new int[] {3, 3, 3, 3});
    for (String pair : NAMED) {
      String method = pair.split(" ")[0];
      Op op = Catalogue.named(pair.split(" ")[1]);
      // The catalogue's Atan2 takes its operands in the reverse of Java's order.
      NDArray expected = op == Op.ATAN2 ? op.apply(y, x) : op.apply(x, y);
      assertIdentical(
          expected, (NDArray) NDArray.class.getMethod(method, NDArray.class).invoke(x, y), method);
      var term = (Term) Term.class.getMethod(method, Term.class).invoke(Term.input(0), Term.input(1));
      assertSame(op, ((Definition.Step) term.definition).op, method);
      assertIdentical(expected, Expression.of(term).apply(x, y), method);
    }
  }

  @Test
  void eachNamedOpHasAllItsFormsAndThereAreNoOthers() {
    var onArrays = new TreeSet<String>();
    var onTerms = new TreeSet<String>();
    for (String pair : NAMED) {
      String method = pair.split(" ")[0];
      boolean isComparison = Catalogue.of(Catalogue.named(pair.split(" ")[1])).family.equals("bool");
      for (String other : new String[] {"NDArray", "Number"}) {
        onArrays.add(method + " " + other);
        onArrays.add(method + " " + other + " NDArray");
        if (!isComparison) onArrays.add(method + "i " + other);
        onTerms.add(method + " " + other.replace("NDArray", "Term"));
      }
    }
    for (Op op : Catalogue.opsOfArity(1)) {
      String method = methodOf(op);
      onArrays.addAll(List.of(method, method + " NDArray", method + "i"));
      onTerms.add(method);
    }
    assertEquals(onArrays, opMethodsOf(NDArrayOps.class));
    assertEquals(onTerms, opMethodsOf(TermOps.class));
  }

  static String methodOf(Op function) {
    return function == Op.NEGATIVE ? "neg" : Catalogue.of(function).name.toLowerCase(Locale.ROOT);
  }

  // FunctionTest and ReductionTest have the methods that are not ops.
  private static Set<String> opMethodsOf(Class<?> type) {
    return Stream.of(type.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .filter(method -> !FunctionTest.covers(method) && !ReductionTest.covers(method))
        .map(CatalogueTest::describe)
        .collect(toSet());
  }

  private static String describe(Method method) {
    return Stream.of(method.getParameterTypes())
        .map(type -> " " + type.getSimpleName())
        .reduce(method.getName(), String::concat);
  }
}
