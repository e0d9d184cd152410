package client;

import dyad.DataType;
import dyad.DyadException;
import dyad.NDArray;
import dyad.NativeOps;
import dyad.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A program outside Dyad's package. It takes each way by which native code finds a class. */
public final class Probe {
  private Probe() {}

  /** Prints the results and the files of Dyad's native code, or else why it did not load. */
  public static void main(String[] args) throws IOException {
    try {
      System.out.println(results());
    } catch (UnsatisfiedLinkError e) {
      System.out.println(e.getMessage());
    }
    Files.readAllLines(Path.of("/proc/self/maps"))
        .stream()
        .filter(line -> line.contains("/libdyad"))
        .map(line -> line.substring(line.indexOf('/')))
        .distinct()
        .forEach(System.out::println);
  }

  public static String results() {
    var scattered = new int[4000];
    Arrays.fill(scattered, 4);
    long[] info = NativeOps.shapeInfo(DataType.INT32, new long[] {2000}, new long[] {2});
    NativeOps.execPairwiseTransform(
        Op.ADD.opNum(), scattered, 0, info, scattered, 0, info, scattered, 0, info, null);
    try {
      return "it made " + NDArray.zeros(DataType.INT8, 1L << 60).length();
    } catch (DyadException noMemory) {
      return NDArray.of(new int[] {1, 2}).mul(21) + " " + scattered[0] + " " + scattered[1];
    }
  }
}
