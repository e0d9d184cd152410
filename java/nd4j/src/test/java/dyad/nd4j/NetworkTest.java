package dyad.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.deeplearning4j.gradientcheck.GradientCheckUtil;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.*;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Runs small DL4J networks, in which the rows get the layouts and arguments that real programs give them. */
class NetworkTest {
  private static final InputType ROWS = InputType.feedForward(3);

  @BeforeEach
  void useDoubles() {
    Nd4j.setDefaultDataTypes(DOUBLE, DOUBLE);
  }

  @AfterEach
  void useFloats() {
    Nd4j.setDefaultDataTypes(FLOAT, FLOAT);
  }

  @Test
  void everyActivationTrainsAsOnStock() {
    for (Activation activation : Activation.values())
      assertTrainsAlike(
          activation.name(), () -> network(DOUBLE, new Sgd(0.1), ROWS, dense(activation), output()), 1e-12);
  }

  /** DL4J itself throws when it sets up AdaBelief. */
  @Test
  void everyUpdaterTrainsAsOnStock() {
    Map<String, IUpdater> updaters = Map.of("sgd_updater", new Sgd(), "ada_grad_updater", new AdaGrad(),
        "rms_prop_updater", new RmsProp(), "ada_delta_updater", new AdaDelta(), "adam_updater", new Adam(),
        "ams_grad_updater", new AMSGrad(), "ada_max_updater", new AdaMax(), "nadam_updater", new Nadam(),
        "nesterovs_updater", new Nesterovs());
    updaters.forEach((op, updater) -> {
      long before = Twice.taken(op);
      assertTrainsAlike(op, () -> network(FLOAT, updater, ROWS, dense(Activation.RELU), output()), 1e-5);
      assertTrue(Twice.taken(op) > before, op);
    });
  }

  @Test
  void denseLayersWithBatchNormPassTheGradientCheck() {
    var network = network(DOUBLE, new NoOp(), ROWS, dense(Activation.GELU),
        new BatchNormalization.Builder().useLogStd(false).build(), output());
    assertPassesGradientCheck(network, random(DOUBLE, 4, 3), random(DOUBLE, 4, 2), "GELUDerivative");
  }

  @Test
  void convolutionsPassTheGradientCheck() {
    var padded = new ConvolutionLayer.Builder(3, 2).stride(1, 2).convolutionMode(ConvolutionMode.Same);
    var dilated = new ConvolutionLayer.Builder(2, 2).dilation(2, 1);
    var network = network(DOUBLE, new NoOp(), InputType.convolutional(4, 5, 2),
        dilated.nOut(2).activation(Activation.SWISH).build(),
        padded.nOut(2).activation(Activation.SOFTPLUS).build(), output());
    assertPassesGradientCheck(network, random(DOUBLE, 2, 2, 4, 5), random(DOUBLE, 2, 2), "im2col", "col2im");
  }

  @Test
  void poolingAndSoftmaxPassTheGradientCheck() {
    var network = network(DOUBLE, new NoOp(), InputType.convolutional(6, 6, 1),
        new ConvolutionLayer.Builder(2, 2).nOut(2).activation(Activation.TANH).build(),
        new BatchNormalization.Builder().useLogStd(false).build(),
        new SubsamplingLayer.Builder(PoolingType.MAX).kernelSize(2, 2).stride(1, 1).build(),
        new SubsamplingLayer.Builder(PoolingType.AVG).kernelSize(3, 3).stride(2, 2).padding(1, 1).build(),
        new OutputLayer.Builder(LossFunction.MSE).nOut(2).activation(Activation.SOFTMAX).build());
    assertPassesGradientCheck(network, random(DOUBLE, 3, 1, 6, 6), random(DOUBLE, 3, 2), "maxpool2d_bp",
        "avgpool2d_bp", "softmax_bp", "Variance(reduction)");
  }

  @Test
  void layerNormPassesTheGradientCheck() {
    assumeFalse(
        Obstacles.versionOf("nd4j-native").equals("1.0.0-M2"), "DL4J M2 throws in its own layer norm");
    var normalised = new DenseLayer.Builder().nOut(4).hasLayerNorm(true).activation(Activation.TANH);
    var network = network(DOUBLE, new NoOp(), ROWS, normalised.build(), output());
    assertPassesGradientCheck(network, random(DOUBLE, 4, 3), random(DOUBLE, 4, 2), "layer_norm_bp");
  }

  @Test
  void anLstmPassesTheGradientCheck() {
    var network = network(DOUBLE, new NoOp(), InputType.recurrent(2),
        new LSTM.Builder().nOut(2).activation(Activation.TANH).build(),
        new RnnOutputLayer.Builder(LossFunction.MSE).nOut(2).activation(Activation.IDENTITY).build());
    assertPassesGradientCheck(
        network, random(DOUBLE, 2, 2, 3), random(DOUBLE, 2, 2, 3), "tanh_bp", "TimesOneMinus");
  }

  private static void assertTrainsAlike(String what, Supplier<MultiLayerNetwork> make, double tolerance) {
    Supplier<double[]> train = () -> {
      MultiLayerNetwork network = make.get();
      INDArray features = random(network.params().dataType(), 4, 3);
      INDArray labels = random(features.dataType(), 4, 2);
      for (int step = 0; step < 3; step++) network.fit(features, labels);
      return network.params().toDoubleVector();
    };
    double[] expected = Twice.onStock(train);
    double[] actual = train.get();
    // A cube's weights grow huge, and a sum's last bits grow with them.
    for (int i = 0; i < expected.length; i++)
      assertEquals(expected[i], actual[i], tolerance * Math.max(1, Math.abs(expected[i])), what);
  }

  private static void assertPassesGradientCheck(
      MultiLayerNetwork network, INDArray features, INDArray labels, String... ops) {
    long[] before = List.of(ops).stream().mapToLong(Twice::taken).toArray();
    // Batch norm's running statistics are stored as parameters, but no gradient trains them.
    assertTrue(GradientCheckUtil.checkGradients(
        new GradientCheckUtil.MLNConfig().net(network).input(features).labels(labels).excludeParams(
            Set.of("1_mean", "1_var"))));
    for (int i = 0; i < ops.length; i++) assertTrue(Twice.taken(ops[i]) > before[i], ops[i]);
  }

  private static MultiLayerNetwork network(
      DataType type, IUpdater updater, InputType input, Layer... layers) {
    var network = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
            .seed(1)
            .dataType(type)
            .updater(updater)
            .list(layers)
            .setInputType(input)
            .build());
    network.init();
    return network;
  }

  private static Layer dense(Activation activation) {
    return new DenseLayer.Builder().nOut(4).activation(activation).build();
  }

  private static Layer output() {
    return new OutputLayer.Builder(LossFunction.MSE).nOut(2).activation(Activation.IDENTITY).build();
  }

  private static INDArray random(DataType type, long... shape) { return Nd4j.randn(type, shape); }
}
