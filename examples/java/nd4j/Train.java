import java.util.Locale;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Teaches an LSTM to continue sine waves. It knows nothing of Dyad: {@code ./dev demo-nd4j} runs it without
 * Dyad's jars on the class path, and then with them. Its argument is the number of steps.
 */
public class Train {
  static final int WAVES = 64;
  static final int SAMPLES = 24;

  public static void main(String[] args) {
    int steps = args.length > 0 ? Integer.parseInt(args[0]) : 300;
    var hidden = new LSTM.Builder().nIn(1).nOut(64).activation(Activation.TANH).build();
    var output =
        new RnnOutputLayer.Builder(LossFunction.MSE).nIn(64).nOut(1).activation(Activation.IDENTITY).build();
    var network = new MultiLayerNetwork(
        new NeuralNetConfiguration.Builder().seed(1).updater(new Adam(0.002)).list(hidden, output).build());
    network.init();
    INDArray present = waves(0);
    INDArray next = waves(1);

    network.fit(present, next);
    double firstLoss = network.score();
    long start = System.nanoTime();
    for (int step = 0; step < steps; step++) network.fit(present, next);
    System.out.printf(Locale.ROOT, "%-22s %d steps in %5.2f s, loss from %.5f to %.5f%n",
        Nd4j.getExecutioner().getClass().getSimpleName(), steps, (System.nanoTime() - start) / 1e9, firstLoss,
        network.score());
  }

  static INDArray waves(int delay) {
    var samples = new float[WAVES][1][SAMPLES];
    for (int wave = 0; wave < WAVES; wave++) {
      for (int t = 0; t < SAMPLES; t++)
        samples[wave][0][t] = (float) Math.sin(wave + (0.2 + 0.01 * wave) * (t + delay));
    }
    return Nd4j.create(samples);
  }
}
