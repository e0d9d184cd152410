package dyad.nd4j;

import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.UINT32;

import java.util.ArrayList;
import java.util.List;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastTo;
import org.nd4j.linalg.api.ops.impl.indexaccum.custom.*;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.*;
import org.nd4j.linalg.api.ops.impl.scalar.*;
import org.nd4j.linalg.api.ops.impl.shape.Repeat;
import org.nd4j.linalg.api.ops.impl.transforms.custom.*;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.SoftPlusBp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.*;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.*;
import org.nd4j.linalg.api.ops.impl.transforms.same.OneMinus;
import org.nd4j.linalg.api.ops.impl.transforms.same.TimesOneMinus;
import org.nd4j.linalg.api.ops.impl.transforms.strict.*;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Conditions;

/** A small SameDiff graph for each op of the table. */
final class Graphs {
  interface Builder {
    SDVariable of(SameDiff graph, SDVariable x, SDVariable y);
  }

  static final class Case {
    /** This lists the ops that Dyad must take, in the graph or in its gradient. */
    final String name;
    final DataType type;
    final Builder build;
    long[] shape = {3, 4};
    Tolerance tolerance = Tolerance.NONE;

    private Case(String name, DataType type, Builder build) {
      this.name = name;
      this.type = type;
      this.build = build;
    }

    List<String> ops() { return List.of(name.split(" ")); }
  }

  static final List<Case> ALL = new ArrayList<>();

  /** SameDiff cannot run these, or has no class for them. */
  static final List<String> EAGER_ONLY = List.of("adabelief_updater", "ada_delta_updater", "ada_grad_updater",
      "ada_max_updater", "adam_updater", "ams_grad_updater", "nadam_updater", "nesterovs_updater",
      "rms_prop_updater", "sgd_updater", "Assign", "PowPairwise", "RemainderOp", "BroadcastAddOp",
      "BroadcastCopyOp", "BroadcastDivOp", "BroadcastEqualTo", "BroadcastGreaterThan",
      "BroadcastGreaterThanOrEqual", "BroadcastLessThan", "BroadcastLessThanOrEqual", "BroadcastMax",
      "BroadcastMin", "BroadcastMulOp", "BroadcastNotEqual", "BroadcastRDivOp", "BroadcastRSubOp",
      "BroadcastSubOp", "realdiv_bp", "reduce_max", "reduce_mean", "reduce_min", "reduce_norm1",
      "reduce_norm2", "reduce_norm_max", "reduce_sqnorm", "reduce_stdev", "reduce_sum", "reduce_variance");

