"""The reductions, under NumPy's names and with NumPy's meanings."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from ._signatures import Reduction, Spread

_SUMMARIES = {
    "sum": "Gives the sum of the elements. That of integers or bools has 64 bits.",
    "prod": "Gives the product of the elements. That of integers or bools has 64 bits.",
    "mean": "Gives the mean of the elements. That of integers or bools is a float64.",
    "var": "Gives the sum of the squared deviations from the mean, over the count less `ddof`.",
    "std": "Gives the square root of `var`.",
    "max": "Gives the largest element, or NaN if there is one.",
    "min": "Gives the smallest element, or NaN if there is one.",
    "argmax": "Gives the index of the first largest element, or of the first NaN.",
    "argmin": "Gives the index of the first smallest element, or of the first NaN.",
    "any": "Tells whether any element is not zero.",
    "all": "Tells whether no element is zero.",
}
_KEYWORDS = """
axis      is an axis or a tuple of axes to reduce. None stands for all of them.
keepdims  keeps those axes with an extent of 1, so that the result broadcasts with x.
out       is an array of the result's shape to write to and return.
dtype     is the type of a new result. If it is wider, the sum or product is taken in it.
stream    is the CUDA stream to run on, in place of the array's current one."""


def _define(name: str) -> Any:
    ddof = "ddof=0, " if name in ("var", "std") else ""
    signature = f"def {name}(x, /, axis=None, *, keepdims=False, {ddof}out=None, dtype=None, stream=None)"
    doc = f"{_SUMMARIES[name]}\n{_KEYWORDS}"
    return _core.make_reduction(sys.modules["dyad"], name, signature, doc, _core.REDUCTIONS[name], bool(ddof))


NATIVE = {name: _define(name) for name in _core.REDUCTIONS}
globals().update(NATIVE)

__all__ = ["all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "std", "sum", "var"]

# These are for type checkers.
sum: Reduction
prod: Reduction
mean: Reduction
var: Spread
std: Spread
max: Reduction
min: Reduction
argmax: Reduction
argmin: Reduction
any: Reduction
all: Reduction
