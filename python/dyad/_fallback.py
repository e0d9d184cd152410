"""Lets a term's library do a call that Dyad cannot record."""

from __future__ import annotations

import collections
import operator
from collections.abc import Callable, Sequence
from typing import Any

from . import _core

# A call of one of these changes nothing, if it gets only one array.
_ONLY_READING = frozenset(
    """all allclose amax amin any argmax argmin bool count_nonzero cumsum float getitem int item max mean
    median min nanmax nanmean nanmin nansum norm prod ravel repr reshape squeeze std str sum tolist transpose
    unsqueeze var view""".split()
)
# These methods of a tensor may move its memory, and so that of all its views. So may a call with `out`.
MOVING = frozenset({"resize_", "resize_as_", "share_memory_"})
_CONTAINERS = (tuple, list, collections.deque)
PLAIN_VALUES = (bool, int, float, complex, str, bytes, slice, type, type(None), type(...))


def _collect(value: Any, terms: list[Any], others: list[object]) -> None:
    if isinstance(value, _core.Term):
        terms.append(value)
    elif isinstance(value, _CONTAINERS):
        for each in value:
            _collect(each, terms, others)
    elif not isinstance(value, PLAIN_VALUES):
        others.append(value)


def _with_arrays(value: Any, arrays: dict[int, object]) -> Any:
    if isinstance(value, _CONTAINERS):
        items = [_with_arrays(each, arrays) for each in value]
        if any(map(operator.is_not, items, value)):
            return tuple(items) if isinstance(value, tuple) else items
    return arrays.get(id(value), value)


def call_library(
    name: str,
    function: Callable[..., Any],
    arguments: Sequence[object],
    keywords: dict[str, Any] | None = None,
    only_reads: bool = False,
) -> Any:
    """Computes the terms among the arguments, calls the function on their arrays, and goes on recording."""
    terms: list[Any] = []
    others: list[object] = []
    _collect((arguments, *(keywords or {}).values()), terms, others)
    if not terms:  # NumPy has found them in another kind of container, and would only ask them again.
        function = getattr(function, "_implementation", function)
    elif terms[0]._MAY_MOVE and (name in MOVING or (keywords and keywords.get("out") is not None)):
        terms += _core.terms_beside(terms[0])
    if name in _ONLY_READING and len(terms) == 1 and not others:
        # The fourth parameter of numpy.median lets it sort its array.
        only_reads = name != "median" or (len(arguments) < 4 and "overwrite_input" not in (keywords or ()))
    arrays = _core.compute(terms, not only_reads, name)
    by_term = dict(zip(map(id, terms), arrays, strict=True))
    keywords = {key: _with_arrays(value, by_term) for key, value in (keywords or {}).items()}
    try:
        result = function(*_with_arrays(arguments, by_term), **keywords)
    finally:
        if not only_reads:
            for term in terms:
                _core.refresh(term)
    return _with_terms(result, name, terms, arrays, others) if terms else result


def _with_terms(result: Any, name: str, terms: list[Any], arrays: list[Any], others: list[object]) -> Any:
    if terms[0]._is_plain_value(result) or (name == "tolist" and isinstance(result, list)):
        return result
    if isinstance(result, tuple | list):
        items = [_with_terms(each, name, terms, arrays, others) for each in result]
        return (
            getattr(result, "_make", type(result))(items)
            if any(map(operator.is_not, items, result))
            else result
        )
    for term, array in zip(terms, arrays, strict=True):
        if result is array:
            return term
    # The body can reach the other arguments without a term, and so a view of them too.
    is_of_their_kind = type(result) in map(type, arrays)
    if is_of_their_kind and not any(each is result or _core.share_memory(each, result) for each in others):
        adopted = _core.adopt(terms[0], result)
        if adopted is not result:
            return adopted
    if not terms[0]._owns_its_memory(result):
        for term in terms:
            _core.lend(term, f"{name}, whose result may share an array's memory")
    return result
