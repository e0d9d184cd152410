# The extension module, whose source is in python/src. Only the package uses it.

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, TypeVar

VERSION: str
DLPACK_CPU: int
DLPACK_CUDA: int
DLPACK_CUDA_MANAGED: int
TYPE_NAMES: tuple[str, ...]
# These give each name's function id, arity and count of extra parameters. An alias repeats an earlier id.
OPS: dict[str, tuple[int, int, int]]
NUMPY_FUNCTIONS: dict[str, tuple[int, int, int]]
REDUCTIONS: dict[str, int]

def connect(
    *,
    library_of: Callable[[type], object],
    type_code: Callable[[Any], int],
    stream_handle: Callable[[Any], int],
    asarray: Callable[[object], object],
    wrap: Callable[[View], object],
    call_on_arrays: Callable[..., object],
    lend: Callable[[Term], object],
    replace_terms: Callable[..., object],
    plan: Callable[..., object],
    function_of_ufunc: Callable[[object], int | None],
    dyad_term: type[Term],
) -> None: ...
def connect_numpy(api: object, dtypes: tuple[object, ...], /) -> None: ...
def connect_torch(
    *,
    tensor_class: type,
    types: list[Any],  # It has PyTorch's type for each code.
    # While a tensor may be traced or have a tangent, the first is true, or else a global has another value.
    is_tracing: Callable[[], bool],
    settings: Sequence[tuple[dict[str, Any], str, object]],
    # These take a shape, strides and a type. The second allocates on the current GPU.
    empty_on_cpu: Callable[..., object] | None,
    empty_on_gpu: Callable[..., object] | None,
    current_gpu: Callable[[], int] | None,
) -> None: ...
def set_threads(count: int, /) -> None: ...
def threads() -> int: ...
def cpu_target() -> str: ...
def describe_gpus() -> list[str]: ...
def make_function(
    scope: ModuleType, name: str, signature: str, doc: str, id: int, inputs: Sequence[str], extras: bool, /
) -> Any: ...
def make_reduction(scope: ModuleType, name: str, signature: str, doc: str, id: int, ddof: bool, /) -> Any: ...

# Gives the fields of an Array. Given an Array, it checks that the memory is still there.
def view_of(array: object, /) -> tuple[View, object, object]: ...
def from_bytes(elements: bytes, dtype: str, shape: Sequence[int], gpu: int | None, /) -> View: ...
def has_buffer(value: object, /) -> bool: ...
def mark_copied(capsule: object, /) -> None: ...

class View:
    type_code: int
    item_size: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # These count elements.
    address: int
    is_gpu: bool
    ordinal: int
    is_read_only: bool
    def current_stream(self) -> int: ...
    def slice(self, axis: int, start: int, stop: int, step: int, /) -> View: ...
    def select(self, axis: int, index: int, /) -> View: ...
    def transposed(self) -> View: ...
    def reshape(self, shape: Sequence[int], /) -> View: ...
    def text(self) -> str: ...
    def copy_to_host(self, dtype: str, /) -> View: ...
    def to_bytes(self) -> bytes: ...
    def hand_to_stream(self, consumer: int, /) -> None: ...
    def exporter(self, owner: object, /) -> Any: ...

# The part of dyad.Term that has the operators.
class Term:
    def __add__(self, other: object, /) -> Any: ...
    __radd__ = __add__
    __sub__ = __rsub__ = __add__
    __mul__ = __rmul__ = __add__
    __truediv__ = __rtruediv__ = __add__
    __floordiv__ = __rfloordiv__ = __add__
    __mod__ = __rmod__ = __add__
    __pow__ = __rpow__ = __add__
    __and__ = __rand__ = __add__
    __or__ = __ror__ = __add__
    __xor__ = __rxor__ = __add__
    __lshift__ = __rlshift__ = __add__
    __rshift__ = __rrshift__ = __add__
    __lt__ = __le__ = __gt__ = __ge__ = __add__
    def __neg__(self) -> Any: ...
    __abs__ = __invert__ = __neg__
    def _apply_ufunc(self, ufunc: Any, method: str, /, *inputs: object, **keywords: object) -> Any: ...

class TermWithBuffer(Term): ...

# It owns a buffer that a term has exported.
class Borrower:
    array: Any

_Class = TypeVar("_Class", bound=type)

# Gives the subclass whose objects are the terms.
def final_class(cls: _Class, /) -> _Class: ...

# Gives the step's term or `out`, or None if the step must be done on arrays.
def record(
    function: int, operands: tuple[object, ...], out: object, dtype: object, extras: object, /
) -> Any: ...

# It also gives None unless x is a term with axes and elements.
def record_reduction(function: int, x: object, axis: object, keepdims: bool, ddof: float, /) -> Any: ...

# Makes the pending writes, and gives the terms' arrays. The reason is for Fused.explain.
def compute(terms: Sequence[Term], may_change: bool, reason: str, /) -> list[Any]: ...

# Gives the term's array to code that may use it at any later time.
def lend(term: Term, reason: str, /) -> Any: ...

# Reads the term's array again, after its library may have changed it.
def refresh(term: Term, /) -> None: ...

# Gives all the live terms of that term's call.
def terms_beside(term: Term, /) -> list[Any]: ...

# Gives a term in the same call as `beside`, or else the array itself.
def adopt(beside: Term, array: object, /) -> Any: ...

# Gives the term's array, whose elements may be out of date, or None if it has none yet.
def home_of(term: Term, /) -> Any: ...

# Gives the term's array if its call has ended, and otherwise None.
def ended_array(term: Term, /) -> Any: ...

# Gives a pending term's shape and type code, and an array of its library on its device.
def describe(term: Term, /) -> tuple[tuple[int, ...], int, Any]: ...
def type_of(operand: object, /) -> int: ...

# These two take any objects, and go by the first and last addresses of those that Dyad can read.
def span_of(array: object, /) -> tuple[int, int] | None: ...
def share_memory(first: object, second: object, /) -> bool: ...

# What a fused function remembers of its earlier calls.
class Repeats: ...

# Stands for a float while a pure body shows that the float only flows into steps.
class Blank: ...

def is_in_usual_mode(array: object, /) -> bool: ...

class Fused:
    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any: ...

def call_with_log(
    fused: Fused, arguments: tuple[object, ...], keywords: dict[str, object], log: object, /
) -> Any: ...

# Each item has its arguments, its keywords or None, and its `out`.
def run_batch(
    fused: Fused, items: list[tuple[tuple[object, ...], object, object]], stream: object, /
) -> None: ...
