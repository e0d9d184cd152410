"""The terms of dyad.Array, and of arrays with no arithmetic of their own. Operators are Dyad's functions."""

from __future__ import annotations

import operator
from typing import Any, ClassVar

from . import _core, _functions, _reductions, ops
from ._array import Array
from ._fallback import call_library
from ._operators import Operators
from ._terms import Term

_FUNCTIONS = {row[0]: _functions.NATIVE[name] for name, row in _core.NUMPY_FUNCTIONS.items()}
_FUNCTIONS |= {row[0]: getattr(ops, name) for name, row in _core.OPS.items()}
_FUNCTIONS |= {function: _reductions.NATIVE[name] for name, function in _core.REDUCTIONS.items()}


def call_on_arrays(function_id: int, operands: tuple[object, ...], keywords: dict[str, object]) -> Any:
    """One of Dyad's functions calls this with terms, if it cannot record its step."""
    function = _FUNCTIONS[function_id]
    return call_library(f"dyad.{function.__name__}", function, operands, keywords, "out" not in keywords)


class _WithDyadsOperators(Term):
    __slots__ = ()

    _METHODS: ClassVar = {
        "astype": _functions.astype,
        "copy": lambda self: self._filled(self, self.dtype),
    } | {name: getattr(Operators, name) for name in _core.REDUCTIONS}

    __getitem__ = Term._get_item

    def _operate(self, name: str, *operands: object) -> Any:
        def on_views(*arrays: Any) -> Any:
            views = [
                Array(array) if isinstance(term, Term) else array
                for term, array in zip(operands, arrays, strict=True)
            ]
            result = getattr(operator, f"__{name}__")(*views)
            return arrays[0] if result is views[0] else result

        return call_library(f"operator.{name}", on_views, operands)

    __pos__, __divmod__, __rdivmod__ = Operators.__pos__, Operators.__divmod__, Operators.__rdivmod__

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: object, **keywords: Any) -> Any:
        if method == "__call__" and not keywords and (function := _functions.for_ufunc(ufunc)) is not None:
            return function(*inputs)
        return call_library(ufunc.__name__, getattr(ufunc, method), inputs, keywords)


@_core.final_class
class DyadTerm(_WithDyadsOperators):
    __slots__ = ()


@_core.final_class
class BufferTerm(_WithDyadsOperators, _core.TermWithBuffer):
    __slots__ = ()
