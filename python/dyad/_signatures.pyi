# The types of the native functions. A result is the `out` that was given, or else of the operands' own kind.

from collections.abc import Sequence
from typing import Any, Protocol, TypedDict, TypeVar, overload

from typing_extensions import Unpack

from ._array import Array
from ._terms import Term

_T = TypeVar("_T")
_Own = TypeVar("_Own", Array, Term)

class _Options(TypedDict, total=False):
    dtype: object
    stream: object

class Unary(Protocol):
    @overload
    def __call__(self, x: object, /, *, out: _T, **options: Unpack[_Options]) -> _T: ...
    @overload
    def __call__(self, x: float, /, **options: Unpack[_Options]) -> Any: ...
    @overload
    def __call__(self, x: _T, /, **options: Unpack[_Options]) -> _T: ...

class Binary(Protocol):
    @overload
    def __call__(self, x: object, y: object, /, *, out: _T, **options: Unpack[_Options]) -> _T: ...
    @overload
    def __call__(self, x: object, y: _Own, /, **options: Unpack[_Options]) -> _Own: ...
    @overload
    def __call__(self, x: float, y: object, /, **options: Unpack[_Options]) -> Any: ...
    @overload
    def __call__(self, x: _T, y: object, /, **options: Unpack[_Options]) -> _T: ...

class Where(Protocol):
    @overload
    def __call__(
        self, condition: object, x: object, y: object, /, *, out: _T, **options: Unpack[_Options]
    ) -> _T: ...
    @overload
    def __call__(self, condition: object, x: object, y: object, /, **options: Unpack[_Options]) -> Any: ...

class CatalogueOp(Protocol):
    def __call__(
        self,
        *operands: object,
        extras: Sequence[float] | None = None,
        out: object = None,
        **options: Unpack[_Options],
    ) -> Any: ...
