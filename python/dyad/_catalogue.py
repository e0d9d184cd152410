"""Makes the function of an op."""

import sys
from typing import Any

from . import _core
from ._errors import Names

OP_IDS = {name: op_id for op_id, (name, _, _) in enumerate(_core.OPS)}
_PARAMETERS = {1: ("x",), 2: ("x", "y"), 3: ("condition", "x", "y")}
_KEYWORDS = """
Each operand is an array or a number, and they broadcast together. A new result is of the arrays' own kind.

out     is an array to write to and return. It has the shape that the operands broadcast to.
dtype   is the type of a new result, in place of the one that the operands promote to.
stream  is the CUDA stream to run on, in place of the arrays' current one."""


def define(
    module: str,
    name: str,
    op: str,
    summary: str,
    *,
    takes_extras: bool = False,
    is_reversed: bool = False,
    refuses_floats: bool = False,
) -> Any:
    """Adds the function to the module, and returns it. A reversed one takes the op's y before its x."""
    inputs = _PARAMETERS[_core.OPS[OP_IDS[op]][1]]
    parameters = [*(reversed(inputs) if is_reversed else inputs), "/", *["extras=None"] * takes_extras]
    return _core.make_function(
        sys.modules[module],
        name,
        signature=f"def {name}({', '.join(parameters)}, *, out=None, dtype=None, stream=None)",
        doc=f"{summary}\n{_KEYWORDS}",
        op=OP_IDS[op],
        names=Names(inputs),
        takes_extras=takes_extras,
        is_reversed=is_reversed,
        refuses_floats=refuses_floats,
    )
