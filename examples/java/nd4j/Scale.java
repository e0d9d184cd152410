import java.util.Arrays;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Scales each column of a table to the range from 0 to 1. It names no class of Dyad's. */
public class Scale {
  public static void main(String[] args) {
    INDArray table = Nd4j.createFromArray(new float[][] {{1, 10}, {2, 40}, {5, 50}});
    INDArray least = table.min(0);
    INDArray scaled = table.subRowVector(least).diviRowVector(table.max(0).sub(least));
    System.out.println(Arrays.deepToString(scaled.toFloatMatrix()));
    System.out.println(Nd4j.getExecutioner().getClass().getSimpleName());
  }
}
