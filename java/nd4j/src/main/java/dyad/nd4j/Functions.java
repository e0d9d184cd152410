package dyad.nd4j;

import static dyad.nd4j.Formulas.*;
import static dyad.nd4j.SingleOps.*;
import static dyad.nd4j.Types.*;

import dyad.Op;
import java.util.EnumSet;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.impl.transforms.floating.Sqrt;
import org.nd4j.linalg.api.ops.impl.transforms.same.*;
import org.nd4j.linalg.api.ops.impl.transforms.strict.*;

/** The rows for mathematical functions of one operand. */
final class Functions {
  private Functions() {}

  static void addTo(Table table) {
    table.add(WIDE_NUMBERS, unary(Op.NEGATIVE), Negative.class);
    table.add(NUMBERS, unary(Op.ABS), Abs.class);
    table.add(NUMBERS, unary(Op.FLOOR), Floor.class);
    table.add(NUMBERS, unary(Op.CEIL), Ceil.class);
    table.add(FLOATS, unary(Op.RINT), Rint.class);
    table.add(EnumSet.of(DataType.FLOAT16, DataType.FLOAT, DataType.DOUBLE), unary(Op.SQRT), Sqrt.class);
    table.add(FLOATS, unary(Op.EXP), Exp.class);
    table.add(FLOATS, unary(Op.EXPM1), Expm1.class);
    table.add(FLOATS, unary(Op.LOG), Log.class);
    table.add(FLOATS, unary(Op.LOG1P), Log1p.class);
    table.add(FLOATS, unary(Op.ERF), Erf.class);
    table.add(FLOATS, unary(Op.ERFC), Erfc.class);
    table.add(FLOATS, unary(Op.SIN), Sin.class);
    table.add(FLOATS, unary(Op.COS), Cos.class);
    table.add(NUMBERS, unary(Op.MULTIPLY), Square.class);
    table.add(NUMBERS, withOne(Op.REVERSE_SUBTRACT), OneMinus.class);
    table.add(WIDE_FLOATS, of(1, X.mul(X.rsub(1))), TimesOneMinus.class);
    table.add(FLOATS, withOne(Op.REVERSE_DIVIDE), Reciprocal.class);
  }
}
