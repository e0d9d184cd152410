import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.TrainingConfig;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.api.preprocessor.NormalizerStandardize;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Programs that know only ND4J and DL4J. Each makes its data, and returns a step that gives a number. */
final class WholePrograms {
  static final Map<String, Supplier<DoubleSupplier>> ALL = new LinkedHashMap<>();

  static {
    ALL.put("dense classifier, training", () -> training(classifier(), random(64, 300), oneHot(64, 10)));
    ALL.put("dense classifier, one row", () -> inference(classifier(), random(1, 300)));
    ALL.put("convolutional network, training", () -> training(convolutional(), images(), oneHot(16, 10)));
    ALL.put("convolutional network, inference", () -> inference(convolutional(), images()));
    ALL.put("LSTM, training", () -> training(lstm(), random(32, 16, 30), random(32, 4, 30)));
    ALL.put("SameDiff attention, training", () -> attention(32, true));
    ALL.put("SameDiff attention, one sequence", () -> attention(1, false));
    ALL.put("softmax regression by hand", () -> inWorkspace(softmaxRegression()));
    ALL.put("ND4J's standardiser", () -> inWorkspace(standardiser()));
    ALL.put("principal component", () -> inWorkspace(principalComponent()));
    ALL.put("nearest centres", () -> inWorkspace(nearestCentres()));
    ALL.put("heat solver", () -> inWorkspace(heat()));
  }

  private WholePrograms() {}

  private static MultiLayerNetwork classifier() {
    return network(InputType.feedForward(300), new DenseLayer.Builder().nOut(256).build(),
        new BatchNormalization.Builder().build(), new DenseLayer.Builder().nOut(128).build(), softmax());
  }

  private static MultiLayerNetwork convolutional() {
    return network(InputType.convolutional(32, 32, 3), new ConvolutionLayer.Builder(3, 3).nOut(16).build(),
        new SubsamplingLayer.Builder(PoolingType.MAX).kernelSize(3, 3).stride(2, 2).build(),
        new ConvolutionLayer.Builder(3, 3).nOut(32).build(),
        new SubsamplingLayer.Builder(PoolingType.AVG).kernelSize(2, 2).stride(2, 2).build(),
        new ConvolutionLayer.Builder(3, 3).nOut(32).build(), new GlobalPoolingLayer(PoolingType.AVG),
        softmax());
  }

  private static MultiLayerNetwork lstm() {
    return network(InputType.recurrent(16), new LSTM.Builder().nOut(64).activation(Activation.TANH).build(),
        new RnnOutputLayer.Builder(LossFunction.MSE).nOut(4).activation(Activation.IDENTITY).build());
  }

  private static Layer softmax() {
    return new OutputLayer.Builder(LossFunction.MCXENT).nOut(10).activation(Activation.SOFTMAX).build();
  }

  private static MultiLayerNetwork network(InputType input, Layer... layers) {
    var settings = new NeuralNetConfiguration.Builder().seed(1).updater(new Adam(1e-5)).l2(1e-4);
    settings.activation(Activation.RELU).convolutionMode(ConvolutionMode.Same);
    var network = new MultiLayerNetwork(settings.list(layers).setInputType(input).build());
    network.init();
    return network;
  }

  private static DoubleSupplier training(MultiLayerNetwork network, INDArray features, INDArray labels) {
    return () -> {
      network.fit(features, labels);
      return network.score();
    };
  }

  private static DoubleSupplier inference(MultiLayerNetwork network, INDArray features) {
    return () -> network.output(features).getDouble(0, 0);
  }

  /** One head over sequences of 32 tokens of width 64, with a gated layer and a squared error. */
  private static DoubleSupplier attention(int batch, boolean trains) {
    SameDiff graph = SameDiff.create();
    SDVariable x = graph.placeHolder("x", FLOAT, batch * 32, 64);
    SDVariable gain = graph.var(Nd4j.ones(FLOAT, 64));
    SDVariable normal = graph.nn.layerNorm(x, gain, false, 1);
    Supplier<SDVariable> projected = () -> dense(normal).reshape(batch, 32, 64);
    SDVariable scores = graph.mmul(projected.get(), projected.get(), false, true, false).div(8);
    SDVariable mixed =
        x.add(graph.mmul(graph.nn.softmax(scores, 2), projected.get()).reshape(batch * 32, 64));
    SDVariable y = dense(graph.nn.swish(dense(mixed)).mul(dense(mixed))).rename("y");
    var data = new DataSet(random(batch * 32, 64), random(batch * 32, 64));
    if (!trains) return () -> graph.outputSingle(Map.of("x", data.getFeatures()), "y").getDouble(0, 0);
    graph.math.square(y.sub(graph.placeHolder("wanted", FLOAT, batch * 32, 64))).mean().markAsLoss();
    graph.setTrainingConfig(TrainingConfig.builder()
            .updater(new Adam(1e-5))
            .dataSetFeatureMapping("x")
            .dataSetLabelMapping("wanted")
            .build());
    return () -> {
      graph.fit(data);
      return gain.getArr().getDouble(0);
    };
  }

