"""Element-wise ops and fused formulas on NumPy, PyTorch, CuPy and PyCUDA arrays, with no copy.

    z = dyad.pow(x, y)              # a result of x's own kind
    r = 1 / dyad.asarray(x) ** 2    # a view with every operator

`dyad.fuse` runs a whole formula in one pass over memory, and `dyad.ops` has every op by its catalogue name.
"""

import copyreg
import operator

from . import _array, _core, _formula, _functions, _libraries, _protocols, _types, ops
from ._array import Array, asarray
from ._formula import Fused, Term, fuse
from ._functions import *  # noqa: F403
from ._settings import cpu_target, gpus, set_threads, threads

__version__ = _core.VERSION
__all__ = ["Array", "Fused", "Term", "asarray", "cpu_target", "fuse", "gpus", "ops", "set_threads", "threads"]
__all__ += [*_core.NUMPY_FUNCTIONS, "astype"]  # noqa: F405

# A native function is pickled and copied by its name, as Python's own are. Its class is this package's alone.
copyreg.pickle(type(_functions.add), operator.attrgetter("__name__"))

_core.connect(
    library_of=_libraries.library_of,
    type_code=_types.type_code,
    stream_handle=_protocols.stream_handle,
    asarray=asarray,
    wrap=_array.wrap,
    record=_formula.record,
)
