"""Calls libdyad's C interface on the arrays of NumPy, CuPy and PyTorch, and times calls."""

import ctypes
import math
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Array = Any  # NumPy's, CuPy's or PyTorch's
Call = Callable[[], object]
TYPE_BITS = {"bool": 1 << 19, "float16": 1 << 12, "float32": 1 << 13, "float64": 1 << 14}
TYPE_BITS |= {"bfloat16": 1 << 11, "int8": 1 << 15, "int32": 1 << 17, "int64": 1 << 18}


class Operand(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("shape_info", ctypes.POINTER(ctypes.c_int64)))


class Step(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("family", "op_num", "x", "y")),
        ("extra", ctypes.c_void_p),
        ("extra_count", ctypes.c_int),
        ("type", ctypes.c_int64),
    )


def describe(array: Array) -> tuple[ctypes.c_void_p, Any]:
    if hasattr(array, "data_ptr"):
        address, strides = array.data_ptr(), array.stride()
    else:
        address = array.ctypes.data if hasattr(array, "ctypes") else array.data.ptr
        strides = [stride // array.itemsize for stride in array.strides]
    type_bits = TYPE_BITS[str(array.dtype).removeprefix("torch.")]
    words = [array.ndim, *array.shape, *strides, type_bits, 0, ord("c")]
    return ctypes.c_void_p(address), (ctypes.c_int64 * len(words))(*words)


def operand_list(arrays: Sequence[Array]) -> Any:
    return (Operand * len(arrays))(*(Operand(*describe(array)) for array in arrays))


class Dyad:
    """Each method makes its call once, and returns a function that repeats it."""

    def __init__(self, path: Path, cuda: bool, threads: int) -> None:
        self.library = ctypes.CDLL(str(path.resolve()))
        self.library.dyad_last_error.restype = ctypes.c_char_p
        self.library.dyad_set_threads(threads)
        self.threads = self.library.dyad_threads()
        self.cuda = cuda
        self.stream = 0  # the CUDA stream of the calls that are bound from now on

    def op(self, family: int, number: int, arrays: Sequence[Array]) -> Call:
        return self._bind("exec", family, number, *(part for a in arrays for part in describe(a)), None, 0)

    def fused(self, inputs: Sequence[Array], steps: Sequence[Step], z: Array) -> Call:
        step_list = (Step * len(steps))(*steps)
        return self._bind(
            "exec_fused", operand_list(inputs), len(inputs), step_list, len(steps), *describe(z)
        )

    def batch(self, family: int, number: int, items: Sequence[Sequence[Array]]) -> Call:
        operands = operand_list([array for item in items for array in item])
        return self._bind("exec_batch", family, number, operands, len(items), None, 0)

    def _bind(self, name: str, *arguments: object) -> Call:
        function = getattr(self.library, f"dyad_cuda_{name}" if self.cuda else f"dyad_{name}")
        arguments += (ctypes.c_void_p(self.stream),) if self.cuda else ()
        if function(*arguments) != 0:
            raise SystemExit(self.library.dyad_last_error().decode())
        return lambda: function(*arguments)


def time_batch(call: Call, count: int, wait: Call) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    wait()
    return (time.perf_counter() - start) / count


def count_for(seconds: float, call: Call, wait: Call) -> int:
    return math.ceil(seconds / min(time_batch(call, 1, wait), time_batch(call, 1, wait)))


def seconds_per_call(call: Call, wait: Call) -> float:
    """The median of seven batches of about 10 ms."""
    count = count_for(0.01, call, wait)
    return statistics.median(time_batch(call, count, wait) for _ in range(7))


def median_seconds(calls: dict[str, Call], wait: Call) -> dict[str, float]:
    """The engines take turns, so that a change in the machine's load meets them all."""
    counts = {name: count_for(0.02, call, wait) for name, call in calls.items()}
    rounds = [{name: time_batch(call, counts[name], wait) for name, call in calls.items()} for _ in range(5)]
    return {name: statistics.median(times[name] for times in rounds) for name in calls}