  private static SDVariable dense(SDVariable x) {
    SameDiff graph = x.getSameDiff();
    return x.mmul(graph.var(random(64, 64).divi(8))).add(graph.var(Nd4j.zeros(FLOAT, 64)));
  }

  private static DoubleSupplier softmaxRegression() {
    INDArray x = random(10_000, 40);
    INDArray labels = oneHot(10_000, 10);
    INDArray weights = random(40, 10).divi(10);
    return () -> {
      INDArray chances = Transforms.softmax(x.mmul(weights), false);
      weights.subi(x.transpose().mmul(chances.sub(labels)).muli(1e-6));
      return -Transforms.log(chances).muli(labels).sum(1).meanNumber().doubleValue();
    };
  }

  private static DoubleSupplier standardiser() {
    var data = new DataSet(random(20_000, 50).addi(5), oneHot(20_000, 2));
    return () -> {
      var normalizer = new NormalizerStandardize();
      normalizer.fit(data);
      INDArray features = data.getFeatures().dup();
      normalizer.transform(features);
      return features.amaxNumber().doubleValue();
    };
  }

  /** Centres a table, and takes twenty steps of the power method on its covariance. */
  private static DoubleSupplier principalComponent() {
    INDArray table = random(10_000, 48).castTo(DOUBLE);
    return () -> {
      INDArray centred = table.subRowVector(table.mean(0));
      INDArray covariance = centred.transpose().mmul(centred).divi(table.rows() - 1);
      INDArray direction = Nd4j.ones(DOUBLE, 48, 1);
      for (int step = 0; step < 20; step++) {
        direction = covariance.mmul(direction);
        direction.divi(direction.norm2Number());
      }
      return centred.mmul(direction).varNumber().doubleValue();
    };
  }

  private static DoubleSupplier nearestCentres() {
    INDArray points = random(5_000, 64);
    INDArray centres = random(20, 64);
    return () -> {
      INDArray distances = Transforms.allEuclideanDistances(points, centres, 1);
      return Nd4j.argMin(distances, 1).getDouble(0) + distances.min(1).sumNumber().doubleValue();
    };
  }

  /** Takes ten of Jacobi's steps on a grid of 200 x 200, and tests each for convergence. */
  private static DoubleSupplier heat() {
    INDArray start = random(202, 202).castTo(DOUBLE);
    return () -> {
      INDArray grid = start.dup();
      double change = 1;
      for (int step = 0; step < 10 && change > 1e-6; step++) {
        INDArray next = shifted(grid, 0, 1).add(shifted(grid, 2, 1));
        for (int column : List.of(0, 2)) next.addi(shifted(grid, 1, column));
        change = next.divi(4).distance2(shifted(grid, 1, 1));
        shifted(grid, 1, 1).assign(next);
      }
      return change;
    };
  }

  private static INDArray shifted(INDArray grid, int row, int column) {
    return grid.get(interval(row, row + 200), interval(column, column + 200));
  }

  /** Takes a step's temporary arrays from a workspace, as ND4J's manual advises for loops. */
  @SuppressWarnings("try")
  private static DoubleSupplier inWorkspace(DoubleSupplier step) {
    var roomy =
        WorkspaceConfiguration.builder().initialSize(64L << 20).policyLearning(LearningPolicy.NONE).build();
    return () -> {
      try (MemoryWorkspace scope = Nd4j.getWorkspaceManager().getAndActivateWorkspace(roomy, "step")) {
        return step.getAsDouble();
      }
    };
  }

  private static INDArray images() { return random(16, 3, 32, 32); }

  private static INDArray random(long... shape) { return Nd4j.randn(FLOAT, shape); }

  private static INDArray oneHot(int rows, int classes) {
    INDArray labels = Nd4j.zeros(FLOAT, rows, classes);
    for (int row = 0; row < rows; row++) labels.putScalar(row, row % classes, 1);
    return labels;
  }
}
