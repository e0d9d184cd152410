"""The ops under NumPy's names, and with NumPy's meanings."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from . import _catalogue, ops
from ._types import type_code

if TYPE_CHECKING:
    from ._signatures import Binary, Unary, Where

# fmt: off
__all__ = [
    "abs", "absolute", "add", "arctan2", "astype", "atan2", "bitwise_and", "bitwise_or", "bitwise_xor",
    "ceil", "cos", "divide", "equal", "erf", "erfc", "exp", "expm1", "floor", "floor_divide", "fmod",
    "greater", "greater_equal", "invert", "ldexp", "left_shift", "less", "less_equal", "log", "log1p",
    "logical_and", "logical_not", "logical_or", "logical_xor", "maximum", "minimum", "mod", "multiply",
    "negative", "not_equal", "pow", "power", "remainder", "right_shift", "rint", "sigmoid", "sin", "sqrt",
    "subtract", "tanh", "true_divide", "where",
]
# fmt: on

_define = functools.partial(_catalogue.define, "dyad")

add: Binary = _define("add", "Add", "Gives x + y.")
subtract: Binary = _define("subtract", "Subtract", "Gives x - y.")
multiply: Binary = _define("multiply", "Multiply", "Gives x * y.")
divide: Binary = _define("divide", "TrueDivide", "Gives x / y. Integers give float64.")
floor_divide: Binary = _define("floor_divide", "FloorDiv", "Gives x // y. An integer quotient by zero is 0.")
remainder: Binary = _define("remainder", "FloorMod", "Gives x % y, which has the sign of y.")
fmod: Binary = _define("fmod", "FMod", "Gives the remainder of x / y that has the sign of x.")
pow: Binary = _define(
    "pow", "Pow", "Gives x ** y. Integers are exact, and a negative exponent truncates toward zero."
)
ldexp: Binary = _define("ldexp", "Ldexp", "Gives x * 2 ** y, rounded once. A float y is truncated.")
atan2: Binary = _define(
    "atan2", "Atan2", "Gives the angle of the point (x, y), from -pi to pi.", is_reversed=True
)
maximum: Binary = _define("maximum", "MaxPairwise", "Gives the larger of x and y, or NaN if either is NaN.")
minimum: Binary = _define("minimum", "MinPairwise", "Gives the smaller of x and y, or NaN if either is NaN.")

equal: Binary = _define("equal", "EqualTo", "Gives x == y.")
not_equal: Binary = _define("not_equal", "NotEqualTo", "Gives x != y.")
less: Binary = _define("less", "LessThan", "Gives x < y.")
less_equal: Binary = _define("less_equal", "LessThanOrEqual", "Gives x <= y.")
greater: Binary = _define("greater", "GreaterThan", "Gives x > y.")
greater_equal: Binary = _define("greater_equal", "GreaterThanOrEqual", "Gives x >= y.")
logical_and: Binary = _define("logical_and", "And", "Gives whether neither x nor y is zero.")
logical_or: Binary = _define("logical_or", "Or", "Gives whether x or y is not zero.")
logical_xor: Binary = _define("logical_xor", "Xor", "Gives whether exactly one of x and y is zero.")

bitwise_and: Binary = _define("bitwise_and", "LogicalAnd", "Gives x & y.", refuses_floats=True)
bitwise_or: Binary = _define("bitwise_or", "LogicalOr", "Gives x | y.", refuses_floats=True)
bitwise_xor: Binary = _define("bitwise_xor", "LogicalXor", "Gives x ^ y.", refuses_floats=True)
left_shift: Binary = _define("left_shift", "ShiftLeft", "Gives x << y, in the type of x.")
right_shift: Binary = _define("right_shift", "ShiftRight", "Gives x >> y, in the type of x.")

negative: Unary = _define("negative", "Negative", "Gives -x.")
abs: Unary = _define("abs", "Abs", "Gives the magnitude of x.")
floor: Unary = _define("floor", "Floor", "Gives x rounded down.")
ceil: Unary = _define("ceil", "Ceil", "Gives x rounded up.")
rint: Unary = _define("rint", "Rint", "Gives x rounded to the nearest integer, with ties to even.")
sqrt: Unary = _define("sqrt", "Sqrt", "Gives the square root of x.")
exp: Unary = _define("exp", "Exp", "Gives e ** x.")
expm1: Unary = _define("expm1", "Expm1", "Gives e ** x - 1, which is accurate near 0.")
log: Unary = _define("log", "Log", "Gives the natural logarithm of x.")
log1p: Unary = _define("log1p", "Log1p", "Gives log(1 + x), which is accurate near 0.")
tanh: Unary = _define("tanh", "Tanh", "Gives the hyperbolic tangent of x.")
sigmoid: Unary = _define("sigmoid", "Sigmoid", "Gives 1 / (1 + e ** -x).")
erf: Unary = _define("erf", "Erf", "Gives the error function of x.")
erfc: Unary = _define("erfc", "Erfc", "Gives 1 - erf(x), which is accurate for a large x.")
sin: Unary = _define("sin", "Sin", "Gives the sine of x radians.")
cos: Unary = _define("cos", "Cos", "Gives the cosine of x radians.")

where: Where = _define("where", "Where", "Gives x where the condition is not zero, and otherwise y.")

absolute = abs
arctan2 = atan2
mod = remainder
power = pow
true_divide = divide

_negative_of_bits: Unary = _catalogue.define(
    __name__, "_negative_of_bits", "Negative", "", refuses_floats=True
)


def astype(x: Any, dtype: object, /, *, stream: object = None) -> Any:
    """Gives x converted to the type. A float that becomes an integer is truncated and saturated."""
    type_code(dtype)  # It refuses None, which the op would take for x's own type.
    return ops.CopyPws(x, x, dtype=dtype, stream=stream)


def logical_not(x: Any, /, *, out: Any = None, dtype: object = None, stream: object = None) -> Any:
    """Gives whether x is zero. The keywords are those of `add`."""
    return equal(x, False, out=out, dtype=dtype, stream=stream)


def invert(x: Any, /, *, out: Any = None, dtype: object = None, stream: object = None) -> Any:
    """Gives ~x, which for a bool is its opposite. The keywords are those of `add`."""
    # -x - 1 serves bools and integers alike, as it must in a formula, whose types are not known yet.
    negated = _negative_of_bits(x, stream=stream)
    return subtract(negated, True, out=out, dtype=dtype, stream=stream)
