"""Records the reductions of NumPy and CuPy. Each function gives None if the library must do the call."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ._steps import bind, record_reduction, type_name_of
from ._terms import Term

_ADDING, _CHOOSING = ("axis", "dtype", "out", "keepdims"), ("axis", "out", "keepdims")
_SPREAD = ("axis", "dtype", "out", "ddof", "keepdims")
# These are the parameters that follow the array, in their order.
_PARAMETERS: dict[str, tuple[str, ...]] = dict.fromkeys(("sum", "prod", "mean"), _ADDING)
_PARAMETERS |= dict.fromkeys(("var", "std"), _SPREAD)
_PARAMETERS |= dict.fromkeys(("max", "min", "argmax", "argmin", "any", "all"), _CHOOSING)
_OF_UFUNCS = {
    "add": "sum",
    "multiply": "prod",
    "maximum": "max",
    "minimum": "min",
    "logical_or": "any",
    "logical_and": "all",
}
_WIDE_FLOATS = ("float32", "float64")


def _reduce(name: str, /, a: Any, *arguments: object, **keywords: object) -> Any:
    given = bind(_PARAMETERS[name], arguments, keywords)
    if given is None or given.get("out") is not None or not isinstance(a, Term):
        return None
    axis, own = given.get("axis"), type_name_of(a)
    if type(axis) is tuple and name.startswith("arg"):
        return None
    if (dtype := given.get("dtype")) is not None:
        wanted = np.dtype(dtype)
        adds_integers = wanted == np.int64 and name in ("sum", "prod") and "float" not in own
        if not (adds_integers or str(wanted) in _WIDE_FLOATS):
            return None
        a = a if wanted == own else a._filled(a, wanted)
    elif own == "bfloat16" or (own == "float16" and "dtype" in _PARAMETERS[name]):
        return None  # NumPy rounds each partial sum of some axes to 16 bits.
    return record_reduction(name, a, axis, given.get("keepdims", False), given.get("ddof", 0))


def reduce_by_ufunc(ufunc: Any, array: object, /, axis: object = 0, **keywords: object) -> Any:
    """This is ufunc.reduce, whose arguments NumPy has made keywords."""
    name = _OF_UFUNCS.get(ufunc.__name__) if getattr(np, ufunc.__name__, None) is ufunc else None
    return name and _reduce(name, array, axis=axis, **keywords)


def _is_wide_float(x: object) -> bool:
    return isinstance(x, Term) and type_name_of(x) in _WIDE_FLOATS


def _norm(x: Any, ord: object = None, axis: object = None, keepdims: object = False) -> Any:
    is_euclidean = (ord is None and axis is None) or (type(axis) is int and (ord is None or ord == 2))
    total = record_reduction("sum", x * x, axis, keepdims) if is_euclidean and _is_wide_float(x) else None
    return None if total is None else np.sqrt(total)


def _count_nonzero(a: Any, axis: object = None, *, keepdims: object = False) -> Any:
    if axis is None and not keepdims and type(np.count_nonzero(1)) is int:  # It is older than 2.3.
        return None
    return record_reduction("sum", a if type_name_of(a) == "bool" else a != 0, axis, keepdims)


def _ptp(a: Any, axis: object = None, out: object = None, keepdims: object = False) -> Any:
    high = record_reduction("max", a, axis, keepdims) if out is None and _is_wide_float(a) else None
    return None if high is None else high - record_reduction("min", a, axis, keepdims)


METHODS: dict[str, Callable[..., Any]] = {name: functools.partial(_reduce, name) for name in _PARAMETERS}
RECORDED: dict[object, Callable[..., Any]] = {getattr(np, name): each for name, each in METHODS.items()}
RECORDED |= {
    np.amax: METHODS["max"],
    np.amin: METHODS["min"],
    np.linalg.norm: _norm,
    np.count_nonzero: _count_nonzero,
    np.ptp: _ptp,
}
