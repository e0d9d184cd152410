"""The decorator. The extension runs the body on terms; this file has what is done once or seldom."""

from __future__ import annotations

import functools
import inspect
import itertools
import sys
import types
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _core
from ._places import Place
from ._purity import Survey, survey
from ._reach import Reach

_KEYWORDS = ("out", "dtype", "stream")


class Setup(NamedTuple):
    """The extension reads these fields by position."""

    function: Callable[..., Any]
    keywords: tuple[str | None, ...]  # It has None for each keyword that the function takes itself.
    variables: tuple[Place, ...]
    reach: Reach
    repeats: _core.Repeats
    survey: Callable[[tuple[object, ...]], Survey | None]
    holder: list[Survey | None]  # It keeps the survey that `repeats` goes by.
    bindings: tuple[tuple[Place, object], ...]


class Pass(NamedTuple):
    """One call of the engine."""

    shape: tuple[int, ...]
    steps: int
    reads: int
    writes: int
    ended_by: str


@dataclass
class Explanation:
    """What `Fused.explain` found. Print it, or read its fields."""

    passes: list[Pass] = field(default_factory=list)
    # Tells why an array arrived as it is, and not as a term.
    plain_arrays: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = ["1 pass" if len(self.passes) == 1 else f"{len(self.passes)} passes"]
        for number, (shape, steps, reads, writes, ended_by) in enumerate(self.passes, 1):
            lines.append(
                f"{number}. shape {shape}, steps {steps}, reads {reads}, writes {writes}; ended by {ended_by}"
            )
        return "\n".join(lines + [f"An array was not fused: {reason}." for reason in self.plain_arrays])

    def _add_pass(self, *fields: Any) -> None:
        self.passes.append(Pass(*fields))


def _is_column(value: object) -> bool:
    return isinstance(value, tuple | list)


