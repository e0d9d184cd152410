"""How Dyad reads each library's arrays, makes new ones, and finds their stream.

No library is imported here. Whoever passes one's array has already imported it.
"""

import array
import ctypes
import enum
import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from ._array import Array
from ._dyad_terms import BufferTerm, DyadTerm
from ._protocols import Memory, read_cuda_interface, request_capsule
from ._steps import Kind, Plan
from ._terms import Term
from ._types import type_code

Shape = tuple[int, ...]


class Role(enum.IntEnum):
    FOREIGN = 0
    ARRAY = 1
    TERM = 2
    NUMBER = 3


def describe_by_protocol(array: Any, name: str, stream: int) -> object:
    if hasattr(array, "__dlpack__"):
        return request_capsule(array, name, stream)
    if (interface := getattr(array, "__cuda_array_interface__", None)) is not None:
        return read_cuda_interface(interface, name)
    if hasattr(array, "__array__"):
        raise TypeError(
            f"{name} is of type {type(array).__name__}, which only NumPy can read; pass numpy.asarray({name})"
        )
    return None


@dataclass(frozen=True)
class Library:
    """How the extension treats one library's objects."""

    role: Role = Role.FOREIGN
    # It first asks for a buffer, and calls `describe` only if it gets none.
    tries_buffer: bool = True
    # Takes an array, its name and the call's stream or 0. Gives a DLPack capsule, a Memory, or None if the
    # object is no array.
    describe: Callable[[Any, str, int], object] = describe_by_protocol
    # Allocates a result, given an operand, a type code, a shape, and whether Fortran order suits the inputs.
    empty: Callable[[Any, int, Shape, bool], Any] | None = None
    # Without that, Dyad allocates the result, and this converts it to the operand's kind.
    adopt: Callable[[Any, Array], Any] | None = None
    # Takes the ordinal of a GPU.
    current_stream: Callable[[int], int] | None = None
    # Follows a write to these arrays.
    note_writes: Callable[[tuple[Any, ...]], None] | None = None

    # The class that stands for its arrays in a fused function. Without one, they arrive as they are.
    term: type[Term] | None = None
    # If not all objects of the class are arrays, this tells which are.
    is_array: Callable[[object], bool] | None = None
    # Takes a function's name and its operands. Without it, operators on terms mean Dyad's functions.
    plan: Callable[[str, list[Kind]], Plan | None] | None = None
    # In an unusual mode, such as autocast, the library does each step itself. `mode` is quick, and the answer
    # of `is_usual_mode` is kept for as long as it gives the same object.
    mode: Callable[[], object] | None = None
    is_usual_mode: Callable[[], bool] | None = None
    mode_spares_wide_floats: bool = False  # No mode changes a step on float32 and float64 alone.
    is_ndarray: bool = False  # The extension reads and makes these through NumPy's C interface.
    is_tensor: bool = False  # It reads and makes most of these too, and notices if their memory moves.
    has_scalars: bool = False  # A result with no axes is a scalar, and not an array.
    is_scalar: bool = False  # These objects are NumPy's scalars, which never change.
    takes_scalars: bool = False  # Its functions treat NumPy's scalars as arrays with no axes.


def _code_of_elements(array: Any, name: str) -> int:
    return type_code(array.dtype, f"the type of {name}")


def _numpy_type(code: int) -> Any:
    from ._numpy_terms import type_for

    return type_for(code)


@functools.cache
def _numpy(is_exact: bool = False, is_scalar: bool = False, tries_buffer: bool = True) -> Library:
    import numpy

    from . import _numpy_terms

    def describe(value: Any, name: str, _stream: int) -> Memory:
        array = numpy.asarray(value)
        address, is_read_only = array.__array_interface__["data"]
        code = _code_of_elements(array, name)
        return Memory(address, code, array.shape, array.strides, is_read_only or is_scalar, None, owner=array)

    def empty(_like: Any, code: int, shape: Shape, is_fortran: bool) -> Any:
        return numpy.empty(shape, _numpy_terms.type_for(code), "F" if is_fortran else "C")

    library = Library(
        tries_buffer=tries_buffer,
        describe=describe,
        empty=empty,
        is_ndarray=not is_scalar,
        is_scalar=is_scalar,
    )
    # Before version 2, a result's type depended on the values of numbers.
    if not is_exact or numpy.__version__.startswith("1."):
        return library
    return replace(
        library,
        term=_numpy_terms.NumPyTerm,
        plan=_numpy_terms.plan,
        mode=numpy._core.umath._extobj_contextvar.get,  # numpy.geterr would take longer than a step.
        is_usual_mode=_numpy_terms.is_usual_mode,
        has_scalars=True,
        takes_scalars=True,
    )


@functools.cache
def _pytorch(is_exact: bool) -> Library:
    from . import _torch, _torch_terms

    return Library(
        tries_buffer=False,
        describe=_torch.describe,
        empty=_torch.empty,
        current_stream=_torch.current_stream,
        note_writes=_torch.note_writes,
        term=_torch_terms.TensorTerm if is_exact else None,
        plan=_torch_terms.plan,
        mode=_torch.is_usual_mode,
        is_usual_mode=_torch.is_usual_mode,
        mode_spares_wide_floats=True,
        is_tensor=True,
    )


@functools.cache
def _cupy(cupy: Any, is_exact: bool) -> Library:
    from . import _cupy_terms

    def describe(array: Any, name: str, _stream: int) -> Memory:
        data = array.data
        return Memory(
            data.ptr, _code_of_elements(array, name), array.shape, array.strides, False, data.device_id
        )

    def empty(like: Any, code: int, shape: Shape, is_fortran: bool) -> Any:
        order = "F" if is_fortran else "C"
        if like.data.device_id == cupy.cuda.runtime.getDevice():
            return cupy.empty(shape, _numpy_type(code), order)
        with like.device:
            return cupy.empty(shape, _numpy_type(code), order)

    def current_stream(ordinal: int) -> Any:
        return cupy.cuda.get_current_stream(ordinal).ptr

    return Library(
        tries_buffer=False,
        describe=describe,
        empty=empty,
        current_stream=current_stream,
        term=_cupy_terms.CuPyTerm if is_exact else None,
        plan=_cupy_terms.plan,
        takes_scalars=True,
    )


