"""The ops under NumPy's names, and with NumPy's meanings."""

from __future__ import annotations

import builtins
import functools
import math
import operator
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _catalogue, _core, ops
from ._types import type_code

if TYPE_CHECKING:
    from ._signatures import Binary, Unary, Where

NAMES = [*(name for name in _core.NUMPY_FUNCTIONS if name != "round_half_away"), "astype"]
if not TYPE_CHECKING:  # A type checker would take a computed list for an empty one.
    __all__ = NAMES

_SUMMARY = "Gives {} of each element, with the meaning that NumPy or SciPy gives that name."
NATIVE = _catalogue.define_all("dyad", _core.NUMPY_FUNCTIONS, _SUMMARY)
globals().update(NATIVE)  # The end of this file replaces those that have keywords of their own.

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
deg2rad: Unary
degrees: Unary
isfinite: Unary
isinf: Unary
isnan: Unary
rad2deg: Unary
radians: Unary
reciprocal: Unary
sign: Unary
signbit: Unary
square: Unary
trunc: Unary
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
copysign: Binary
fmax: Binary
fmin: Binary
where: Where


def astype(x: Any, dtype: object, /, *, stream: object = None) -> Any:
    """Gives x converted to the type. A float that becomes an integer is truncated and saturated."""
    type_code(dtype)  # It refuses None, which the op would take for x's own type.
    return ops.CopyPws(x, x, dtype=dtype, stream=stream)


def clip(x: Any, /, min: Any = None, max: Any = None, **options: Any) -> Any:
    """Gives x, limited to the range from min to max. Either may be None. It takes out, dtype and stream."""
    if min is None or max is None:
        one_sided, bound = (NATIVE["minimum"], max) if min is None else (NATIVE["maximum"], min)
        return one_sided(x, x if bound is None else bound, **options)
    return NATIVE["clip"](x, min, max, **options)


def round(x: Any, /, decimals: int = 0, **options: Any) -> Any:
    """Rounds to this many decimals as NumPy does, with ties to even. It takes out, dtype and stream."""
    if decimals == 0:
        return NATIVE["rint"](x, **options)
    return _in_one_pass(_round)(x, operator.index(decimals), **options)


def _round(x: Any, decimals: int) -> Any:
    dtype = _type_of(x)
    if "float" not in dtype and decimals > 0:
        return astype(x, dtype)
    scale = 10.0 ** builtins.abs(decimals) if builtins.abs(decimals) < 309 else math.inf
    if dtype == "float16":  # NumPy rounds the scale too.
        scale = astype(scale, dtype).item()
    grow, shrink = (NATIVE["multiply"], NATIVE["divide"])[:: 1 if decimals > 0 else -1]
    return astype(shrink(NATIVE["rint"](grow(x, scale)), scale), dtype)


def isclose(
    x: Any, y: Any, /, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False, **options: Any
) -> Any:
    """Tells where abs(x - y) <= atol + rtol * abs(y). It takes out, dtype and stream."""
    if equal_nan:
        return _in_one_pass(_is_close_or_nan)(x, y, rtol, atol, **options)
    return NATIVE["isclose"](x, y, (rtol, atol), **options)


def _is_close_or_nan(x: Any, y: Any, rtol: float, atol: float) -> Any:
    are_nan = NATIVE["logical_and"](NATIVE["isnan"](x), NATIVE["isnan"](y))
    return NATIVE["logical_or"](isclose(x, y, rtol, atol), are_nan)


def nan_to_num(
    x: Any, /, *, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None, **options: Any
) -> Any:
    """Replaces NaNs and infinities, by default with 0 and the extremes. It takes out, dtype and stream."""
    if (str(nan), posinf, neginf) == ("0.0", None, None):
        return NATIVE["nan_to_num"](x, **options)
    return _in_one_pass(_replace_special)(x, nan, posinf, neginf, **options)


def _replace_special(x: Any, nan: float, posinf: float | None, neginf: float | None) -> Any:
    result = NATIVE["nan_to_num"](x)
    if "float" not in _type_of(x):
        return result
    for special, value in ((math.inf, posinf), (-math.inf, neginf)):
        if value is not None:
            result = NATIVE["where"](NATIVE["equal"](x, special), float(value), result)
    return NATIVE["where"](NATIVE["isnan"](x), float(nan), result)


def _type_of(x: Any) -> str:
    return _core.TYPE_NAMES[_core.type_of(x)]


@functools.cache
def _in_one_pass(function: Callable[..., Any]) -> Any:
    from ._fused import Fused  # That module needs this one.

    return Fused(function)


def for_ufunc(ufunc: Any) -> Any:
    """Gives the function that stands for one of NumPy's ufuncs, or None."""
    name = ufunc.__name__
    return NATIVE.get(name) if getattr(sys.modules["numpy"], name, None) is ufunc else None
