import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes NDArrayOps.java and TermOps.java. Its arguments are methods.txt and the folder to write to. */
final class WriteMethods {
  private final StringBuilder onArrays = new StringBuilder();
  private final StringBuilder onTerms = new StringBuilder();

  public static void main(String[] args) throws IOException {
    var writer = new WriteMethods();
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      if (line.isEmpty() || line.startsWith("#")) continue;
      String[] columns = line.split(" *\\| ");
      if (columns[1].startsWith("Reduction.")) {
        writer.addReduction(columns[0], columns[1], List.of(columns[2].split(", ")), columns[3]);
      } else {
        writer.addRow(columns);
      }
    }
    Path folder = Files.createDirectories(Path.of(args[1]));
    writeClass(folder, "NDArray", writer.onArrays);
    writeClass(folder, "Term", writer.onTerms);
  }

  private void addRow(String[] columns) {
    String[] names = columns[0].split(" ");
    boolean isOp = !columns[1].startsWith("\"");
    String op = isOp ? "Op." + columns[1] : columns[1];
    String operands = columns[2];
    String result = columns[3];
    List<String> parameters =
        Stream.of(operands.split(", ")).filter(name -> !name.equals("this")).collect(toList());

    String id = isOp ? op + ".id()" : "Calls.idOf(" + op + ")";
    String make = "Calls.evaluate(" + id + ", null, " + operands + ")";
    String write = "Calls.evaluateInto(" + id + ", %s, " + operands + ")";
    String record =
        isOp ? "Term.step(" + op + ", " + operands + ")" : "Term.call(" + op + ", null, " + operands + ")";
    if (isOp && parameters.size() == 1) { // An op of two operands has a quicker way.
      make = "Calls.apply(" + op + ", " + operands + ", null)";
      write = "Calls.applyInto(" + op + ", " + operands.replace("this", "(NDArray) this") + ", %s, null)";
      record = "Term.step(" + op + ", " + operands + ", null)";
    }

    for (String declared : declarations(parameters, "NDArray")) {
      add(onArrays, "Returns " + result, "NDArray " + names[0], declared, make);
      add(onArrays, "Writes " + result + " to {@code result}, and returns it", "NDArray " + names[0],
          join(declared, "NDArray result"), String.format(write, "result"));
      if (names.length == 1) continue;
      add(onArrays, "Writes " + result + " to this array, and returns it", "NDArray " + names[1], declared,
          String.format(write, "(NDArray) this"));
    }
    for (String declared : declarations(parameters, "Term"))
      add(onTerms, "Returns " + result, "Term " + names[0], declared, record);
  }

  /** As in ND4J, a form may leave out the last flags, and then corrects the bias and drops the axes. */
  private void addReduction(String name, String reduction, List<String> flags, String result) {
    boolean isAlsoAnOp = onTerms.indexOf("Term " + name + "(") >= 0;
    for (int count = 0; count <= flags.size(); count++) {
      List<String> given = flags.subList(0, count);
      boolean takesAll = count == 0 && isAlsoAnOp;
      String declared = given.stream().map(flag -> "boolean " + flag + ", ").collect(joining())
          + (takesAll ? "" : "int... dimensions");
      String bias = given.contains("biasCorrected") ? "biasCorrected" : "" + flags.contains("biasCorrected");
      String step = String.format("new Definition.Reduce(%s, %s, %s%s)", reduction, bias,
          given.contains("keepDims") ? "keepDims" : "false", takesAll ? "" : ", dimensions");
      String what = result + (takesAll ? " over all axes" : " over these axes, or over all if none is given");
      if (bias.equals("true")) what += ", with the bias corrected";
      add(onArrays, "Returns " + what, "NDArray " + name, declared, step + ".apply((NDArray) this)");
      add(onTerms, "Returns " + what, "Term " + name, declared, "new Term(" + step + ", (Term) this)");
      if (count < flags.size()) continue;
      add(onArrays, "Writes " + what + ", to {@code result}, and returns it", "NDArray " + name,
          "NDArray result, " + declared, step + ".applyInto((NDArray) this, result)");
    }
  }

  /** Returns every list of the parameters in which each has this type or is a Number. */
  private static List<String> declarations(List<String> parameters, String type) {
    List<String> lists = List.of("");
    for (String name : parameters) {
      var longer = new ArrayList<String>();
      for (String list : lists)
        longer.addAll(List.of(join(list, type + " " + name), join(list, "Number " + name)));
      lists = longer;
    }
    return lists;
  }

  private static String join(String... lists) {
    return Stream.of(lists).filter(list -> !list.isEmpty()).collect(joining(", "));
  }

  private static void add(
      StringBuilder methods, String javadoc, String head, String parameters, String value) {
    methods.append("\n  /** " + javadoc + ". */\n  public " + head + "(" + parameters + ") {\n    return "
        + value + ";\n  }\n");
  }

  private static void writeClass(Path folder, String type, CharSequence methods) throws IOException {
    Files.writeString(folder.resolve(type + "Ops.java"),
        "package dyad;\n\n/** The named methods of {@link " + type
            + "}, generated from methods.txt. */\nabstract class " + type + "Ops {" + methods + "}\n");
  }
}