class Fused(_core.Fused):
    """A function that `fuse` has made. Any number of threads may call it."""

    __module__ = "dyad"
    __wrapped__: Callable[..., Any]
    __qualname__: str

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise TypeError(
                f"fuse takes a function, but got {function!r}; put @dyad.fuse directly above the def"
            )
        functools.update_wrapper(self, function, updated=())

    @functools.cached_property
    def _setup(self) -> Setup:
        """This is made at the first call, since the function's globals may not exist before."""
        parameters = self._signature.parameters.values()
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
        own = {
            each.name for each in parameters if each.kind not in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL)
        }
        reach = Reach(self.__wrapped__)
        keywords = tuple(None if takes_any or name in own else name for name in _KEYWORDS)
        own_survey = functools.partial(survey, self.__wrapped__)
        return Setup(
            self.__wrapped__,
            keywords,
            reach.variables,
            reach,
            _core.Repeats(),
            own_survey,
            [None],
            reach.bindings,
        )

    @functools.cached_property
    def _signature(self) -> inspect.Signature:
        try:
            return inspect.signature(self.__wrapped__)
        except ValueError:  # It is compiled code.
            return inspect.signature(lambda *arguments, **keywords: None)

    def __repr__(self) -> str:
        return f"<dyad.Fused {getattr(self, '__qualname__', 'function')}{self._signature}>"

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        binds = instance is not None and isinstance(self.__wrapped__, types.FunctionType | Fused)
        return _Method(self, instance) if binds else self

    def __reduce__(self) -> str | tuple[Any, ...]:
        function = self.__wrapped__
        found: object = sys.modules.get(self.__module__)
        for part in getattr(self, "__qualname__", "").split("."):
            found = getattr(found, part, None)
        if found is not self:
            return Fused, (function,)
        # The decorator has taken the plain function's name, so pickle needs another way to that function.
        if self.__module__ != "__main__" or not isinstance(function, types.FunctionType):
            return self.__qualname__
        # A worker may be unable to import a script. Given a function, cloudpickle then sends its code.
        return _unpickle, (self._renamed_function,)

    @functools.cached_property
    def _renamed_function(self) -> Any:
        """A copy of the function, whose name leads here."""
        function: Any = self.__wrapped__
        copy = types.FunctionType(
            function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
        )
        functools.update_wrapper(copy, function)
        vars(copy).clear()
        vars(copy).update(vars(function))
        copy.__kwdefaults__, copy.__qualname__ = (
            function.__kwdefaults__,
            f"{function.__qualname__}._renamed_function",
        )
        return copy

    def __copy__(self) -> Fused:
        return self

    def __deepcopy__(self, _memo: object) -> Fused:
        return self

    def explain(self, /, *arguments: object, **keywords: object) -> Explanation:
        """Makes the call, and tells which passes over memory it took and what ended each."""
        explanation = Explanation()
        _core.call_with_log(self, arguments, keywords, explanation)
        return explanation

    def batch(
        self, /, *arguments: object, out: Any = None, stream: object = None, **keywords: object
    ) -> None:
        """Runs the function on many sets of arrays, in one call of the engine and, on a GPU, in few launches.

        An argument is a list with an operand for each item, or else one operand that all of them share. `out`
        is a list of arrays, or for several results a tuple of such lists. A function that works in place
        needs none.
        """
        if out is not None and "out" in self._signature.parameters:
            keywords["out"], out = out, None
        if stream is not None and "stream" in self._signature.parameters:
            keywords["stream"], stream = stream, None
        has_several = _is_column(out) and len(out) > 0 and all(map(_is_column, out))
        if out is not None and not _is_column(out):
            raise TypeError("out must be a list of arrays, or a tuple of lists")
        outs = {f"out[{i}]": each for i, each in enumerate(out)} if has_several else {"out": out}
        names = itertools.chain(self._signature.parameters, itertools.repeat("an argument"))
        given = [*outs.items(), *zip(names, arguments, strict=False), *keywords.items()]
        columns = [(name, len(each)) for name, each in given if _is_column(each)]
        if not columns:
            raise TypeError("a batch needs a list, with an operand for each item")
        first, count = columns[0]
        for name, length in columns:
            if length != count:
                raise ValueError(f"{name} has {length} items, but {first} has {count}")

        def rows(values: Iterable[Any]) -> Iterable[tuple[Any, ...]]:
            whole = [each if _is_column(each) else itertools.repeat(each, count) for each in values]
            return zip(*whole, strict=True) if whole else itertools.repeat((), count)

        nothing: list[Any] = [None] * count
        named = (
            [dict(zip(keywords, row, strict=True)) for row in rows(keywords.values())]
            if keywords
            else nothing
        )
        outputs = rows(out) if has_several else out or nothing
        _core.run_batch(self, list(zip(rows(arguments), named, outputs, strict=True)), stream)


def _unpickle(function: Callable[..., Any]) -> Fused:
    """Stored pickles name this function, so it keeps its module, name and parameters."""
    fused = Fused(function)
    fused.__qualname__ = function.__qualname__.removesuffix("._renamed_function")
    return fused


class _Method:
    """A fused function bound to an object. Unlike Python's method, it binds `explain` and `batch` too."""

    def __init__(self, function: Fused, instance: object) -> None:
        self.__func__, self.__self__ = function, instance

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        return self.__func__(self.__self__, *arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name in ("explain", "batch"):
            return functools.partial(getattr(self.__func__, name), self.__self__)
        return getattr(self.__wrapped__, name)

    @property
    def __wrapped__(self) -> Any:
        return types.MethodType(self.__func__.__wrapped__, self.__self__)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Method) and self.__wrapped__ == other.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Method, (self.__func__, self.__self__)


def fuse(function: Callable[..., Any], /) -> Fused:
    """Makes a function of arrays faster. It returns and modifies what it did before.

        @dyad.fuse
        def step(p, m, g, rate):
            m *= 0.9
            m += g
            p -= rate * m

    The body runs with a Term for each array. Its element-wise steps are recorded, and then run in one pass
    over memory, or one launch on a GPU. The array's own library does any other step, which ends a pass;
    `step.explain(p, m, g, 0.1)` lists the passes. A call also takes `out`, `dtype` and `stream`.
    """
    return Fused(function)