  static {
    exact("add", (g, x, y) -> x.add(y));
    exact("subtract", (g, x, y) -> x.sub(y));
    exact("multiply", (g, x, y) -> x.mul(y));
    exact("divide", (g, x, y) -> x.div(y));
    exact("reversesubtract", (g, x, y) -> x.rsub(y));
    exact("reversedivide", (g, x, y) -> x.rdiv(y));
    exact("realdiv", (g, x, y) -> new RealDivOp(g, new SDVariable[] {x, y}, false).outputVariable());
    exact("divide_no_nan",
        (g, x, y) -> new org.nd4j.linalg.api.ops.custom.DivideNoNan(g, x, y).outputVariable());
    exact("squaredsubtract", (g, x, y) -> x.squaredDifference(y));
    exact("floordiv", (g, x, y) -> g.math.floorDiv(x, y));
    exact("floormod", (g, x, y) -> g.math.floorMod(x, y));
    exact("maximum", (g, x, y) -> g.math.max(x, y));
    exact("minimum", (g, x, y) -> g.math.min(x, y));
    exact("assign", (g, x, y) -> g.assign(x.add(1), y.add(1)));
    exact("FModOp", (g, x, y) -> new FModOp(g, x, y).outputVariable());
    exact("CopyOp", (g, x, y) -> new CopyOp(g, x, y).outputVariable());
    exact("Max", (g, x, y) -> new org.nd4j.linalg.api.ops.impl.transforms.same.Max(g, x, y).outputVariable());
    exact("Min", (g, x, y) -> new org.nd4j.linalg.api.ops.impl.transforms.same.Min(g, x, y).outputVariable());
    inexact("Pow", (g, x, y) -> g.math.pow(g.math.abs(x), y));
    inexact("tf_atan2", (g, x, y) -> g.math.atan2(x, y));

    exact("ScalarAdd", (g, x, y) -> x.add(0.7));
    exact("ScalarSubtraction", (g, x, y) -> x.sub(0.7));
    exact("ScalarMultiplication", (g, x, y) -> x.mul(0.7));
    exact("ScalarDivision", (g, x, y) -> x.div(0.7));
    exact("ScalarReverseSubtraction", (g, x, y) -> x.rsub(0.7));
    exact("ScalarReverseDivision", (g, x, y) -> x.rdiv(0.7));
    exact("ScalarFMod", (g, x, y) -> g.scalarFloorMod(x, 0.7));
    exact("ScalarRemainder", (g, x, y) -> new ScalarRemainder(g, x, 0.7).outputVariable());
    exact("ScalarMax", (g, x, y) -> g.scalarMax(x, 0.7));
    exact("ScalarMin", (g, x, y) -> g.scalarMin(x, 0.7));
    exact("ScalarSet", (g, x, y) -> g.scalarSet(x, 0.7));
    exact("ReplaceNans", (g, x, y) -> new ReplaceNans(g, g.math.sqrt(x), false, 0.7).outputVariable());
    inexact("Pow PowDerivative", (g, x, y) -> g.math.pow(x, 3));
    inexact("LogX", (g, x, y) -> g.math.log(x, 3));

    exact("equals", (g, x, y) -> x.eq(y));
    exact("not_equals", (g, x, y) -> x.neq(y));
    exact("greater", (g, x, y) -> x.gt(y));
    exact("greater_equal", (g, x, y) -> x.gte(y));
    exact("less", (g, x, y) -> x.lt(y));
    exact("less_equal", (g, x, y) -> x.lte(y));
    exact("ScalarEquals", (g, x, y) -> x.eq(0.6));
    exact("ScalarNotEquals", (g, x, y) -> x.neq(0.6));
    exact("ScalarGreaterThan", (g, x, y) -> x.gt(0.6));
    exact("ScalarGreaterThanOrEqual", (g, x, y) -> x.gte(0.6));
    exact("ScalarLessThan", (g, x, y) -> x.lt(0.6));
    exact("ScalarLessThanOrEqual", (g, x, y) -> x.lte(0.6));
    for (int mode = 0; mode <= 13; mode++) {
      var condition = Conditions.fromInt(mode, 0.6);
      exact("MatchConditionTransform", (g, x, y) -> g.matchCondition(x, condition));
      exact("CompareAndReplace", (g, x, y) -> g.replaceWhere(x, y, condition));
      exact("CompareAndSet", (g, x, y) -> g.replaceWhere(x, 9, condition));
    }

    exact("And", (g, x, y) -> new And(g, x.sub(0.6), y.sub(0.6)).outputVariable());
    exact("Or", (g, x, y) -> new Or(g, x.sub(0.6), y.sub(0.6)).outputVariable());
    exact("Xor", (g, x, y) -> new Xor(g, x.sub(0.6), y.sub(0.6)).outputVariable());
    add("boolean_and", BOOL, (g, x, y) -> new LogicalAnd(g, x, y).outputVariable());
    add("boolean_or", BOOL, (g, x, y) -> new LogicalOr(g, x, y).outputVariable());
    add("boolean_xor", BOOL, (g, x, y) -> new LogicalXor(g, x, y).outputVariable());
    add("mod", INT32, (g, x, y) -> g.math.mod(x, y));
    add("bitwise_and", INT32, (g, x, y) -> g.bitwise.and(x, y));
    add("bitwise_or", INT32, (g, x, y) -> g.bitwise.or(x, y));
    add("bitwise_xor", INT32, (g, x, y) -> g.bitwise.xor(x, y));
    add("shift_bits", INT32, (g, x, y) -> g.bitwise.leftShift(x, two(x)));
    add("rshift_bits", INT32, (g, x, y) -> g.bitwise.rightShift(x, two(x)));
    add("cyclic_shift_bits", UINT32, (g, x, y) -> g.bitwise.leftShiftCyclic(x, two(x)));
    add("cyclic_rshift_bits", UINT32, (g, x, y) -> g.bitwise.rightShiftCyclic(x, two(x)));

    exact("cast", (g, x, y) -> x.castTo(DataType.FLOAT).castTo(DOUBLE));
    add("cast", INT32, (g, x, y) -> x.castTo(DOUBLE));
    exact("tile", (g, x, y) -> g.tile(x, 2, 3));
    exact("tile", (g, x, y) -> g.tile(x, g.constant(Nd4j.createFromArray(2, 3))));
    exact("permute", (g, x, y) -> g.permute(x, 1, 0));
    exact("reshape", (g, x, y) -> g.reshape(x, 2, -1));
    exact("reshape", (g, x, y) -> g.reshape(x, g.constant(Nd4j.createFromArray(6, 2))));
    exact("repeat", (g, x, y) -> {
      var repeat = new Repeat(g, new SDVariable[] {x}, 1);
      repeat.addIArgument(2, 1); // The constructor leaves them out, and stock then crashes.
      return repeat.outputVariable();
    });
    exact("broadcast_to",
        (g, x, y) -> new BroadcastTo(g, x, g.constant(Nd4j.createFromArray(2, 3, 4))).outputVariable());
    var windows = Conv2DConfig.builder().kH(3).kW(2).pH(1).sW(2).build();
    exact("im2col", (g, x, y) -> g.cnn.im2Col(x, windows)).shape = new long[] {2, 3, 4, 5};
    var image = Conv2DConfig.builder().kH(4).kW(5).pH(1).sW(2).build();
    exact("col2im", (g, x, y) -> g.cnn.col2Im(x, image)).shape = new long[] {2, 3, 3, 2, 4, 2};

    addReductions();
    addNormalizations();
    for (boolean isSame : new boolean[] {false, true}) {
      var pool = Pooling2DConfig.builder()
                     .kH(3)
                     .kW(2)
                     .sW(2)
                     .paddingMode(isSame ? PaddingMode.SAME : PaddingMode.VALID)
                     .build();
      exact("maxpool2d maxpool2d_bp", (g, x, y) -> g.cnn.maxPooling2d(x, pool)).shape =
          new long[] {2, 3, 4, 5};
      exact("avgpool2d avgpool2d_bp", (g, x, y) -> g.cnn.avgPooling2d(x, pool)).shape =
          new long[] {2, 3, 4, 5};
    }

    exact("Negative", (g, x, y) -> x.neg());
    exact("Abs", (g, x, y) -> g.math.abs(x));
    exact("Floor", (g, x, y) -> g.math.floor(x));
    exact("Ceil", (g, x, y) -> g.math.ceil(x));
    exact("Rint", (g, x, y) -> new Rint(g, x, false).outputVariable());
    exact("Sqrt", (g, x, y) -> g.math.sqrt(x));
    exact("Square", (g, x, y) -> g.math.square(x));
    exact("Reciprocal", (g, x, y) -> g.math.reciprocal(x));
    exact("OneMinus", (g, x, y) -> new OneMinus(g, x, false).outputVariable());
    exact("TimesOneMinus", (g, x, y) -> new TimesOneMinus(g, x, false).outputVariable());
    inexact("Exp", (g, x, y) -> g.math.exp(x));
    inexact("Expm1", (g, x, y) -> g.math.expm1(x));
    inexact("Log", (g, x, y) -> g.math.log(x));
    inexact("Log1p", (g, x, y) -> g.math.log1p(x));
    inexact("Erf", (g, x, y) -> g.math.erf(x));
    inexact("Erfc", (g, x, y) -> g.math.erfc(x));
    inexact("Sin", (g, x, y) -> g.math.sin(x));
    inexact("Cos", (g, x, y) -> g.math.cos(x));

    exact("RectifiedLinear thresholdedrelu_bp", (g, x, y) -> g.nn.relu(x, 0.5));
    exact("relu_bp",
        (g, x, y)
            -> new org.nd4j.linalg.api.ops.impl.scalar.RectifiedLinearDerivative(g, x, y).outputVariable());
    exact("Relu6 relu6_bp", (g, x, y) -> g.nn.relu6(x.mul(4), 0));
    exact("LeakyReLU lrelu_bp", (g, x, y) -> g.nn.leakyRelu(x, 0.2));
    exact("LeakyReLUDerivative", (g, x, y) -> g.nn.leakyReluDerivative(x, 0.2));
    exact("Step", (g, x, y) -> g.math.step(x, 0.5));
    inexact("Tanh tanh_bp", (g, x, y) -> g.nn.tanh(x));
    inexact("Sigmoid sigmoid_bp", (g, x, y) -> g.nn.sigmoid(x));
    exact("thresholdedrelu thresholdedrelu_bp", (g, x, y) -> new ThresholdRelu(g, x, 0.5).outputVariable());
    exact("Cube cube_bp", (g, x, y) -> g.math.cube(x));
    exact("HardTanh hardtanh_bp", (g, x, y) -> g.nn.hardTanh(x));
    exact("SoftSign softsign_bp", (g, x, y) -> g.nn.softsign(x));
    inexact("prelu prelu_bp", (g, x, y) -> g.nn.prelu(x, y.mean(true, 0, 1).reshape(1, 4), 1)).shape =
        new long[] {2, 3, 4};
    inexact("HardSigmoid hardsigmoid_bp", (g, x, y) -> g.nn.hardSigmoid(x.mul(2)));
    inexact("elu elu_bp", (g, x, y) -> g.nn.elu(x));
    inexact("SELU selu_bp", (g, x, y) -> g.nn.selu(x));
    inexact("SoftPlus", (g, x, y) -> g.nn.softplus(x));
    inexact("softplus_bp", (g, x, y) -> new SoftPlusBp(g, x, y).outputVariable());
    inexact("RectifiedTanh rectifiedtanh_bp", (g, x, y) -> g.math.rectifiedTanh(x));
    inexact("RationalTanh rationaltanh_bp", (g, x, y) -> g.math.rationalTanh(x));
    inexact("Swish SwishDerivative", (g, x, y) -> g.nn.swish(x));
    inexact("Mish", (g, x, y) -> new Mish(g, x, false).outputVariable());
    inexact("MishDerivative", (g, x, y) -> new MishDerivative(g, x, false).outputVariable());
    inexact("GELU GELUDerivative", (g, x, y) -> g.nn.gelu(x));
    inexact("PreciseGELU PreciseGELUDerivative", (g, x, y) -> g.nn.preciseGelu(x));
    inexact("biasadd biasadd_bp", (g, x, y) -> g.nn.biasAdd(x, y.sum(0), false));
    inexact("biasadd biasadd_bp", (g, x, y) -> g.nn.biasAdd(x, y.sum(0, 2), true)).shape =
        new long[] {2, 3, 4};
  }

