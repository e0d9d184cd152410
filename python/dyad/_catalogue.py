"""Makes Python's functions from the engine's tables."""

import sys
from typing import Any

from . import _core

_PARAMETERS = {"atan2": ("y", "x"), "where": ("condition", "x", "y"), "Where": ("condition", "x", "y")}
_KEYWORDS = """
Each operand is an array or a number, and they broadcast together. A new result is of the arrays' own kind.

out     is an array to write to and return. It has the shape that the operands broadcast to.
dtype   is the type of a new result, in place of the one that the operands promote to.
stream  is the CUDA stream to run on, in place of the arrays' current one."""


def _define(module: str, name: str, row: tuple[int, int, int], summary: str) -> Any:
    function_id, arity, extra_count = row
    inputs = _PARAMETERS.get(name, ("x", "y", "z")[:arity])
    parameters = [*inputs, "/"]
    if extra_count > 0:
        parameters.append("extras=None")
        summary += f" Its extra parameters are the sequence `extras`, of length {extra_count}."
    signature = f"def {name}({', '.join(parameters)}, *, out=None, dtype=None, stream=None)"
    doc = f"{summary}\n{_KEYWORDS}"
    return _core.make_function(
        sys.modules[module], name, signature, doc, function_id, inputs, extra_count > 0
    )


def define_all(module: str, table: dict[str, tuple[int, int, int]], summary: str) -> dict[str, Any]:
    """Gives the module's function for each name in the table. The summary has {} for the name."""
    by_row: dict[tuple[int, int, int], Any] = {}
    for name, row in table.items():
        if row not in by_row:
            by_row[row] = _define(module, name, row, summary.format(name))
    return {name: by_row[row] for name, row in table.items()}
