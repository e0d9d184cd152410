"""Records steps on terms, and tells the extension which types a step has in its operands' library."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._core import TYPE_NAMES
from ._types import TYPE_CODES

FUNCTION_IDS = {name: row[0] for name, row in _core.NUMPY_FUNCTIONS.items()} | {
    "copy": _core.OPS["CopyPws"][0]
}
_NAMES = {function: name for name, function in reversed(FUNCTION_IDS.items())}
_MOST_AXES = 64

# An operand, as far as a plan depends on it. An array is the name of its type, and whether it has axes. A
# number is True, 3, -3 or 3.0, which stand for all of their kind, or else an exponent of 2 or 0.5.
Kind = tuple[str, bool] | float
# The function that Dyad runs, the type that each operand is first converted to, and the result's type.
Plan = tuple[str, Sequence[str | None], str]


def record(
    name: str, *operands: object, out: object = None, dtype: object = None, extras: object = None
) -> Any:
    """Gives the step's term, with the meaning of its operands' library, or None if Dyad cannot do it."""
    return _core.record(FUNCTION_IDS[name], operands, out, dtype, extras)


def record_clip(x: Any, low: Any, high: Any, out: object = None) -> Any:
    """Either bound may be None."""
    if low is None:
        return None if high is None else record("minimum", x, high, out=out)
    return record("maximum", x, low, out=out) if high is None else record("clip", x, low, high, out=out)


def try_to_record(
    recorded: Callable[..., Any] | None, arguments: Sequence[object], keywords: dict[str, Any]
) -> Any:
    """Gives None if the library must do the call. It then raises its own error for a wrong argument."""
    try:
        return recorded and recorded(*arguments, **keywords)
    except TypeError:
        return None


def record_reduction(name: str, x: object, axis: Any, keepdims: Any, ddof: Any = 0) -> Any:
    """Gives the term of a reduction with NumPy's types, or None if the library must do the call."""
    axes = axis if type(axis) is tuple else () if axis is None else (axis,)
    for each in axes:
        if type(each) is not int or abs(each) > _MOST_AXES:
            return None
    if type(keepdims) is not bool or type(ddof) not in (int, float):
        return None
    return _core.record_reduction(_core.REDUCTIONS[name], x, axis, keepdims, ddof)


def bind(
    names: Sequence[str], arguments: Sequence[object], keywords: dict[str, Any]
) -> dict[str, Any] | None:
    """Gives each argument under the name of its parameter, or None if some are repeated or have none."""
    for name in keywords:
        if name not in names[len(arguments) :]:
            return None
    if not arguments:
        return keywords
    return dict(zip(names, arguments, strict=False), **keywords) if len(arguments) <= len(names) else None


def type_name_of(term: object) -> str:
    """Gives "" for a term whose array Dyad can no longer read, such as a tensor that now requires grad."""
    try:
        return TYPE_NAMES[_core.type_of(term)]
    except TypeError:
        return ""


def plan(
    library_plan: Callable[[str, list[Kind]], Plan | None],
    function: int,
    kinds: list[Kind],
    wanted: str | None,
) -> tuple[int, list[int | None], int] | None:
    """The extension asks once for each function and kinds of operands. Only a copy has a wanted type."""
    name = _NAMES[function]
    chosen = _plan_copy(kinds[1], wanted) if wanted else library_plan(name, kinds)
    if chosen is None or not {*chosen[1], chosen[2]} <= {*TYPE_NAMES, None}:
        return None
    name, types, result = chosen
    if name == "pow" and "float" in result and kinds[1] in (2, 0.5):
        if kinds[1] == 0.5 and result.endswith("16"):
            return None
        name, types = "square" if kinds[1] == 2 else "sqrt", types[:1]  # The libraries do the same.
    return FUNCTION_IDS[name], [TYPE_CODES[each] if each else None for each in types], TYPE_CODES[result]


def _plan_copy(source: Kind, wanted: str) -> Plan | None:
    if not isinstance(source, tuple):
        return "copy", [None, wanted], wanted
    own, has_axes = source
    # Dyad saturates where the libraries wrap or raise, and each rounds in its own way on the way to 16 bits.
    truncates = "int" in wanted and own != wanted and ("float" in own or not has_axes)
    rounds_twice = wanted.endswith("float16") and own not in (wanted, "float32", "bool", "int8", "uint8")
    if truncates or rounds_twice or (wanted == "float32" and own.endswith("int64")):
        return None
    return "copy", [None, None], wanted
