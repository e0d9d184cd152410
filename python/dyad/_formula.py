"""Records a Python function as a formula, which runs in one pass over memory."""

from __future__ import annotations

import functools
import inspect
import itertools
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from . import _core
from ._operators import Operators, is_operand

_KEYWORDS = ("out", "dtype", "stream")


class Term(Operators):
    """Stands for an array while `fuse` records a function. Dyad's functions and operators take it."""

    __module__ = "dyad"
    __slots__ = ("_formula", "_value")

    def __init__(self, formula: _core.Formula, value: int) -> None:
        self._formula = formula
        self._value = value

    def __repr__(self) -> str:
        return f"<dyad.Term: value {self._value} of a formula>"

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no value while its formula is recorded; choose with dyad.where, not `if`")

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a term has no value while its formula is recorded; a formula takes only Dyad's ops")


def _value_in(formula: _core.Formula, operand: Any) -> int:
    if isinstance(operand, Term):
        if operand._formula is not formula:
            raise ValueError("a term of one formula is used in another")
        return operand._value
    # A NumPy scalar keeps its type, as it does outside a formula.
    if isinstance(operand, getattr(sys.modules.get("numpy"), "generic", ())):
        number = formula.add_number(operand.item())
        return formula.add_step(_core.OPS["CopyPws"][0], [number, number], (), operand.dtype)
    if isinstance(operand, int | float):
        return formula.add_number(operand)
    advice = "; pass an array as an argument" if is_operand(operand) else ""
    raise TypeError(f"a formula has only terms and numbers, but got {type(operand).__name__}{advice}")


def _require_no_output(out: object, stream: object) -> None:
    if out is not None or stream is not None:
        raise TypeError("a step of a formula takes no out or stream; pass them to the fused function")


def record(
    op: int, operands: Sequence[object], extras: Sequence[float], dtype: object, out: object, stream: object
) -> Term:
    """An op's function calls this in place of the engine, if an operand is a term."""
    _require_no_output(out, stream)
    formula = next(operand._formula for operand in operands if isinstance(operand, Term))
    return Term(formula, formula.add_step(op, [_value_in(formula, each) for each in operands], extras, dtype))


class _Recording(NamedTuple):
    program: _core.Program
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    gives_tuple: bool


class Fused:
    """A function that `fuse` has made. Any number of threads may call it."""

    __module__ = "dyad"

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        for name, parameter in self._signature.parameters.items():
            if name in _KEYWORDS:
                raise TypeError(f"a formula cannot have a parameter named {name}, which its calls take")
            if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
                raise TypeError(
                    f"the parameter {name} of a formula must be one that can be passed by position"
                )
        self._recordings: dict[int, _Recording] = {}  # by the number of arguments, which *args lets vary
        functools.update_wrapper(self, function, updated=())

    def __repr__(self) -> str:
        return f"<dyad.Fused {getattr(self, '__qualname__', 'formula')}{self._signature}>"

    def __call__(
        self,
        /,
        *arguments: object,
        out: Any = None,
        dtype: object = None,
        stream: object = None,
        **named: object,
    ) -> Any:
        """Runs the formula. `out` is an array, or a tuple with one for each result."""
        if named or len(arguments) not in self._recordings:
            arguments = self._bind(arguments, named)
        program, _, _, gives_tuple = self._recordings[len(arguments)]
        results = program.run(arguments, out if out is None or type(out) is tuple else (out,), dtype, stream)
        if results is None:
            return self._inline(arguments, out, dtype, stream)
        return results if gives_tuple else results[0]

    def batch(self, /, *arguments: object, out: Any, stream: object = None, **named: object) -> None:
        """Runs the formula on many sets of arrays, in one call and, on a GPU, in few launches.

        An argument is a list with an operand for each item, or else one operand that all of them share. `out`
        is a list of arrays, or for several results a tuple of such lists. Every item is checked before any is
        written.
        """
        if named or len(arguments) not in self._recordings:
            arguments = self._bind(arguments, named)
        program, inputs, outputs, gives_tuple = self._recordings[len(arguments)]
        outs = out if gives_tuple else (out,)
        if not isinstance(outs, tuple | list) or not all(isinstance(each, tuple | list) for each in outs):
            raise TypeError(f"out must be {'a tuple of lists' if gives_tuple else 'a list'} of arrays")
        if len(outs) != len(outputs):
            raise TypeError(f"the formula has {len(outputs)} results, but out has {len(outs)}")
        count = len(outs[0])
        for name, column in zip(inputs + outputs, (*arguments, *outs), strict=True):
            if isinstance(column, tuple | list) and len(column) != count:
                raise ValueError(f"{name} has {len(column)} items, but {outputs[0]} has {count}")
        columns = [
            each if isinstance(each, tuple | list) else itertools.repeat(each, count) for each in arguments
        ]
        program.run_batch(tuple(zip(*columns, strict=True)), tuple(zip(*outs, strict=True)), stream)

    def _bind(self, arguments: tuple[object, ...], named: dict[str, object]) -> tuple[object, ...]:
        """Puts the arguments in order, and records the formula for their number if that is new."""
        bound = self._signature.bind(*arguments, **named)
        bound.apply_defaults()
        if len(bound.args) not in self._recordings:
            names: list[str] = []
            for name, value in bound.arguments.items():
                is_many = self._signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL
                names += [f"{name}[{i}]" for i in range(len(value))] if is_many else [name]
            self._recordings[len(names)] = self._record(tuple(names))
        return bound.args

    def _record(self, inputs: tuple[str, ...]) -> _Recording:
        if not inputs:
            raise TypeError("a formula needs an argument")
        formula = _core.Formula(len(inputs))
        returned = self._function(*(Term(formula, i) for i in range(len(inputs))))
        gives_tuple = isinstance(returned, tuple)
        results = [_value_in(formula, result) for result in (returned if gives_tuple else [returned])]
        outputs = tuple(f"out[{i}]" for i in range(len(results))) if gives_tuple else ("out",)
        return _Recording(_core.Program(formula, results, inputs, outputs), inputs, outputs, gives_tuple)

    def _inline(self, arguments: tuple[object, ...], out: object, dtype: object, stream: object) -> Any:
        """Another formula is calling this one, whose steps become its own."""
        _require_no_output(out, stream)
        if dtype is not None:
            raise TypeError("a formula inside another takes no dtype; convert its result with astype")
        return self._function(*arguments)


def fuse(function: Callable[..., Any], /) -> Fused:
    """Makes a function of Dyad's ops and operators run in one pass over memory, or one launch on a GPU.

    At the first call, the function runs once with a Term for each argument, and returns a term or a tuple
    of up to 64. The formula takes arrays of any types and layouts, numbers that may change at each call,
    and out, dtype and stream. Its results have the bits that its steps would give one by one.

        @dyad.fuse
        def step(p, m, g, rate):
            m = m * 0.9 + g
            return p - rate * m, m

        step(p, m, g, 1e-3, out=(p, m))
    """
    return Fused(function)
