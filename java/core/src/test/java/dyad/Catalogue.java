package dyad;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.Stream;

/** A row of the engine's catalogue, as {@code dyad::all_ops()} gives it. */
final class Catalogue {
  static final List<Catalogue> ROWS = Jni.catalogue().lines().map(Catalogue::new).collect(toList());

  final int id;
  final String name;
  final String family;
  final int opNum;
  final int extraCount;
  final int arity;

  private Catalogue(String line) {
    String[] words = line.split(" ");
    id = Integer.parseInt(words[0]);
    name = words[1];
    family = words[2];
    opNum = Integer.parseInt(words[3]);
    extraCount = Integer.parseInt(words[4]);
    arity = Integer.parseInt(words[5]);
  }

  static Op[] opsOfArity(int arity) {
    return Stream.of(Op.values()).filter(op -> of(op).arity == arity).toArray(Op[] ::new);
  }

  static Op named(String name) {
    return Op.withId(ROWS.stream().filter(row -> row.name.equals(name)).findAny().orElseThrow().id);
  }

  /** Arrays refuse a float for the int family, and for the bitwise ops of the transform family. */
  static boolean takesOnlyIntegers(Op op) {
    return of(op).family.equals("int") || List.of(Op.LOGICAL_AND, Op.LOGICAL_OR, Op.LOGICAL_XOR).contains(op);
  }

  static Catalogue of(Op op) { return ROWS.get(op.id()); }
}