  private Graphs() {}

  private static void addReductions() {
    for (boolean keeps : new boolean[] {false, true}) {
      inexact("Sum(reduction) reduce_sum_bp", (g, x, y) -> g.sum(x, keeps, 0));
      inexact("Mean(reduction) reduce_mean_bp", (g, x, y) -> g.mean(x, keeps, -1));
      inexact("StandardDeviation(reduction)", (g, x, y) -> g.standardDeviation(x, keeps, !keeps, 0));
      exact("argmax", (g, x, y) -> g.argmax(x, keeps, 1));
    }
    add("Sum(reduction)", INT32, (g, x, y) -> x.sum(1));
    inexact("Variance(reduction)", (g, x, y) -> g.variance(x, true, 1));
    inexact("AMean(reduction)", (g, x, y) -> g.math.reduceAmean(x, 1));
    inexact("ASum(reduction)", (g, x, y) -> g.math.asum(x, 1));
    inexact("Norm1(reduction)", (g, x, y) -> x.norm1(0));
    inexact("Norm2(reduction)", (g, x, y) -> x.norm2());
    inexact("SquaredNorm(reduction)", (g, x, y) -> g.squaredNorm(x, 1));
    exact("NormMax(reduction)", (g, x, y) -> x.normmax(1));
    exact("Max(reduction)", (g, x, y) -> x.max(1));
    exact("Min(reduction)", (g, x, y) -> x.min(0));
    exact("AMax(reduction)", (g, x, y) -> g.math.reduceAMax(x, 1));
    exact("AMin(reduction)", (g, x, y) -> g.math.reduceAmin(x, 1));
    exact("argmin", (g, x, y) -> g.argmin(x, 0));
    exact(
        "argamax", (g, x, y) -> new ArgAmax(g, new SDVariable[] {x}, false, new int[] {1}).outputVariable());
    add("Any(reduction)", BOOL, (g, x, y) -> g.any(x, 0));
    add("All(reduction)", BOOL, (g, x, y) -> g.all(x, 0));
    inexact("Dot(reduction)", (g, x, y) -> g.dot(x, y, 1));
    inexact("EuclideanDistance(reduction)", (g, x, y) -> g.math.euclideanDistance(x, y, 1));
    inexact("ManhattanDistance(reduction)", (g, x, y) -> g.math.manhattanDistance(x, y, 0));
    inexact("CosineSimilarity(reduction)", (g, x, y) -> g.math.cosineSimilarity(x, y, 1));
    inexact("CosineDistance(reduction)", (g, x, y) -> g.math.cosineDistance(x, y, 1));

    inexact("add_bp", (g, x, y) -> x.add(y.sum(0)));
    inexact("subtract_bp", (g, x, y) -> x.sum(true, 1).sub(y));
    inexact("reversesubtract_bp", (g, x, y) -> x.rsub(y.sum(0)));
    inexact("multiply_bp", (g, x, y) -> x.mul(y.mean()));
    inexact("divide_bp", (g, x, y) -> x.div(y.norm1(0)));
    inexact("reversedivide_bp", (g, x, y) -> y.norm1(0).rdiv(x));
    inexact("squaredsubtract_bp", (g, x, y) -> x.squaredDifference(y.mean(0)));
  }

