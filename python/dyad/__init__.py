"""Element-wise ops, reductions and fused formulas on NumPy, PyTorch, CuPy and PyCUDA arrays, with no copy.

    z = dyad.pow(x, y)              # a result of x's own kind
    r = 1 / dyad.asarray(x) ** 2    # a view with every operator
    s = dyad.sum(x, axis=-1)        # a reduction

`@dyad.fuse` runs a function's element-wise steps in one pass over memory, and `dyad.ops` has every op by its
catalogue name.
"""

import copyreg
import operator

from . import (
    _array,
    _core,
    _dyad_terms,
    _escapes,
    _functions,
    _libraries,
    _protocols,
    _reductions,
    _steps,
    _types,
    _ufuncs,
    ops,
)
from ._array import Array, asarray
from ._functions import *  # noqa: F403
from ._fused import Explanation, Fused, fuse
from ._reductions import *  # noqa: F403
from ._settings import cpu_target, gpus, set_threads, threads
from ._terms import Term

__version__ = _core.VERSION
__all__ = [
    "Array",
    "Explanation",
    "Fused",
    "Term",
    "asarray",
    "cpu_target",
    "fuse",
    "gpus",
    "ops",
    "set_threads",
    "threads",
]
__all__ += _functions.NAMES
__all__ += _reductions.__all__

# A native function is pickled and copied by its name, as Python's own are. Its class is this package's alone.
copyreg.pickle(type(_functions.add), operator.attrgetter("__name__"))

_core.connect(
    library_of=_libraries.library_of,
    type_code=_types.type_code,
    stream_handle=_protocols.stream_handle,
    asarray=asarray,
    wrap=_array.wrap,
    call_on_arrays=_dyad_terms.call_on_arrays,
    lend=lambda term: _core.lend(term, "out"),
    replace_terms=_escapes.replace_terms,
    plan=_steps.plan,
    function_of_ufunc=_ufuncs.UFUNC_IDS.__getitem__,
    dyad_term=_dyad_terms.DyadTerm,
)
