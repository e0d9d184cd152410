"""The terms of PyTorch's tensors. This module is imported when the first tensor arrives."""

from __future__ import annotations

import functools
import math
import operator
import sys
from collections.abc import Callable
from typing import Any, ClassVar

import torch

from . import _core, _functions, _torch_reductions
from ._fallback import call_library
from ._steps import FUNCTION_IDS, Kind, Plan, record, record_clip, try_to_record
from ._terms import Term
from ._torch import TYPES
from ._types import name_of_type

# PyTorch's names that differ from NumPy's.
_RENAMED = {
    "sub": "subtract", "mul": "multiply", "div": "divide", "neg": "negative", "expit": "sigmoid",
    "eq": "equal", "ne": "not_equal", "lt": "less", "le": "less_equal", "gt": "greater",
    "ge": "greater_equal", "bitwise_not": "invert", "bitwise_left_shift": "left_shift",
    "bitwise_right_shift": "right_shift",
}  # fmt: skip
# PyTorch has other meanings, operands or special values for these.
_DIFFERENT = {
    "equal",
    "sign",
    "ldexp",
    "isclose",
    "copy",
    "where",
    "clip",
    "deg2rad",
    "rad2deg",
    "floor_divide",
}
_SAME = {name: name for name in FUNCTION_IDS if name not in _DIFFERENT and hasattr(torch, name)} | _RENAMED
_PROBES = {FUNCTION_IDS[ours]: getattr(torch, name) for name, ours in _SAME.items() if name != "expit"}
_PROBES |= {
    FUNCTION_IDS[ours]: getattr(torch, name)
    for ours, name in {
        "where": "where",
        "clip": "clamp",
        "maximum": "clamp_min",
        "minimum": "clamp_max",
    }.items()
}
_COMPARISONS = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
# On integers, these raise for some elements, or have rules of their own.
_ONLY_ON_FLOATS = ("remainder", "fmod", "pow", "left_shift", "right_shift")


def plan(name: str, kinds: list[Kind]) -> Plan | None:
    """Asks PyTorch for the result's type."""
    probe = _PROBES.get(FUNCTION_IDS[name])
    # PyTorch divides a number by a tensor through its reciprocal, and so does TensorTerm._operate.
    if probe is None or (name == "divide" and not isinstance(kinds[0], tuple)):
        return None
    samples = [
        torch.ones([1] * kind[1], dtype=getattr(torch, kind[0]), device="cpu")
        if isinstance(kind, tuple)
        else kind
        for kind in kinds
    ]
    try:
        result = name_of_type(probe(*samples).dtype)
    except (TypeError, RuntimeError):
        return None
    if name in _ONLY_ON_FLOATS and "float" not in result:
        return None
    if name == "where":
        return (
            (name, [None, result, result], result) if kinds[0] in (("bool", True), ("bool", False)) else None
        )
    if result == "bool" and name not in _COMPARISONS:
        return name, [None] * len(kinds), result
    common = name_of_type(torch.result_type(*samples)) if name in _COMPARISONS else result
    types: list[str | None] = [common] * len(kinds)
    if common.endswith("float16"):
        # Some of PyTorch's kernels round such an operand to 16 bits first, and others do not.
        if any(isinstance(kind, tuple) and kind[0] not in (common, "bool") for kind in kinds):
            return None
        if name in ("multiply", "divide"):
            types = [common if isinstance(kind, tuple) else "float32" for kind in kinds]
    return name, types, result


# Each function below takes the arguments of PyTorch's. It gives None if PyTorch must do the call.


def _is_wide_float(*values: Any) -> bool:
    """PyTorch rounds a function of several steps only once, which matters in 16 bits."""
    types = {getattr(each, "dtype", None) for each in values}
    return types in ({torch.float32}, {torch.float64})


def _step(name: str, *operands: object, out: object = None, alpha: Any = 1, **others: object) -> Any:
    if others or len(operands) != _core.NUMPY_FUNCTIONS[name][1] or type(operands[0]) in (bool, int, float):
        return None
    if name in ("maximum", "minimum") and type(operands[1]) in (bool, int, float):
        return None
    if alpha != 1:
        if name not in ("add", "subtract") or not _is_wide_float(*operands):
            return None
        operands = operands[0], operands[1] * alpha
    return record(name, *operands, out=out)


