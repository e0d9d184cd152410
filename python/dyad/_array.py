"""The view that has Dyad's operators."""

from __future__ import annotations

import importlib
import math
import textwrap
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from . import _core, ops
from . import _functions as functions
from ._core import DLPACK_CPU, DLPACK_CUDA
from ._indexing import view_at
from ._operators import Operators
from ._protocols import LEGACY_STREAM, TYPESTRS, stream_handle


def _in_place(function: Callable[..., Any]) -> Callable[[Array, object], Array]:
    def method(self: Array, other: object) -> Array:
        function(self, other, out=self)
        return self

    return method


class Array(Operators):
    """A view of another library's array, or a result of such views, with every operator.

    Its results are Arrays too. Their memory comes from that library, and they run on its current stream. Any
    library takes an Array back with no copy: through DLPack, __array__ or __cuda_array_interface__.
    """

    # It has no buffer of its own, since torch.asarray would take the bytes of one for float32.

    __module__ = "dyad"
    __slots__ = ("__weakref__", "_keeper", "_origin", "_view")
    _view: _core.View
    _origin: object  # This is the library's own array, or None if Dyad allocated the memory.
    _keeper: object  # This keeps the memory alive.

    def __init__(self, array: object, /) -> None:
        """Views anything that has DLPack, the buffer protocol or __cuda_array_interface__."""
        if isinstance(array, _core.Term):
            array = _core.lend(array, "dyad.asarray")
        self._view, self._origin, self._keeper = _core.view_of(array)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._view.shape

    @property
    def strides(self) -> tuple[int, ...]:
        """These count bytes, as NumPy's do."""
        return tuple(stride * self._view.item_size for stride in self._view.strides)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dtype(self) -> str:
        """The name of the element type, such as "float32"."""
        return _core.TYPE_NAMES[self._view.type_code]

    @property
    def device(self) -> str:
        """This is "cpu", or a GPU such as "cuda:0"."""
        return f"cuda:{self._view.ordinal}" if self._view.is_gpu else "cpu"

    @property
    def data(self) -> memoryview:
        """The elements as a buffer, with no copy."""
        if self._view.is_gpu or self.dtype == "bfloat16":
            raise BufferError("a buffer cannot describe bfloat16 or memory on a GPU; use DLPack")
        return memoryview(self._elements().exporter(self))

    @property
    def T(self) -> Array:
        """The view with its axes reversed."""
        return self._with(self._view.transposed())

    def reshape(self, *shape: Any) -> Array:
        """Gives a view of this shape, in which one extent may be -1. It never copies, and raises instead."""
        extents = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple | list) else shape
        return self._with(self._view.reshape(extents))

    def copy(self) -> Array:
        return self.astype(self.dtype)

    def tolist(self) -> Any:
        """Gives the elements as nested lists of Python's numbers. On a GPU, this waits for them."""
        dtype = "float64" if "float" in self.dtype else self.dtype
        return wrap(self._elements().copy_to_host(dtype)).data.tolist()

    def item(self) -> Any:
        """Gives the only element as a Python number."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.reshape(()).tolist()

    def _elements(self) -> _core.View:
        """Gives the view for a use of its memory, which PyTorch may have moved."""
        return _core.view_of(self)[0]

    def _with(self, view: _core.View) -> Array:
        return wrap(view, self._origin, self._keeper)

    def __getitem__(self, key: object) -> Array:
        return self._with(view_at(self._view, key))

    def __setitem__(self, key: object, value: object) -> None:
        target = self[key]
        ops.CopyPws(target, value, out=target)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __index__(self) -> int:
        if self.shape or "int" not in self.dtype:
            raise TypeError("only an integer array with no axes can be an index")
        return int(self)

    def __format__(self, specification: str) -> str:
        return (
            format(self.item(), specification)
            if specification and not self.shape
            else super().__format__(specification)
        )

    __iadd__ = _in_place(functions.add)
    __isub__ = _in_place(functions.subtract)
    __imul__ = _in_place(functions.multiply)
    __itruediv__ = _in_place(functions.divide)
    __ifloordiv__ = _in_place(functions.floor_divide)
    __imod__ = _in_place(functions.remainder)
    __ipow__ = _in_place(functions.pow)
    __iand__ = _in_place(functions.bitwise_and)
    __ior__ = _in_place(functions.bitwise_or)
    __ixor__ = _in_place(functions.bitwise_xor)
    __ilshift__ = _in_place(functions.left_shift)
    __irshift__ = _in_place(functions.right_shift)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, _memo: object) -> Array:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        gpu = self._view.ordinal if self._view.is_gpu else None
        return _unpickle, (self._elements().to_bytes(), self.dtype, self.shape, gpu)

    def __str__(self) -> str:
        view = self._elements()
        return (view.copy_to_host(self.dtype) if view.is_gpu else view).text()

    def __repr__(self) -> str:
        start = "dyad.Array("
        elements = textwrap.indent(str(self), " " * len(start)).lstrip()
        shape = f", shape={self.shape}" if "..." in elements or self.size == 0 else ""
        device = f", device={self.device!r}" if self._view.is_gpu else ""
        return f"{start}{elements}{shape}, dtype={self.dtype!r}{device})"

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CUDA, self._view.ordinal) if self._view.is_gpu else (DLPACK_CPU, 0)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if self._view.is_gpu and dl_device == (DLPACK_CPU, 0) and copy is not False:
            array = wrap(self._elements().copy_to_host(self.dtype))
        else:
            array = self.copy() if copy else self
        if array._view.is_read_only and (max_version is None or max_version[0] < 1):
            raise BufferError("the array is read-only, which DLPack can say only from version 1.0")
        if array._view.is_gpu and stream != -1:
            array._view.hand_to_stream(LEGACY_STREAM if stream is None else stream_handle(stream))
        capsule = array._elements().exporter(array).__dlpack__(max_version=max_version, dl_device=dl_device)
        if array is not self:
            _core.mark_copied(capsule)
        return capsule

    def _interface(self, typestr: str) -> dict[str, Any]:
        data = (self._elements().address if self.size > 0 else 0, self._view.is_read_only)
        return {"version": 3, "shape": self.shape, "strides": self.strides, "typestr": typestr, "data": data}

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self._view.is_gpu or self.dtype == "bfloat16":
            raise AttributeError("__cuda_array_interface__ cannot describe bfloat16 or memory on the host")
        return self._interface(TYPESTRS[self.dtype]) | {
            "stream": self._view.current_stream() or LEGACY_STREAM
        }

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        if self._view.is_gpu:
            raise TypeError("the array is on a GPU, where NumPy cannot read it")
        numpy = importlib.import_module("numpy")
        if self.dtype == "bfloat16":
            bits = SimpleNamespace(__array_interface__=self._interface(TYPESTRS["uint16"]), owner=self)
            array = numpy.asarray(bits).view(importlib.import_module("ml_dtypes").bfloat16)
        else:
            array = self.data
        return numpy.array(array, dtype) if copy else numpy.asarray(array, dtype)


def wrap(view: _core.View, origin: object = None, keeper: object = None) -> Array:
    array = Array.__new__(Array)
    array._view, array._origin, array._keeper = view, origin, keeper
    return array


def _unpickle(elements: bytes, dtype: str, shape: tuple[int, ...], gpu: int | None) -> Array:
    """Stored pickles name this function, so it keeps its module, name and parameters."""
    return wrap(_core.from_bytes(elements, dtype, shape, gpu))


def asarray(array: object, /) -> Array:
    """Gives a view with Dyad's operators of anything that has DLPack, a buffer or __cuda_array_interface__.

    It never copies, so a write through either is seen through the other.
    """
    return array if isinstance(array, Array) else Array(array)
