package dyad;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stands for an {@link Expression} in a serialised stream. The body of its {@link StoredForm} is the count of
 * terms as an int, then each term's {@link Definition} and the list of its operands, and last the list of
 * results. A list is a count as a byte, and the positions of earlier terms as ints.
 */
final class StoredExpression implements Serializable {
  private static final long serialVersionUID = 1;

  private transient Expression expression;

  StoredExpression(Expression expression) { this.expression = expression; }

  private void writeObject(ObjectOutputStream out) throws IOException {
    StoredForm.write(out, this::writeBody);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    StoredForm.read(in, this::readBody);
  }

  private Object readResolve() { return expression; }

  private void writeBody(DataOutput body) throws IOException {
    var positions = new HashMap<Term, Integer>();
    body.writeInt(expression.terms.size());
    for (Term term : expression.terms) {
      term.definition.write(body);
      writeList(body, term.operands, positions);
      positions.put(term, positions.size());
    }
    writeList(body, expression.results, positions);
  }

  private void readBody(DataInput body) throws IOException {
    var terms = new ArrayList<Term>();
    for (int count = body.readInt(); terms.size() < count;) {
      terms.add(new Term(Definition.read(body), readList(body, terms)));
    }
    expression = Expression.of(readList(body, terms));
  }

  private static void writeList(DataOutput body, List<Term> list, Map<Term, Integer> positions)
      throws IOException {
    body.writeByte(list.size());
    for (Term term : list) body.writeInt(positions.get(term));
  }

  private static Term[] readList(DataInput body, List<Term> earlier) throws IOException {
    var list = new Term[body.readUnsignedByte()];
    for (int i = 0; i < list.length; i++) {
      int position = body.readInt();
      Require.that(0 <= position && position < earlier.size(), "it has no term %d", position);
      list[i] = earlier.get(position);
    }
    return list;
  }
}