def _may_be_zero(bound: object) -> bool:
    return bound is not None and (type(bound) not in (int, float) or bound == 0)


def _clamp(input: Any, min: Any = None, max: Any = None, *, out: object = None) -> Any:
    """Where x and a bound are both zero, PyTorch keeps x's sign on a CPU, even with one bound. On a GPU it
    puts -0 below 0, and with tensors as bounds its choice depends on an element's position."""
    if not (isinstance(input, Term) and input.dtype.is_floating_point and any(map(_may_be_zero, (min, max)))):
        return record_clip(input, min, max, out)
    # This is never computed, and only shows that Dyad can do the step, and its type.
    clipped = record_clip(input, min, max)
    x = None if clipped is None else input._filled(input, clipped.dtype)
    if x is None:
        return None
    keeps_zeros = input.is_cpu and not hasattr(min, "dtype") and not hasattr(max, "dtype")
    for name, bound in ("maximum", min), ("minimum", max):
        limited = x if bound is None else record(name, x, bound)
        x = record("where", limited == x, x, limited) if keeps_zeros and _may_be_zero(bound) else limited
    return x if out is None else record("copy", x, x, dtype=name_of_type(x.dtype), out=out)


def _where(*operands: object, out: object = None, **others: object) -> Any:
    return record("where", *operands, out=out) if len(operands) == 3 and not others else None


def _relu(input: Any, inplace: bool = False, out: object = None) -> Any:
    if input.dtype is torch.bool:
        return None
    return record("where", input < 0, 0, input, out=input if inplace else out)


def _rsqrt(input: Any, *, out: object = None) -> Any:
    return record("reciprocal", torch.sqrt(input), out=out) if _is_wide_float(input) else None


def _silu(input: Any, inplace: bool = False) -> Any:
    if not _is_wide_float(input):
        return None
    return record("divide", input, 1 + torch.exp(-input), out=input if inplace else None)


def _addcmul(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1, out: object = None) -> Any:
    return (
        record("add", input, value * tensor1 * tensor2, out=out)
        if _is_wide_float(input, tensor1, tensor2)
        else None
    )


def _addcdiv(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1, out: object = None) -> Any:
    return (
        record("add", input, value * tensor1 / tensor2, out=out)
        if _is_wide_float(input, tensor1, tensor2)
        else None
    )


def _lerp(input: Any, end: Any, weight: Any, *, out: object = None) -> Any:
    if type(weight) is not float or not _is_wide_float(input, end):
        return None
    start, share = (input, weight) if abs(weight) < 0.5 else (end, weight - 1)
    return record("add", start, share * (end - input), out=out)


def _masked_fill(input: Any, mask: Any, value: Any, *, out: object = None) -> Any:
    is_exact = type(value) in (int, float) and _is_wide_float(input) and not 1e38 < abs(value) < math.inf
    # PyTorch's new result is contiguous, whatever the order of its operands.
    has_its_order = out is not None or all(map(_torch_reductions.has_c_order, (input, mask)))
    return record("where", mask, value, input, out=out) if is_exact and has_its_order else None


def _full_like(input: Any, fill_value: Any, *, dtype: Any = None, **others: object) -> Any:
    if others or type(fill_value) not in (bool, int, float):
        return None
    return input._filled(fill_value, dtype or input.dtype)


def _to(input: Any, dtype: object = None, *more: object, **others: object) -> Any:
    if more or others or not isinstance(dtype, torch.dtype):
        return None
    return input if dtype is input.dtype else input._filled(input, dtype)


def _in_place(recorded: Callable[..., Any]) -> Callable[..., Any]:
    return lambda input, *arguments, **keywords: recorded(input, *arguments, **keywords, out=input)


