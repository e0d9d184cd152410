// java -cp dyad.jar OnGpu.java
import dyad.Dyad;
import dyad.GpuStream;
import dyad.NDArray;

public class OnGpu {
  public static void main(String[] args) {
    if (Dyad.gpus().isEmpty()) {
      System.err.println("This example needs a GPU.");
      System.exit(77);
    }
    try (var stream = GpuStream.on(0); var host = NDArray.of(new float[] {1, 2, 3});
        var x = host.to(stream)) {
      x.powi(2).ldexpi(-1);
      System.out.println(x); // prints: [0.5, 2, 4.5]
    }
  }
}
