"""What stands for an array in the body of a fused function, and how its library does what Dyad lacks.

The extension records the operators. A subclass for each library adds that library's functions and methods.
"""

from __future__ import annotations

import copy
import functools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from . import _core
from ._core import TYPE_NAMES
from ._fallback import PLAIN_VALUES, call_library
from ._steps import record, try_to_record
from ._types import TYPE_CODES, name_of_type

METHOD_NAMES: set[str] = set()  # This has the methods that any library's terms record.


def _by_library(name: str, function: Callable[..., Any], only_reads: bool = True) -> Callable[..., Any]:
    return lambda *arguments: call_library(name, function, arguments, only_reads=only_reads)


def _reflected(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, other: call_library(name, function, (other, self), only_reads=True)


def _recording_method(name: str, recorded: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Term, /, *arguments: object, **keywords: object) -> Any:
        result = try_to_record(recorded, (self, *arguments), keywords)
        return self._call_method(name, *arguments, **keywords) if result is None else result

    return method


def _is_basic(index: object) -> bool:
    return type(index) in (slice, int, type(None), type(...))


class Term(_core.Term):
    """Stands for an array in the body of a fused function, and does all that the array does.

    It knows its shape and type. Its elements are computed when something needs them.
    """

    __module__ = "dyad"
    __slots__ = ("__weakref__",)

    # Each takes a method's arguments, and gives None if the library must do the call.
    _METHODS: ClassVar[dict[str, Callable[..., Any]]] = {}
    # These attributes are the same for every array on a device.
    _SHARED_ATTRIBUTES: ClassVar[frozenset[str]] = frozenset({"device", "__array_priority__"})

    # The library can move an array's memory while the array has views.
    _MAY_MOVE: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        for name, recorded in vars(cls).get("_METHODS", {}).items():
            METHOD_NAMES.add(name)
            if name not in vars(cls):
                setattr(cls, name, _recording_method(name, recorded))

    def __new__(cls) -> Term:
        raise TypeError("only a fused call makes terms")

    @staticmethod
    def _type_for(code: int) -> Any:
        """Gives the library's object for an element type."""
        return TYPE_NAMES[code]

    @staticmethod
    def _is_plain_value(value: object) -> bool:
        """Tells whether a result of the library surely has no array in it."""
        return isinstance(value, PLAIN_VALUES)

    @staticmethod
    def _owns_its_memory(_value: object) -> bool:
        return False

    @property
    def _like(self) -> Any:
        """The term's array, or else an array of its library on its device."""
        home = _core.home_of(self)
        return _core.describe(self)[2] if home is None else home

    @property
    def shape(self) -> Any:
        home = _core.home_of(self)
        return _core.describe(self)[0] if home is None else home.shape

    @property
    def dtype(self) -> Any:
        home = _core.home_of(self)
        return self._type_for(_core.describe(self)[1]) if home is None else home.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Any:
        return math.prod(self.shape)

    def __len__(self) -> int:
        home = _core.home_of(self)
        if home is None and not self.shape:
            raise TypeError("an array with no axes has no length")
        return len(home) if home is not None else int(self.shape[0])

    def __getattr__(self, name: str) -> Any:
        like = self._like
        if name in self._SHARED_ATTRIBUTES:
            return getattr(like, name)
        if not hasattr(type(like), name) and name not in getattr(_core.home_of(self), "__dict__", ()):
            raise AttributeError(f"{type(like).__name__!r} object has no attribute {name!r}")
        if callable(getattr(type(like), name, None)):
            return functools.partial(self._call_method, name)
        if name.startswith("__"):  # Such a protocol gives an address.
            return getattr(_core.lend(self, name), name)
        return call_library(name, getattr, (self, name), only_reads=True)

    def _call_method(self, name: str, /, *arguments: object, **keywords: object) -> Any:
        if name in ("data_ptr", "__dlpack__"):
            _core.lend(self, name)

        def method(array: object, /, *arguments: object, **keywords: object) -> object:
            return getattr(array, name)(*arguments, **keywords)

        return call_library(name, method, (self, *arguments), keywords)

    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(value, Term):
            value = _core.lend(value, name)
        call_library(name, setattr, (self, name, value))

    def _operate(self, name: str, *operands: object) -> Any:
        """The extension calls this for an operator that it cannot record."""
        is_in_place = name.startswith("i") and name != "invert"
        function = getattr(operator, f"__{name}__")
        return call_library(f"operator.{name}", function, operands, only_reads=not is_in_place)

    def _view(self, key: object) -> Any:
        """Gives the term for a basic index, for which pending writes may stay pending, or else None."""
        if not (all(map(_is_basic, key)) if type(key) is tuple else _is_basic(key)):
            return None
        home = _core.home_of(self)
        if home is None:
            [home] = _core.compute([self], False, "a slice of a computed value")
        view = _core.adopt(self, home[key])
        return view if isinstance(view, Term) else None

    def _get_item(self, key: object) -> Any:
        """The extension makes this __getitem__, in a way that does not make every term a sequence."""
        view = self._view(key)
        return (
            call_library("indexing", operator.getitem, (self, key), only_reads=True) if view is None else view
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        is_whole = key is ... or (type(key) is slice and key == slice(None) and self.shape)
        target = self if is_whole else self._view(key)
        if target is not None:
            written = target._assign(value)
        elif type(value) in (bool, int, float) and self._is_mask(key):
            written = record("where", key, value, self, out=self)
        else:
            written = None
        if written is None:
            call_library("item assignment", operator.setitem, (self, key, value))

    def _is_mask(self, key: Any) -> bool:
        return bool(
            getattr(key, "shape", None) == self.shape and key.dtype == self._type_for(TYPE_CODES["bool"])
        )

    def _assign(self, value: object) -> Any:
        return self._filled(value, self.dtype, out=self)

    def _filled(self, value: object, dtype: object, out: object = None) -> Any:
        """Records the value, converted to the type and broadcast with this term."""
        name = name_of_type(dtype)
        return record("copy", self, value, dtype=name, out=out) if name in TYPE_CODES else None

    def __iter__(self) -> Iterator[Any]:
        if self.ndim < 2:
            return iter(_core.lend(self, "a loop over its elements"))
        return map(self._get_item, range(len(self)))

    def __array__(self, *arguments: object, **keywords: object) -> Any:
        return _core.lend(self, "numpy.asarray").__array__(*arguments, **keywords)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _core.lend(self, "pickle").__reduce_ex__(protocol)

    def __deepcopy__(self, _memo: object) -> Any:
        return call_library("copy.deepcopy", copy.deepcopy, (self,), only_reads=True)

    def __hash__(self) -> int:
        return hash(_core.compute([self], False, "hash")[0])

    __copy__ = _by_library("copy.copy", copy.copy)
    __repr__, __str__ = _by_library("repr", repr), _by_library("str", str)
    __format__ = _by_library("format", format)
    __bool__, __index__ = _by_library("bool", bool), _by_library("int", operator.index)
    __int__, __float__ = _by_library("int", int), _by_library("float", float)
    __complex__, __contains__ = _by_library("complex", complex), _by_library("in", operator.contains)
    __matmul__, __rmatmul__ = _by_library("@", operator.matmul), _reflected("@", operator.matmul)
    __imatmul__ = _by_library("@=", operator.imatmul, only_reads=False)
    __divmod__, __rdivmod__ = _by_library("divmod", divmod), _reflected("divmod", divmod)
    __round__, __trunc__ = _by_library("round", round), _by_library("math.trunc", math.trunc)
    __pos__ = _by_library("operator.pos", operator.pos)
