"""The terms of CuPy's arrays. This module is imported when the first of those arrives."""

from __future__ import annotations

import functools
import sys
from typing import Any, ClassVar

import cupy

from . import _core, _numpy_reductions, _numpy_terms
from ._fallback import call_library
from ._steps import Kind, Plan, record
from ._ufuncs import UFUNC_IDS, call_ufunc

_ON_INTEGERS = frozenset(
    """add subtract multiply maximum minimum equal not_equal less less_equal greater greater_equal bitwise_and
    bitwise_or bitwise_xor invert logical_and logical_or logical_xor logical_not where""".split()
)


def plan(name: str, kinds: list[Kind]) -> Plan | None:
    """Asking CuPy would launch kernels. So this takes NumPy's plan where CuPy agrees with it."""
    values = kinds[1:] if name == "where" else kinds
    arrays = [kind for kind in values if isinstance(kind, tuple)]
    types = {own for own, _ in arrays}
    floats = types & {"float32", "float64"}
    if floats:
        leading = {own for own, has_axes in arrays if has_axes} or types
        agrees = types <= floats | {"bool", "int32"} and max(floats) in leading
    else:
        agrees = (
            len(types) == 1 and len(arrays) == len(values) and "float16" not in types and name in _ON_INTEGERS
        )
    # cupy.where makes a float64 array of a float number in some versions.
    if name == "where" and len(arrays) < 2 and types != {"float64"}:
        return None
    return _numpy_terms.plan(name, kinds) if agrees else None


def _index_of(name: str, a: Any, *arguments: object, dtype: object = None, **keywords: object) -> Any:
    """CuPy's argmax has a dtype, which comes before keepdims."""
    is_as_numpys = dtype is None and len(arguments) <= 2
    return _numpy_reductions.METHODS[name](a, *arguments, **keywords) if is_as_numpys else None


@_core.final_class
class CuPyTerm(_numpy_terms.NumPyLikeTerm):
    __slots__ = ()

    _METHODS: ClassVar = {name: functools.partial(_index_of, name) for name in ("argmax", "argmin")}

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """isinstance asks this. CuPy's compiled code, which has no frame, must learn the true class."""
        return cupy.ndarray if "isinstance" in sys._getframe(1).f_code.co_names else type(self)

    def __cupy_get_ndarray__(self) -> Any:
        return _core.lend(self, "a kernel of CuPy's")

    def __cupy_override_elementwise_kernel__(self, kernel: Any, *operands: object, **keywords: object) -> Any:
        if not isinstance(kernel, cupy.ufunc):
            return call_library(kernel.name, kernel, operands, keywords)
        result = None
        if len(operands) == kernel.nin and not keywords:
            if kernel.name == "cupy_where":
                result = record("where", *operands)
            elif (function := UFUNC_IDS[kernel]) is not None:
                result = _core.record(function, operands, None, None, None)
        if result is not None:
            return result
        if len(operands) > kernel.nin:
            return call_library(kernel.name, kernel, operands, keywords)
        return call_ufunc(kernel, "__call__", *operands, **keywords)

    def __cupy_override_reduction_kernel__(
        self, kernel: Any, axis: object, dtype: object, out: object, keepdims: bool
    ) -> Any:
        return call_library(kernel.name, kernel, (self, axis, dtype, out, keepdims))
