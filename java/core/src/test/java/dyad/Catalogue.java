package dyad;

import static java.util.stream.Collectors.toList;

import java.util.List;

/** A row of the engine's catalogue, as {@code dyad::all_ops()} gives it. */
final class Catalogue {
  static final List<Catalogue> ROWS = Jni.catalogue().lines().map(Catalogue::new).collect(toList());

  final int id;
  final String name;
  final String family;
  final int opNum;
  final int extraCount;

  private Catalogue(String line) {
    String[] words = line.split(" ");
    id = Integer.parseInt(words[0]);
    name = words[1];
    family = words[2];
    opNum = Integer.parseInt(words[3]);
    extraCount = Integer.parseInt(words[4]);
  }

  static Catalogue of(Op op) { return ROWS.get(op.id()); }
}
