"""Puts arrays in place of the terms that a body has returned or stored, once its call has ended."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _core
from ._places import ATOMS, Place, get, is_instance, place_of, put
from ._reach import Reach

# A term may be where no search finds it, as in a generator. It then goes on standing for its array.
_MOST_OBJECTS = 10_000
_MOST_DEPTH = 30


def _lender_of(array: Any) -> Any:
    """numpy.asarray of a term gives a view of its array, where the plain function has the array itself."""
    owner: object = array.base.obj if type(array.base) is memoryview else None
    if isinstance(owner, _core.Borrower):
        lender = owner.array
        if type(array) is type(lender) and array.__array_interface__ == lender.__array_interface__:
            return lender
    return array


class _Search:
    def __init__(self, reach: Reach, terms: list[Callable[[], object]], attributes: set[str] | None) -> None:
        self._reach, self._terms, self._attributes = reach, terms, attributes
        self._seen: dict[int, object] = {}

    def _goes_on(self) -> bool:
        while self._terms and self._terms[-1]() is None:
            self._terms.pop()
        return bool(self._terms) and len(self._seen) < _MOST_OBJECTS

    def replaced(self, value: Any, depth: int = 0) -> Any:
        cls = type(value)
        if cls in ATOMS:
            return value
        if issubclass(cls, _core.Term):
            array = _core.ended_array(value)
            return value if array is None else array
        if is_instance(value, "numpy", "ndarray"):
            return _lender_of(value)
        if issubclass(cls, tuple) and depth < _MOST_DEPTH:
            items = [self.replaced(each, depth + 1) for each in value]
            if all(map(operator.is_, items, value)):
                return value
            # A named tuple of C's, such as the result of torch.max, takes its items as one argument.
            return cls(items) if hasattr(cls, "n_sequence_fields") else tuple.__new__(cls, items)
        if id(value) not in self._seen and depth < _MOST_DEPTH and self._goes_on():
            self._seen[id(value)] = value
            self.replace_in(self._reach.places_in(value, self._attributes), depth + 1)
        return value

    def replace_in(self, places: Iterable[Place], depth: int = 0) -> None:
        for place in places:
            if not self._goes_on():
                return
            if (new := self.replaced(get(place), depth)) is not get(place):
                put(place, new)


def replace_terms(
    reach: Reach, result: object, others: Sequence[object], terms: list[Callable[[], object]]
) -> object:
    """Gives the result without terms. `others` are the arguments that were no terms, and `terms` are weak."""
    result = _Search(reach, terms, None).replaced(result)
    roots = [*map(place_of, others), *reach.variables, place_of(reach.function)]
    for attributes in (reach.attributes, None):  # The first search is the quicker.
        _Search(reach, terms, attributes).replace_in(roots)
    return result
