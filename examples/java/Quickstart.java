// java -cp dyad.jar Quickstart.java
import dyad.NDArray;

public class Quickstart {
  public static void main(String[] args) {
    try (var x = NDArray.of(new float[] {2, 4, 9}); var y = NDArray.of(new float[] {3, -0.5f, 0.5f})) {
      System.out.println(x.powi(y)); // prints: [8, 0.5, 3]
      System.out.println(x.rdivi(12)); // prints: [1.5, 24, 4]
    }
  }
}
