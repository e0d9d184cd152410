// java -cp dyad.jar Quickstart.java
import dyad.Expression;
import dyad.NDArray;
import dyad.Term;
import java.util.Arrays;

public class Quickstart {
  public static void main(String[] args) {
    // An NDArray keeps its elements off the Java heap, so close it.
    // A method that ends in i works in place: x becomes x to the power y, and then 12 / x.
    try (var x = NDArray.of(new float[] {2, 4, 9}); var y = NDArray.of(new float[] {3, -0.5f, 0.5f})) {
      System.out.println(x.powi(y)); // prints: [8, 0.5, 3]
      System.out.println(x.rdivi(12)); // prints: [1.5, 24, 4]
    }

    // An Expression is a whole formula. It runs on NDArrays, and on Java's own arrays.
    Term a = Term.input(0);
    Term b = Term.input(1);
    Expression hypotenuse = Expression.of(a.mul(a).add(b.mul(b)).sqrt());
    var lengths = new double[2];
    hypotenuse.applyInto(lengths, new double[] {3, 5}, new double[] {4, 12});
    System.out.println(Arrays.toString(lengths)); // prints: [5.0, 13.0]
  }
}
