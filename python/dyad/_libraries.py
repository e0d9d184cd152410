"""How Dyad reads each library's arrays, makes new ones, and finds their stream.

No library is imported here. Whoever passes one's array has already imported it.
"""

import enum
import functools
import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ._array import Array
from ._core import TYPE_NAMES
from ._formula import Term
from ._protocols import Memory, read_cuda_interface, request_capsule
from ._types import type_code

Shape = tuple[int, ...]


class Role(enum.Enum):
    FOREIGN = 0
    ARRAY = 1
    TERM = 2
    NUMBER = 3


def describe_by_protocol(array: Any, name: str, stream: int) -> object:
    if hasattr(array, "__dlpack__"):
        return request_capsule(array, name, stream)
    if (interface := getattr(array, "__cuda_array_interface__", None)) is not None:
        return read_cuda_interface(interface, name)
    raise TypeError(
        f"{name} is of type {type(array).__name__}, but must be a bool, an int, a float, or an array with"
        " DLPack, the buffer protocol or __cuda_array_interface__"
    )


@dataclass(frozen=True)
class Library:
    """How the extension treats the objects of one type."""

    role: Role = Role.FOREIGN
    # It first asks for a buffer, and calls `describe` only if it gets none.
    tries_buffer: bool = True
    # Takes an array, its name and the call's stream or 0. Gives a DLPack capsule or a Memory.
    describe: Callable[[Any, str, int], object] = describe_by_protocol
    # Allocates a result, given an operand, a type code, a shape, and whether Fortran order suits the inputs.
    empty: Callable[[Any, int, Shape, bool], Any] | None = None
    # Without that, Dyad allocates the result, and this converts it to the operand's kind.
    adopt: Callable[[Any, Array], Any] | None = None
    # Takes the ordinal of a GPU.
    current_stream: Callable[[int], int] | None = None
    # Follows a write to an array.
    note_write: Callable[[Any], None] | None = None


def _code_of_elements(array: Any, name: str) -> int:
    return type_code(array.dtype, f"the type of {name}")


@functools.cache
def _numpy_type(code: int) -> Any:
    if TYPE_NAMES[code] == "bfloat16":
        try:
            importlib.import_module("ml_dtypes")  # It adds the type to NumPy.
        except ImportError as error:
            raise TypeError("the result is bfloat16, which NumPy has only with ml_dtypes") from error
    return sys.modules["numpy"].dtype(TYPE_NAMES[code])


def _numpy(numpy: Any, cls: type) -> Library:
    def describe(value: Any, name: str, _stream: int) -> Memory:
        if is_masked:
            raise TypeError(f"{name} has a mask, which Dyad would ignore")
        array = numpy.asarray(value)
        address, is_read_only = array.__array_interface__["data"]
        code = _code_of_elements(array, name)
        return Memory(address, code, array.shape, array.strides, is_read_only or is_scalar, None, owner=array)

    def empty(_like: Any, code: int, shape: Shape, is_fortran: bool) -> Any:
        return numpy.empty(shape, _numpy_type(code), "F" if is_fortran else "C")

    is_masked = _is_subclass(cls, "numpy.ma", "MaskedArray")
    is_scalar = issubclass(cls, numpy.generic)
    # A scalar that is a date or a bfloat16 would give a buffer of plain bytes.
    has_true_buffer = numpy.dtype(cls).kind in "biuf" if is_scalar else not is_masked
    return Library(tries_buffer=has_true_buffer, describe=describe, empty=empty)


def _torch(torch: Any) -> Library:
    # Tensor.__dlpack__ takes longer than a whole call. It also orders streams, which the extension does.
    to_dlpack = importlib.import_module("torch.utils.dlpack").to_dlpack
    types = [getattr(torch, name, None) for name in TYPE_NAMES]

    def describe(tensor: Any, name: str, _stream: int) -> object:
        if tensor.requires_grad:
            raise TypeError(f"{name} requires grad, but Dyad has no autograd; pass {name}.detach()")
        if tensor.is_neg():
            raise TypeError(f"{name} is negated lazily; pass {name}.resolve_neg()")
        try:
            return to_dlpack(tensor)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"{name} cannot be used: {str(error).splitlines()[0]}") from error

    def empty(like: Any, code: int, shape: Shape, _is_fortran: bool) -> Any:
        if like.shape == shape:
            return torch.empty_like(like, dtype=types[code])  # It keeps any order, such as channels last.
        return like.new_empty(shape, dtype=types[code])

    def public_stream(ordinal: int) -> Any:
        return torch.cuda.current_stream(ordinal).cuda_stream

    return Library(
        tries_buffer=False,
        describe=describe,
        empty=empty,
        # The public function takes several microseconds.
        current_stream=getattr(torch._C, "_cuda_getCurrentRawStream", public_stream),
        # Autograd then notices if a tensor that it saved has changed.
        note_write=getattr(torch.autograd.graph, "increment_version", None),
    )


def _cupy(cupy: Any) -> Library:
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

    return Library(tries_buffer=False, describe=describe, empty=empty, current_stream=current_stream)


def _pycuda(gpuarray: Any) -> Library:
    def empty(like: Any, code: int, shape: Shape, is_fortran: bool) -> Any:
        return gpuarray.GPUArray(shape, _numpy_type(code), like.allocator, order="F" if is_fortran else "C")

    return Library(tries_buffer=False, empty=empty)


def _adopt_by_namespace(like: Any, result: Array) -> Any:
    return like.__array_namespace__().from_dlpack(result)


def _is_subclass(cls: type, module: str, name: str) -> bool:
    return issubclass(cls, getattr(sys.modules.get(module), name, ()))


def library_of(cls: type) -> Library:
    """The extension asks once for each type."""
    if issubclass(cls, Array):
        return Library(Role.ARRAY)
    if issubclass(cls, Term):
        return Library(Role.TERM)
    # numpy.float64 is also a float, but has a type of its own, as in NumPy 2.
    if _is_subclass(cls, "numpy", "ndarray") or _is_subclass(cls, "numpy", "generic"):
        return _numpy(sys.modules["numpy"], cls)
    if issubclass(cls, int | float):
        return Library(Role.NUMBER)
    if _is_subclass(cls, "torch", "Tensor"):
        return _torch(sys.modules["torch"])
    if _is_subclass(cls, "cupy", "ndarray"):
        return _cupy(sys.modules["cupy"])
    if _is_subclass(cls, "pycuda.gpuarray", "GPUArray"):
        return _pycuda(sys.modules["pycuda.gpuarray"])
    return Library(adopt=_adopt_by_namespace if hasattr(cls, "__array_namespace__") else None)
