"""Asks arrays and streams to describe themselves. Each `name` is the operand's, for errors."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ._core import DLPACK_CUDA, DLPACK_CUDA_MANAGED
from ._types import TYPE_CODES

CURRENT_GPU = -1
LEGACY_STREAM = 1  # DLPack and the CUDA array interface do not allow its other name, which is 0.

_KINDS = {"i": "int", "u": "uint", "f": "float"}
TYPESTRS = {"bool": "|b1"} | {
    name: f"{'|' if size == 1 else '<'}{letter}{size}"
    for letter, kind in _KINDS.items()
    for size in (1, 2, 4, 8)
    if (name := f"{kind}{8 * size}") in TYPE_CODES
}
_CODES_OF_TYPESTRS = {
    order + typestr[1:]: TYPE_CODES[name] for name, typestr in TYPESTRS.items() for order in "<|="
}


class Memory(NamedTuple):
    """Where an array's elements are. protocols.cpp reads these fields in this order."""

    address: int
    type_code: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None  # These count bytes. Without them the array is contiguous.
    is_read_only: bool
    gpu: int | None  # This is an ordinal, or None on the host.
    stream: int | None = None  # The work that fills the array is on this stream.
    owner: object = None  # This keeps the memory alive, if the array itself does not.


def read_cuda_interface(interface: Mapping[str, Any], name: str) -> Memory:
    try:
        address, is_read_only = interface["data"]
        shape, typestr, strides = tuple(interface["shape"]), interface["typestr"], interface.get("strides")
        strides = None if strides is None else tuple(strides)
    except (KeyError, TypeError, ValueError) as error:
        raise TypeError(f"{name} has a malformed __cuda_array_interface__: {error!r}") from error
    if not isinstance(address, int) or not 0 <= address < 2**64:
        raise TypeError(f"{name} has the address {address!r} in its __cuda_array_interface__")
    if typestr not in _CODES_OF_TYPESTRS:
        raise TypeError(f"{name} has elements of the type {typestr!r}, which Dyad does not have")
    if strides is not None and len(strides) != len(shape):
        raise ValueError(f"{name} has the shape {shape}, but the strides {strides}")
    if interface.get("mask") is not None:
        raise TypeError(f"{name} has a mask, which Dyad would ignore")
    code = _CODES_OF_TYPESTRS[typestr]
    return Memory(address, code, shape, strides, bool(is_read_only), CURRENT_GPU, interface.get("stream"))


def request_capsule(array: Any, name: str, stream: int) -> object:
    """The producer of an array on a GPU makes `stream` wait for the work that fills it."""
    is_on_gpu = array.__dlpack_device__()[0] in (DLPACK_CUDA, DLPACK_CUDA_MANAGED)
    options = {"stream": stream or LEGACY_STREAM} if is_on_gpu else {}
    try:
        try:
            return array.__dlpack__(max_version=(1, 0), **options)
        except TypeError:  # The producer is older than DLPack 1.0.
            return array.__dlpack__(**options)
    except BufferError as error:
        raise TypeError(f"{name} cannot be used: {error}") from error


def stream_handle(stream: Any) -> int:
    """Takes a cudaStream_t as an integer, or a stream of PyTorch, CuPy, PyCUDA or cuda.core."""
    handle = stream
    if not isinstance(stream, int):
        attribute = next((each for each in ("cuda_stream", "ptr") if hasattr(stream, each)), None)
        if attribute is not None:
            handle = getattr(stream, attribute)
        elif hasattr(stream, "__cuda_stream__"):
            handle = stream.__cuda_stream__()[1]
        else:
            handle = getattr(stream, "handle", None)
    if type(handle) is not int:
        raise TypeError(f"stream is {stream!r}, but must be a CUDA stream or its handle")
    if not 0 <= handle < 2**64:
        raise ValueError(f"stream is {handle}, which is not the handle of a CUDA stream")
    return handle
