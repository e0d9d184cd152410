"""Python's operators and NumPy's reducing methods, on Dyad's functions."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

from . import _core, _reductions
from . import _functions as functions

Self = TypeVar("Self", bound="Operators")


def is_operand(value: object) -> bool:
    return (
        isinstance(value, int | float | Operators | _core.Term)
        or _core.has_buffer(value)
        or hasattr(value, "__dlpack__")
        or hasattr(value, "__cuda_array_interface__")
    )


def _operator(function: Callable[..., Any], is_reflected: bool = False) -> Callable[[Self, object], Self]:
    def method(self: Any, other: object) -> Any:
        try:
            return function(other, self) if is_reflected else function(self, other)
        except TypeError:
            if is_operand(other):
                raise
            return NotImplemented

    return method


class _ReducingMethod(Protocol):
    def __get__(self, instance: Self, owner: type | None = None) -> Callable[..., Self]: ...


def _reduction(name: str) -> _ReducingMethod:
    function = _reductions.NATIVE[name]

    def method(self: Any, /, axis: Any = None, **options: Any) -> Any:
        # numpy.sum calls this method, and may pass keywords that only NumPy has.
        if "numpy" in sys.modules and not options.keys().isdisjoint(("where", "initial", "mean")):
            return getattr(sys.modules["numpy"].asarray(self), name)(axis, **options)
        return function(self, axis, **options)

    method.__name__, method.__doc__ = name, f"Gives dyad.{name} of this array."
    return cast(_ReducingMethod, method)


def _divmod(x: object, y: object) -> tuple[Any, Any]:
    return functions.floor_divide(x, y), functions.remainder(x, y)


class Operators:
    __slots__ = ()

    __add__, __radd__ = _operator(functions.add), _operator(functions.add, True)
    __sub__, __rsub__ = _operator(functions.subtract), _operator(functions.subtract, True)
    __mul__, __rmul__ = _operator(functions.multiply), _operator(functions.multiply, True)
    __truediv__, __rtruediv__ = _operator(functions.divide), _operator(functions.divide, True)
    __floordiv__, __rfloordiv__ = _operator(functions.floor_divide), _operator(functions.floor_divide, True)
    __mod__, __rmod__ = _operator(functions.remainder), _operator(functions.remainder, True)
    __pow__, __rpow__ = _operator(functions.pow), _operator(functions.pow, True)
    __and__, __rand__ = _operator(functions.bitwise_and), _operator(functions.bitwise_and, True)
    __or__, __ror__ = _operator(functions.bitwise_or), _operator(functions.bitwise_or, True)
    __xor__, __rxor__ = _operator(functions.bitwise_xor), _operator(functions.bitwise_xor, True)
    __lshift__, __rlshift__ = _operator(functions.left_shift), _operator(functions.left_shift, True)
    __rshift__, __rrshift__ = _operator(functions.right_shift), _operator(functions.right_shift, True)
    __divmod__: Callable[[Any, object], tuple[Any, Any]] = _operator(_divmod)
    __rdivmod__: Callable[[Any, object], tuple[Any, Any]] = _operator(_divmod, True)

    __lt__, __le__ = _operator(functions.less), _operator(functions.less_equal)
    __gt__, __ge__ = _operator(functions.greater), _operator(functions.greater_equal)
    __eq__ = _operator(functions.equal)  # type: ignore[assignment]
    __ne__ = _operator(functions.not_equal)  # type: ignore[assignment]

    sum, prod, mean = _reduction("sum"), _reduction("prod"), _reduction("mean")
    var, std = _reduction("var"), _reduction("std")
    max, argmax = _reduction("max"), _reduction("argmax")
    min, argmin = _reduction("min"), _reduction("argmin")
    any, all = _reduction("any"), _reduction("all")

    def __neg__(self: Self) -> Self:
        return functions.negative(self)

    def __pos__(self: Self) -> Self:
        return functions.multiply(self, True)

    def __abs__(self: Self) -> Self:
        return functions.abs(self)

    def __invert__(self: Self) -> Self:
        return functions.invert(self)

    def astype(self: Self, dtype: object) -> Self:
        """Gives a copy of this type. A float that becomes an integer is truncated and saturated."""
        converted: Self = functions.astype(self, dtype)
        return converted

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: object, **options: Any) -> Any:
        """NumPy asks this for `ndarray + self` and `numpy.sqrt(self)`. What Dyad lacks, NumPy computes."""
        numpy = sys.modules["numpy"]
        function = functions.for_ufunc(ufunc)
        is_plain = method == "__call__" and options.keys() <= {"out", "dtype"}
        if function is not None and is_plain and all(map(is_operand, inputs)):
            [out] = options.pop("out", [None])
            return function(*inputs, out=out, **options)

        def for_numpy(value: object) -> object:
            return numpy.asarray(value) if isinstance(value, Operators) else value

        options = {
            key: tuple(map(for_numpy, value)) if key == "out" else for_numpy(value)
            for key, value in options.items()
        }
        return getattr(ufunc, method)(*map(for_numpy, inputs), **options)
