# The types of the native functions. A result is the `out` that was given, or else of the operands' own kind.

from collections.abc import Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias, TypedDict, TypeVar, overload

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

class _Axes(_Options, total=False):
    keepdims: bool

class _SpreadOptions(_Axes, total=False):
    ddof: float

_Axis: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None

# The result of a NumPy array may be a scalar.
class Reduction(Protocol):
    @overload
    def __call__(self, x: object, /, axis: _Axis = None, *, out: _T, **options: Unpack[_Axes]) -> _T: ...
    @overload
    def __call__(self, x: Array, /, axis: _Axis = None, **options: Unpack[_Axes]) -> Array: ...
    @overload
    def __call__(self, x: object, /, axis: _Axis = None, **options: Unpack[_Axes]) -> Any: ...

class Spread(Protocol):
    @overload
    def __call__(
        self, x: object, /, axis: _Axis = None, *, out: _T, **options: Unpack[_SpreadOptions]
    ) -> _T: ...
    @overload
    def __call__(self, x: Array, /, axis: _Axis = None, **options: Unpack[_SpreadOptions]) -> Array: ...
    @overload
    def __call__(self, x: object, /, axis: _Axis = None, **options: Unpack[_SpreadOptions]) -> Any: ...

class CatalogueOp(Protocol):
    def __call__(
        self,
        *operands: object,
        extras: Sequence[float] | None = None,
        out: object = None,
        **options: Unpack[_Options],
    ) -> Any: ...
