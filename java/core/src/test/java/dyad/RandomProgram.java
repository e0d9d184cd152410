package dyad;

import static dyad.Support.*;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** An expression over mixed types and layouts, with its result from one call for each step. */
final class RandomProgram {
  final Expression expression;
  final Object[] inputs;
  final NDArray expected;

  private RandomProgram(Expression expression, NDArray[] inputs, NDArray expected) {
    this.expression = expression;
    this.inputs = inputs;
    this.expected = expected;
  }

  static RandomProgram of(long seed) {
    var random = new Random(seed);
    NDArray[] inputs =
        IntStream.range(0, 1 + random.nextInt(8)).mapToObj(i -> input(random)).toArray(NDArray[] ::new);
    var values = new ArrayList<>(List.of(inputs));
    var terms = new ArrayList<>(IntStream.range(0, inputs.length).mapToObj(Term::input).collect(toList()));
    // Each step takes the one before, and the first ones take the inputs in turn, so that all are needed.
    for (int step = 0, steps = inputs.length + random.nextInt(20); step < steps;) {
      Op op = pick(random, Catalogue.opsOfArity(2));
      int x = values.size() - 1;
      int y = step < inputs.length ? step : random.nextInt(values.size() + 3) - 3;
      Number number = pick(random, 2, 0.3, 3L);
      Number[] extras = extrasFor(op);
      try {
        values.add(y >= 0 ? op.apply(values.get(x), values.get(y), extras)
                          : op.apply(number, values.get(x), extras));
      } catch (IllegalArgumentException unsuitableTypes) {
        continue;
      }
      terms.add(
          y >= 0 ? op.apply(terms.get(x), terms.get(y), extras) : op.apply(number, terms.get(x), extras));
      step++;
      int last = values.size() - 1;
      if (random.nextInt(5) == 0) {
        Op function = pick(random, Catalogue.opsOfArity(1));
        if (function == Op.NEGATIVE && values.get(last).dataType() == DataType.BOOL) continue;
        values.add(function.apply(values.get(last)));
        terms.add(function.apply(terms.get(last)));
      } else if (random.nextInt(8) == 0) {
        values.add(NDArray.where(values.get(0), values.get(last), values.get(x)));
        terms.add(Term.where(terms.get(0), terms.get(last), terms.get(x)));
      }
    }
    return new RandomProgram(
        Expression.of(terms.get(terms.size() - 1)), inputs, values.get(values.size() - 1));
  }

  private static NDArray input(Random random) {
    DataType type = pick(random, DataType.values());
    long[] shape = pick(random, new long[] {37}, new long[] {5, 1}, new long[] {5, 37});
    NDArray input = random(random, type, shape);
    return random.nextBoolean() ? input : input.transpose().dup().transpose();
  }
}