  private static void addNormalizations() {
    normalizing("softmax softmax_bp", (g, x, y) -> g.nn.softmax(x, 0));
    normalizing("log_softmax log_softmax_bp", (g, x, y) -> g.nn.logSoftmax(x));
    normalizing("standardize standardize_bp", (g, x, y) -> g.math.standardize(x, 1));
    normalizing("layer_norm layer_norm_bp", (g, x, y) -> g.nn.layerNorm(x, y.mean(0), false, 1));
    normalizing("layer_norm layer_norm_bp", (g, x, y) -> g.nn.layerNorm(x, y.mean(0), y.min(0), true, 1));
  }

  private static void normalizing(String name, Builder build) {
    exact(name, build).tolerance = Tolerance.LAST_BITS_OF_SIXTEEN;
  }

  private static Case exact(String name, Builder build) { return add(name, DOUBLE, build); }

  private static Case inexact(String name, Builder build) {
    Case graph = exact(name, build);
    graph.tolerance = Tolerance.LAST_BITS_OF_ONE;
    return graph;
  }

  private static Case add(String name, DataType type, Builder build) {
    var graph = new Case(name, type, build);
    ALL.add(graph);
    return graph;
  }

  private static SDVariable two(SDVariable x) {
    return x.getSameDiff().constant(Nd4j.scalar(x.dataType(), 2));
  }
}
