"""The terms of NumPy's arrays. This module is imported when the first of those arrives."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from . import _core, _numpy_reductions
from ._core import TYPE_NAMES
from ._fallback import call_library
from ._steps import FUNCTION_IDS, Kind, Plan, record, record_clip, try_to_record
from ._terms import Term
from ._ufuncs import call_ufunc

_WITHOUT_UFUNC: dict[str, Callable[..., Any]] = {
    "where": np.where,
    "clip": np.clip,
    "nan_to_num": np.nan_to_num,
    "isclose": np.isclose,
}


_COMPILED = getattr(np, "core" if np.__version__.startswith("1.") else "_core")._multiarray_umath
# A program may have patched NumPy's public names.
_UFUNCS = {FUNCTION_IDS[name]: each for name, each in vars(_COMPILED).items() if name in FUNCTION_IDS}

_core.connect_numpy(
    _COMPILED._ARRAY_API,
    tuple(None if name == "bfloat16" else np.dtype(name) for name in TYPE_NAMES),
)


@functools.cache
def type_for(code: int) -> Any:
    if TYPE_NAMES[code] == "bfloat16":
        try:
            importlib.import_module("ml_dtypes")  # It adds the type to NumPy.
        except ImportError as error:
            raise TypeError("the result is bfloat16, which NumPy has only with ml_dtypes") from error
    return np.dtype(TYPE_NAMES[code])


def _power_takes_roots() -> bool:
    """The operator takes a square root for the exponent 0.5, and in newer versions so does the function."""
    with np.errstate(invalid="ignore"):
        return bool(np.isnan(np.power(np.full(2, -np.inf), 0.5)).all())


def plan(name: str, kinds: list[Kind]) -> Plan | None:
    """Asks NumPy for the types that it would compute in."""
    function: Any = _WITHOUT_UFUNC.get(name) or _UFUNCS.get(FUNCTION_IDS[name]) or getattr(np, name, None)
    function = function or getattr(sys.modules["scipy.special"], "expit" if name == "sigmoid" else name)
    samples = [np.ones(1, kind[0]) if isinstance(kind, tuple) else kind for kind in kinds]
    try:
        with np.errstate(all="ignore"):
            result = function(*samples).dtype.name
    except (TypeError, ValueError, OverflowError):
        return None
    if name == "where":
        return name, [None, result, result], result
    if name == "isclose":
        types = {kind[0] for kind in kinds if isinstance(kind, tuple)}
        is_simple = types in ({"float32"}, {"float64"}) and (
            isinstance(kinds[1], tuple) or types == {"float64"}
        )
        return (name, [*types] * 2, result) if is_simple else None
    # NumPy drops a bound that is out of the range of the integers in x.
    if name == "clip" and "float" in result and "int" in str(kinds[0]) and int in map(type, kinds):
        return None
    if name in _WITHOUT_UFUNC:
        return name, [result] * len(kinds), result
    # NumPy raises if any integer exponent is negative, and leaves the reciprocal of the integer 0 undefined.
    if "float" not in result and (name == "reciprocal" or (name == "pow" and isinstance(kinds[1], tuple))):
        return None
    has_axes = any(isinstance(kind, tuple) and kind[1] for kind in kinds)
    # A scalar's operator takes no square root, which differs for -0 and -inf.
    if name == "pow" and kinds[1] == 0.5 and not (has_axes and _power_takes_roots()):
        return None
    if name == "pow" and kinds[0] == ("bool", True):  # The operator and the function differ.
        return None
    given = [
        each.dtype if isinstance(each, np.ndarray) else np.dtype(bool) if each is True else type(each)
        for each in samples
    ]
    return name, [each.name for each in function.resolve_dtypes((*given, None))[:-1]], result


def is_usual_mode() -> bool:
    """Dyad notices no floating-point error, so NumPy does each step while those must be raised."""
    return set(np.geterr().values()) <= {"ignore", "warn"}


# Each function below takes the arguments of NumPy's, and gives None if NumPy must do the call.


def _where(*operands: object) -> Any:
    return record("where", *operands) if len(operands) == 3 else None


def _clip(a: Any, a_min: Any = None, a_max: Any = None, out: Any = None, **others: Any) -> Any:
    if a_min is None and a_max is None:
        a_min, a_max = others.pop("min", None), others.pop("max", None)
    if others or type(a) in (bool, int, float):
        return None
    return record_clip(a, a_min, a_max, out)


def _round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    if (
        out is not None
        or a.dtype not in (np.float32, np.float64)
        or type(decimals) is not int
        or abs(decimals) > 22
    ):
        return None
    scale = 10.0 ** abs(decimals)
    if decimals == 0:
        return np.rint(a)
    return np.rint(a * scale) / scale if decimals > 0 else np.rint(a / scale) * scale


def _nan_to_num(x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    if (
        copy is not True
        or not x.ndim
        or x.dtype.kind != "f"
        or not x.dtype.isnative
        or not {*map(type, (nan, posinf, neginf))} <= {int, float, type(None)}
    ):
        return None
    if (str(nan), posinf, neginf) == ("0.0", None, None):
        return record("nan_to_num", x)
    largest = float(np.finfo(x.dtype).max)
    result = np.where(x == np.inf, largest if posinf is None else posinf, x)
    result = np.where(x == -np.inf, -largest if neginf is None else neginf, result)
    return np.where(np.isnan(x), nan, result)


def _isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    if not {type(rtol), type(atol)} <= {int, float}:
        return None
    close = record("isclose", a, b, extras=(float(rtol), float(atol)))
    return close | (np.isnan(a) & np.isnan(b)) if equal_nan and close is not None else close


def _full_like(a: Any, fill_value: Any, dtype: Any = None, *more: object, **others: object) -> Any:
    if more or others or type(fill_value) not in (bool, int, float):
        return None
    return a._filled(fill_value, a.dtype if dtype is None else np.dtype(dtype))


def _astype(x: Any, dtype: Any, *more: object, copy: bool = True, **others: object) -> Any:
    if more or others:
        return None
    return x if not copy and x.dtype == dtype else x._filled(x, np.dtype(dtype))


def _copy(a: Any, *more: object, **others: object) -> Any:
    return None if more or others else a._filled(a, a.dtype)


def _copy_in_c_order(a: Any, *more: object, **others: object) -> Any:
    return (
        _copy(a, *more, **others)
        if a.ndim == 1 or (_core.home_of(a) is not None and a._like.flags.c_contiguous)
        else None
    )


def _polyval(p: Any, x: Any) -> Any:
    if (
        type(p) not in (list, tuple, np.ndarray)
        or type(x) is not NumPyTerm
        or any(isinstance(each, Term) for each in p)
    ):
        return None
    total = np.zeros_like(x)
    for coefficient in np.asarray(p):
        total = total * x + coefficient
    return total


def _on_stand_ins(function: Callable[..., Any]) -> Callable[..., Any]:
    """Such a function looks only at shapes and types."""

    def stand_in(value: Any) -> Any:
        return np.broadcast_to(np.empty((), value.dtype), value.shape) if isinstance(value, Term) else value

    return lambda *arguments, **keywords: function(
        *map(stand_in, arguments), **{key: stand_in(value) for key, value in keywords.items()}
    )


# These go by name, since CuPy's functions have the same.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "where": _where,
    "clip": _clip,
    "round": _round,
    "around": _round,
    "nan_to_num": _nan_to_num,
    "isclose": _isclose,
    "full_like": _full_like,
    "zeros_like": lambda a, *more, **others: _full_like(a, False, *more, **others),
    "empty_like": lambda prototype, *more, **others: _full_like(prototype, False, *more, **others),
    "ones_like": lambda a, *more, **others: _full_like(a, True, *more, **others),
    "astype": _astype,
    "copy": _copy,
    "polyval": _polyval,
    "real": lambda val: val,
    "atleast_1d": lambda *arrays: arrays[0] if len(arrays) == 1 and arrays[0].ndim else None,
}
FUNCTIONS |= {
    name: _on_stand_ins(getattr(np, name))
    for name in ("shape", "ndim", "size", "result_type", "iscomplexobj", "isrealobj", "can_cast")
}
_RECORDED = {getattr(np, name): recorded for name, recorded in FUNCTIONS.items() if hasattr(np, name)}
_RECORDED |= _numpy_reductions.RECORDED


class NumPyLikeTerm(Term):
    """Has what the arrays of NumPy and CuPy share."""

    __slots__ = ()

    _METHODS: ClassVar = {
        "astype": _astype,
        "copy": _copy_in_c_order,
        "clip": _clip,
        "round": _round,
    } | _numpy_reductions.METHODS
    _type_for = staticmethod(type_for)
    __getitem__ = Term._get_item
    __array_ufunc__ = Term._apply_ufunc

    def _call_ufunc(self, ufunc: Any, method: str, *inputs: object, **keywords: Any) -> Any:
        result = _numpy_reductions.reduce_by_ufunc(ufunc, *inputs, **keywords) if method == "reduce" else None
        return call_ufunc(ufunc, method, *inputs, **keywords) if result is None else result

    @staticmethod
    def _is_plain_value(value: object) -> bool:
        return Term._is_plain_value(value) or isinstance(value, np.number | np.bool_ | np.dtype)

    @staticmethod
    def _owns_its_memory(value: object) -> bool:
        return type(value) is np.ndarray and value.base is None and value.dtype != object

    @property
    def real(self) -> Any:
        return self

    def __array_namespace__(self, **options: object) -> Any:
        return self._like.__array_namespace__(**options)

    def _filled(self, value: object, dtype: Any, out: object = None) -> Any:
        return super()._filled(value, _name_of(dtype), out)

    def __array_function__(
        self, function: Any, _types: object, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        result = try_to_record(_RECORDED.get(function), arguments, keywords)
        if result is not None:
            return result
        return call_library(function.__name__, function, arguments, keywords)


_name_of = functools.lru_cache(64)(str)  # str takes microseconds for a type.


# These would keep a term that claimed to be an ndarray, for their compiled code. They convert other objects.
_PANDAS_CONSTRUCTORS = ("pandas.core.construction", "pandas.core.indexes.base")


@_core.final_class
class NumPyTerm(NumPyLikeTerm, _core.TermWithBuffer):
    __slots__ = ()

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """isinstance asks this. NumPy's C code asks for the true class, so it is not misled."""
        is_for_pandas = sys._getframe(1).f_globals.get("__name__", "").startswith(_PANDAS_CONSTRUCTORS)
        return type(self) if is_for_pandas else np.ndarray
