package dyad.nd4j;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * The ops that Dyad takes. A legacy op is known by its exact class, since op numbers are not unique. A custom
 * op is known by its name, as in stock. A row has only the types in which the tests find stock's results.
 */
final class Table {
  private static final Table OPS = new Table();

  // An op may have several rows, for different types or counts of inputs.
  private final Map<Object, List<Row>> rows = new HashMap<>();

  private Table() {
    Arithmetic.addTo(this);
    Functions.addTo(this);
    Logic.addTo(this);
    Copies.addTo(this);
    Windows.addTo(this);
    Pooling.addTo(this);
    Reductions.addTo(this);
    Normalizations.addTo(this);
    Gradients.addTo(this);
    Activations.addTo(this);
    Updaters.addTo(this);
  }

  /**
   * Takes a custom op's name or a legacy op's class. This prefers a row that has x's type, and returns null
   * if no row has that many inputs.
   */
  static Row find(Object key, int inputs, INDArray x) {
    Row found = null;
    for (Row row : rowsOf(key)) {
      if (row.inputs != inputs) continue;
      found = row;
      if (x != null && row.types.contains(x.dataType())) break;
    }
    return found;
  }

  static Set<Object> keys() { return OPS.rows.keySet(); }

  static List<Row> rowsOf(Object key) { return OPS.rows.getOrDefault(key, List.of()); }

  void add(Set<DataType> types, Row row, Object... keys) {
    row.types = types;
    for (Object key : keys) rows.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
  }
}