_WITH_OUT: dict[str, Callable[..., Any]] = {
    name: functools.partial(_step, ours) for name, ours in _SAME.items()
}
_WITH_OUT |= {
    "clamp": _clamp,
    "clip": _clamp,
    "clamp_min": lambda input, min, out=None: _clamp(input, min, out=out),
    "clamp_max": lambda input, max, out=None: _clamp(input, None, max, out=out),
    "relu": _relu,
    "rsqrt": _rsqrt,
    "addcmul": _addcmul,
    "addcdiv": _addcdiv,
    "lerp": _lerp,
    "masked_fill": _masked_fill,
}
_FUNCTIONS = _WITH_OUT | {
    "where": _where,
    "silu": _silu,
    "clone": lambda input, **others: None if others else input._filled(input, input.dtype),
    "full_like": _full_like,
    "zeros_like": lambda input, **others: _full_like(input, 0, **others),
    "ones_like": lambda input, **others: _full_like(input, 1, **others),
}
_FUNCTIONS |= _torch_reductions.FUNCTIONS
_TYPE_METHODS = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "bfloat16": "bfloat16",
    "bool": "bool",
}
_METHODS = _FUNCTIONS | {f"{name}_": _in_place(recorded) for name, recorded in _WITH_OUT.items()}
_METHODS |= {name: functools.partial(_to, dtype=getattr(torch, own)) for name, own in _TYPE_METHODS.items()}
_METHODS |= {
    "where": lambda input, condition, other: _where(condition, input, other),
    "to": _to,
    "copy_": lambda input, src, *more, **others: input._assign(src) if isinstance(input, Term) else None,
    "fill_": lambda input, value: input._assign(value) if type(value) in (bool, int, float) else None,
    "zero_": lambda input: input._assign(0),
    "dim": lambda input: input.ndim,
    "numel": lambda input: math.prod(input.shape),
    "size": lambda input, dim=None: input.shape if dim is None else input.shape[dim],
    "is_floating_point": lambda input: input.dtype.is_floating_point,
    "is_complex": lambda input: False,
}
_METHODS = {name: recorded for name, recorded in _METHODS.items() if hasattr(torch.Tensor, name)}
_RECORDED = {
    getattr(module, name): recorded
    for module in (torch, torch.special, torch.nn.functional)
    for name, recorded in _FUNCTIONS.items()
    if hasattr(module, name)
} | {getattr(torch.Tensor, name): recorded for name, recorded in _METHODS.items()}
_RECORDED |= _torch_reductions.RECORDED


@_core.final_class
class TensorTerm(Term):
    """isinstance cannot take it for a Tensor, since PyTorch's C++ would then read it as one.

    It is no sequence either, which PyTorch would take for a tuple of indices.
    """

    __slots__ = ()

    _METHODS: ClassVar = _METHODS | {"astype": _functions.astype}
    _SHARED_ATTRIBUTES = frozenset({"device", "is_cuda", "is_cpu", "layout", "requires_grad", "is_sparse"})
    _MAY_MOVE = True
    __array_priority__ = torch.Tensor.__array_priority__

    @staticmethod
    def _type_for(code: int) -> Any:
        return TYPES[code]

    @staticmethod
    def _is_plain_value(value: object) -> bool:
        return Term._is_plain_value(value) or isinstance(value, torch.dtype | torch.device | torch.Size)

    @property
    def shape(self) -> Any:
        return torch.Size(super().shape)

    @property
    def size(self) -> Any:
        return functools.partial(_METHODS["size"], self)

    def __reversed__(self) -> Any:
        return self.flip(0) if self.ndim else self

    def _filled(self, value: Any, dtype: object, out: object = None) -> Any:
        # PyTorch raises for a number that the type cannot hold.
        is_in_range = type(value) not in (int, float) or abs(value) < 6e4 or not math.isfinite(value)
        return super()._filled(value, dtype, out) if is_in_range else None

    def _operate(self, name: str, *operands: Any) -> Any:
        scalar = getattr(sys.modules.get("numpy"), "float64", ())
        if any(isinstance(each, scalar) for each in operands):
            x, y = (float(each) if isinstance(each, scalar) else each for each in operands)
            return getattr(operator, f"__{name}__")(x, y)
        if name == "truediv" and type(operands[0]) in (int, float):
            return self.reciprocal() * operands[0]
        return super()._operate(name, *operands)

    @classmethod
    def __torch_function__(
        cls,
        function: Any,
        _types: object,
        arguments: tuple[Any, ...] = (),
        keywords: dict[str, Any] | None = None,
    ) -> Any:
        result = try_to_record(_RECORDED.get(function), arguments, keywords or {})
        if result is not None:
            return result
        return call_library(getattr(function, "__name__", "a function"), function, arguments, keywords)
