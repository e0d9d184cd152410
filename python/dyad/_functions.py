"""The ops under NumPy's names, and with NumPy's meanings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _catalogue, _core, ops
from ._types import type_code

if TYPE_CHECKING:
    from ._signatures import Binary, Unary, Where
else:  # A type checker would take a computed list for an empty one.
    __all__ = [*_core.NUMPY_FUNCTIONS, "astype"]

_SUMMARY = "Gives {} of each element, with the meaning that NumPy or SciPy gives that name."
globals().update(_catalogue.define_all("dyad", _core.NUMPY_FUNCTIONS, _SUMMARY))

# These are for type checkers. A test compares them with the engine's table.
abs: Unary
absolute: Unary
acos: Unary
acosh: Unary
arccos: Unary
arccosh: Unary
arcsin: Unary
arcsinh: Unary
arctan: Unary
arctanh: Unary
asin: Unary
asinh: Unary
atan: Unary
atanh: Unary
cbrt: Unary
ceil: Unary
cos: Unary
cosh: Unary
erf: Unary
erfc: Unary
exp: Unary
exp2: Unary
expm1: Unary
floor: Unary
invert: Unary
log: Unary
log10: Unary
log1p: Unary
log2: Unary
logical_not: Unary
negative: Unary
rint: Unary
sigmoid: Unary
sin: Unary
sinh: Unary
sqrt: Unary
tan: Unary
tanh: Unary
add: Binary
arctan2: Binary
atan2: Binary
bitwise_and: Binary
bitwise_or: Binary
bitwise_xor: Binary
divide: Binary
equal: Binary
floor_divide: Binary
fmod: Binary
greater: Binary
greater_equal: Binary
hypot: Binary
ldexp: Binary
left_shift: Binary
less: Binary
less_equal: Binary
logaddexp: Binary
logical_and: Binary
logical_or: Binary
logical_xor: Binary
maximum: Binary
minimum: Binary
mod: Binary
multiply: Binary
not_equal: Binary
pow: Binary
power: Binary
remainder: Binary
right_shift: Binary
subtract: Binary
true_divide: Binary
where: Where


def astype(x: Any, dtype: object, /, *, stream: object = None) -> Any:
    """Gives x converted to the type. A float that becomes an integer is truncated and saturated."""
    type_code(dtype)  # It refuses None, which the op would take for x's own type.
    return ops.CopyPws(x, x, dtype=dtype, stream=stream)
