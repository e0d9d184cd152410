# The extension module, whose source is in python/src. Only the package uses it.

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from ._errors import Names

VERSION: str
DLPACK_CPU: int
DLPACK_CUDA: int
DLPACK_CUDA_MANAGED: int
TYPE_NAMES: tuple[str, ...]
# This has each op's name, arity and count of extra parameters. An op's id is its index.
OPS: tuple[tuple[str, int, int], ...]

def connect(
    *,
    library_of: Callable[[type], object],
    type_code: Callable[[Any], int],
    stream_handle: Callable[[Any], int],
    asarray: Callable[[object], object],
    wrap: Callable[[View], object],
    record: Callable[..., object],
) -> None: ...
def set_threads(count: int, /) -> None: ...
def threads() -> int: ...
def cpu_target() -> str: ...
def describe_gpus() -> list[str]: ...
def make_function(
    scope: ModuleType,
    name: str,
    signature: str,
    doc: str,
    op: int,
    names: Names,
    takes_extras: bool,
    is_reversed: bool,
    refuses_floats: bool,
) -> Any: ...

# Gives the fields of an Array. Given an Array, it checks that the memory is still there.
def view_of(array: object, /) -> tuple[View, object, object]: ...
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
    def hand_to_stream(self, consumer: int, /) -> None: ...
    def exporter(self, owner: object, /) -> Any: ...

class Formula:
    def __init__(self, input_count: int, /) -> None: ...
    def add_number(self, number: float, /) -> int: ...
    def add_step(
        self, op: int, operands: Sequence[int], extras: Sequence[float], dtype: object, /
    ) -> int: ...

class Program:
    def __init__(self, formula: Formula, results: Sequence[int], names: Names, /) -> None: ...
    def run(
        self, arguments: tuple[object, ...], out: tuple[object, ...] | None, dtype: object, stream: object, /
    ) -> tuple[Any, ...] | None: ...
    def run_batch(
        self,
        arguments: tuple[tuple[object, ...], ...],
        outs: tuple[tuple[object, ...], ...],
        stream: object,
        /,
    ) -> None: ...
