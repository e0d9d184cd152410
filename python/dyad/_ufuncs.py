"""Records calls of the ufuncs of NumPy, SciPy and CuPy."""

from __future__ import annotations

import sys
from typing import Any

from . import _core
from ._fallback import call_library
from ._steps import FUNCTION_IDS, record
from ._terms import Term


def call_ufunc(ufunc: Any, method: str, *inputs: object, **keywords: Any) -> Any:
    """Takes a call that has keywords, or that the extension could not record."""
    function = UFUNC_IDS[ufunc]
    out = keywords.get("out")
    if isinstance(out, tuple) and len(out) == 1:
        [out] = out
    if function is not None and method == "__call__" and out is not None:
        result = None
        if keywords.keys() == {"out"}:
            result = _core.record(function, inputs, out, None, None)
        elif (
            keywords.keys() == {"out", "where"} and isinstance(out, Term) and out._is_mask(keywords["where"])
        ):
            value = _core.record(function, inputs, None, None, None)
            if value is not None and value.dtype == out.dtype:
                result = record("where", keywords["where"], value, out, out=out)
        if result is not None:
            return result
    only_reads = out is None and method != "at"
    call = ufunc if method == "__call__" else getattr(ufunc, method)
    return call_library(ufunc.__name__, call, inputs, keywords, only_reads)


class _UfuncIds(dict[object, int | None]):
    """Has Dyad's function for each ufunc, or None."""

    def __missing__(self, ufunc: Any) -> int | None:
        for module in ("numpy", "scipy.special", "cupy", "cupyx.scipy.special"):
            found = vars(sys.modules[module]) if module in sys.modules else {}
            for name in ("erf", "erfc", "expit") if "special" in module else FUNCTION_IDS:
                # A program may have put one of NumPy's or SciPy's ufuncs under another's name.
                if found.get(name) is ufunc and ("cupy" in module or ufunc.__name__ == name):
                    return self.setdefault(ufunc, FUNCTION_IDS["sigmoid" if name == "expit" else name])
        # A program may make any number of ufuncs, so only those of modules are kept.
        return self.setdefault(ufunc, None) if "(vectorized)" not in ufunc.__name__ else None


UFUNC_IDS = _UfuncIds()