@functools.cache
def _pycuda(gpuarray: Any) -> Library:
    def empty(like: Any, code: int, shape: Shape, is_fortran: bool) -> Any:
        return gpuarray.GPUArray(shape, _numpy_type(code), like.allocator, order="F" if is_fortran else "C")

    return Library(tries_buffer=False, empty=empty, term=DyadTerm)


def _adopt_by_namespace(like: Any, result: Array) -> Any:
    namespace = like.__array_namespace__()
    adopted = namespace.from_dlpack(result)
    # JAX narrows 64-bit types by default.
    if adopted.dtype != getattr(namespace, result.dtype, adopted.dtype):
        raise TypeError(
            f"the result is {result.dtype}, which {namespace.__name__} would turn into {adopted.dtype};"
            " ask for that type with dtype=, or pass an operand as dyad.asarray(x) to get a dyad.Array"
        )
    return adopted


def _refuse_mask(_array: object, name: str, _stream: int) -> NoReturn:
    raise TypeError(f"{name} has a mask, which Dyad would ignore; pass {name}.filled(value)")


# An attribute that tells a class apart, and what gives the plain array of its objects.
_PLAIN_ARRAYS = {
    "m_as": "{}.m_as(unit)",  # Pint
    "to_value": "{}.to_value(unit)",  # astropy
    "data_vars": "{}[variable].to_numpy()",  # xarray's Dataset
    "to_numpy": "{}.to_numpy()",  # pandas and xarray
    "to_local": "{}.to_local()",  # DTensor
    "__torch_dispatch__": "the plain tensor that it holds",
}


def _refuse_own_arithmetic(array: object, name: str, _stream: int) -> NoReturn:
    cls = type(array)
    plain = next((text for key, text in _PLAIN_ARRAYS.items() if hasattr(cls, key)), "numpy.asarray({})")
    raise TypeError(
        f"{name} is of type {cls.__name__}, whose own rules of arithmetic Dyad would ignore;"
        f" pass {plain.format(name)}"
    )


def _has_protocol(value: object) -> bool:
    names = ("__dlpack__", "__cuda_array_interface__")
    return any(hasattr(type(value), name) or name in getattr(value, "__dict__", ()) for name in names)


# The extension keeps every Library that it gets, so classes share them.
_ARRAY, _TERM, _NUMBER = Library(Role.ARRAY, term=DyadTerm), Library(Role.TERM), Library(Role.NUMBER)
_MASKED = Library(tries_buffer=False, describe=_refuse_mask)
_WITH_OWN_ARITHMETIC = Library(tries_buffer=False, describe=_refuse_own_arithmetic)
_WITH_NAMESPACE = Library(adopt=_adopt_by_namespace)
_BY_PROTOCOL = Library()
_BUFFER = Library(term=BufferTerm)
_WITHOUT_ARITHMETIC = Library(term=DyadTerm, is_array=_has_protocol)


def _is_subclass(cls: type, module: str, name: str) -> bool:
    return issubclass(cls, getattr(sys.modules.get(module), name, ()))


def _has_own_arithmetic(cls: type) -> bool:
    """Tells whether the class gives ops a meaning beyond its elements, such as units or labels."""
    for module, base, hook in (
        ("numpy", "ndarray", "__array_ufunc__"),
        ("cupy", "ndarray", "__array_ufunc__"),
        ("torch", "Tensor", "__torch_dispatch__"),
    ):
        if _is_subclass(cls, module, base):
            return getattr(cls, hook) is not getattr(getattr(sys.modules[module], base), hook)
    return getattr(cls, "__array_ufunc__", None) is not None


def library_of(cls: type) -> Library:
    """The extension asks once for each class."""
    if issubclass(cls, Array):
        return _ARRAY
    if issubclass(cls, Term):
        return _TERM
    if _is_subclass(cls, "numpy.ma", "MaskedArray"):
        return _MASKED
    if _has_own_arithmetic(cls):
        return _WITH_OWN_ARITHMETIC
    if _is_subclass(cls, "numpy", "ndarray"):
        return _numpy(is_exact=cls is sys.modules["numpy"].ndarray)
    # numpy.float64 is also a float, but has a type of its own, as in NumPy 2.
    if _is_subclass(cls, "numpy", "generic"):
        # A scalar that is a date or a bfloat16 would give a buffer of plain bytes.
        return _numpy(is_scalar=True, tries_buffer=sys.modules["numpy"].dtype(cls).kind in "biuf")
    if issubclass(cls, int | float):
        return _NUMBER
    if _is_subclass(cls, "torch", "Tensor"):
        return _pytorch(is_exact=cls is sys.modules["torch"].Tensor)
    if _is_subclass(cls, "cupy", "ndarray"):
        return _cupy(sys.modules["cupy"], is_exact=cls is sys.modules["cupy"].ndarray)
    if _is_subclass(cls, "pycuda.gpuarray", "GPUArray"):
        return _pycuda(sys.modules["pycuda.gpuarray"])
    if hasattr(cls, "__array_namespace__"):
        return _WITH_NAMESPACE
    if issubclass(cls, array.array | memoryview | ctypes.Array):
        return _BUFFER
    return _BY_PROTOCOL if hasattr(cls, "__add__") else _WITHOUT_ARITHMETIC
