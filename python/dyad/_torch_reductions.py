"""Records PyTorch's reductions, and its short functions that hold one.

Each function takes the arguments of PyTorch's, and gives None if PyTorch must do the call.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch

from ._steps import bind, record_reduction, type_name_of
from ._terms import Term
from ._torch import is_usual_mode

_FLOATS = {"float16", "bfloat16", "float32", "float64"}
_SIGNED = {"int8", "int16", "int32", "int64"}
# PyTorch refuses the other types, or has rules of its own for them.
_TYPES = {
    "sum": {*_FLOATS, *_SIGNED, "uint8", "bool"},
    "prod": {"float32", "float64", *_SIGNED, "uint8", "bool"},
    **dict.fromkeys(("mean", "var", "std"), _FLOATS),
    **dict.fromkeys(("max", "min"), frozenset({*_FLOATS, *_SIGNED, "uint8", "bool"})),
    **dict.fromkeys(("argmax", "argmin"), frozenset({*_FLOATS, *_SIGNED, "uint8"})),
    **dict.fromkeys(("any", "all"), frozenset({*_FLOATS, *_SIGNED, "bool"})),
}
_TAKE_ONE_DIM = ("prod", "argmax", "argmin")
_TAKE_NONE_AS_DIM = ("sum", "mean", "var", "std", "argmax", "argmin")
_NUMPYS_NAMES = {"axis": "dim", "keepdims": "keepdim"}


def _bind(
    positional: tuple[str, ...], arguments: tuple[object, ...], keywords: dict[str, object], *named: str
) -> dict[str, Any] | None:
    renamed = {_NUMPYS_NAMES.get(key, key): value for key, value in keywords.items()}
    if len(renamed) < len(keywords) or len(arguments) > len(positional):
        return None
    return bind(positional + named, arguments, renamed)


def _over_dims(name: str, input: Any, given: dict[str, Any], correction: object = 0) -> Any:
    dim = given.get("dim")
    dim = tuple(dim) if type(dim) is list else dim
    if dim is None:
        is_plain = name in _TAKE_NONE_AS_DIM if "dim" in given else "keepdim" not in given
    else:
        is_plain = type(dim) is not tuple or (len(dim) > 0 and name not in _TAKE_ONE_DIM)
    if not is_plain or not isinstance(input, Term) or type_name_of(input) not in _TYPES[name]:
        return None
    if name in ("sum", "prod") and input.dtype is torch.uint8:
        input = input.to(torch.int64)
    return record_reduction(name, input, dim, given.get("keepdim", False), correction)


def _reduce(name: str, /, input: Any, *arguments: object, **keywords: object) -> Any:
    given = _bind(("dim", "keepdim"), arguments, keywords)
    return None if given is None else _over_dims(name, input, given)


def _add_up(name: str, /, input: Any, *arguments: object, dtype: object = None, **keywords: object) -> Any:
    if dtype not in (None, torch.float32, torch.float64):
        return None
    return _reduce(name, input if dtype is None else input.to(dtype), *arguments, **keywords)


def _spread(name: str, /, input: Any, *arguments: object, **keywords: object) -> Any:
    given = _bind(("dim", "unbiased", "keepdim"), arguments, keywords, "correction")
    if given is None or {"unbiased", "correction"} <= given.keys():
        return None
    if type(unbiased := given.get("unbiased", True)) is not bool:
        return None
    return _over_dims(name, input, given, given.get("correction", int(unbiased)))


def _extreme(name: str, /, input: Any, *arguments: Any, **keywords: object) -> Any:
    """torch.max has three meanings: of all the elements, of two tensors, and with its indices along a dim."""
    if len(arguments) == 1 and isinstance(arguments[0], Term) and not keywords:
        return getattr(torch, f"{name}imum")(input, arguments[0])
    given = _bind(("dim", "keepdim"), arguments, keywords)
    if not given:
        return None if given is None else _over_dims(name, input, given)
    indices = _over_dims(f"arg{name}", input, given) if type(given.get("dim")) is int else None
    if indices is None:
        return None
    return getattr(torch.return_types, name)((_over_dims(name, input, given), indices))


def _count_nonzero(input: Any, *arguments: object, **keywords: object) -> Any:
    given = _bind(("dim",), arguments, keywords)
    is_known = given is not None and type_name_of(input) in _TYPES["sum"]
    return _over_dims("sum", input != 0, given or {}) if is_known else None


def _widened(input: Any) -> Any:
    """PyTorch computes a function of several steps in 32 bits or more, and rounds once."""
    if not isinstance(input, Term) or type_name_of(input) not in _FLOATS or not is_usual_mode():
        return None
    return input if input.dtype is torch.float64 else input.float()


def has_c_order(tensor: Any) -> bool:
    """Tells whether an element-wise step on this tensor or term has a contiguous result."""
    like = tensor._like if isinstance(tensor, Term) else tensor
    if not isinstance(like, torch.Tensor) or like.is_contiguous():
        return True
    strides = [
        stride for stride, extent in zip(like.stride(), like.shape, strict=True) if stride and extent > 1
    ]
    return strides == sorted(strides, reverse=True)


def _softmax(
    is_log: bool,
    /,
    input: Any,
    dim: object = None,
    dtype: object = None,
    _stacklevel: int = 0,
    **others: object,
) -> Any:
    # PyTorch's result is contiguous for any input, and so is that of layer_norm.
    x = _widened(input) if type(dim) is int and dtype is None and not others and has_c_order(input) else None
    if (top := record_reduction("max", x, dim, True)) is None:
        return None
    shifted = x - top
    powers = shifted.exp()
    total = record_reduction("sum", powers, dim, True)
    return (shifted - total.log() if is_log else powers / total).to(input.dtype)


def _norm(input: Any, dim: object, keepdim: object, others: dict[str, object]) -> Any:
    x = _widened(input) if (dim is None or type(dim) is int) and not _has_values(others) else None
    total = None if x is None else record_reduction("sum", x * x, dim, keepdim)
    return None if total is None else total.sqrt().to(input.dtype)


def _has_values(options: dict[str, object]) -> bool:
    return any(value is not None or key not in ("out", "dtype") for key, value in options.items())


def _any_norm(
    input: Any,
    p: object = "fro",
    dim: object = None,
    keepdim: object = False,
    *more: object,
    **others: object,
) -> Any:
    return (
        _norm(input, dim, keepdim, others) if type(p) in (int, str) and p in ("fro", 2) and not more else None
    )


def _vector_norm(
    input: Any = None, ord: object = 2, dim: object = None, keepdim: object = False, **others: object
) -> Any:
    return _norm(input, dim, keepdim, others) if type(ord) is int and ord == 2 else None


def _linalg_norm(
    input: Any = None, ord: object = None, dim: object = None, keepdim: object = False, **others: object
) -> Any:
    return _norm(input, dim, keepdim, others) if ord is None else None


def _last_dims(input: Any, shape: Any, *parameters: Any) -> tuple[int, ...] | None:
    """Gives the dims that a normalisation takes, if its parameters have their shape and the input's kind."""
    if not isinstance(shape, tuple | list) or not shape or input.shape[-len(shape) :] != tuple(shape):
        return None
    wanted = tuple(shape), input.dtype, input.device, False
    for each in parameters:
        is_tensor = isinstance(each, Term) or type(each) is torch.Tensor
        if each is not None and not (
            is_tensor and (each.shape, each.dtype, each.device, each.requires_grad) == wanted
        ):
            return None
    return tuple(range(-len(shape), 0))


def _layer_norm(
    input: Any, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5
) -> Any:
    x, dims = _widened(input), _last_dims(input, normalized_shape, weight, bias)
    if dims is None or not has_c_order(input) or (mean := record_reduction("mean", x, dims, True)) is None:
        return None
    centred = x - mean
    result = centred * (record_reduction("mean", centred * centred, dims, True) + eps).rsqrt()
    result = result if weight is None else result * weight.to(x.dtype)
    return (result if bias is None else result + bias.to(x.dtype)).to(input.dtype)


# These are both functions and methods.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: functools.partial(_add_up, name) for name in ("sum", "prod", "mean")},
    **{name: functools.partial(_spread, name) for name in ("var", "std")},
    **{name: functools.partial(_extreme, name) for name in ("max", "min")},
    **{f"a{name}": functools.partial(_reduce, name) for name in ("max", "min")},
    **{name: functools.partial(_reduce, name) for name in ("argmax", "argmin", "any", "all")},
    "count_nonzero": _count_nonzero,
    "softmax": functools.partial(_softmax, False),
    "log_softmax": functools.partial(_softmax, True),
    "norm": _any_norm,
}
RECORDED: dict[object, Callable[..., Any]] = {
    torch.linalg.norm: _linalg_norm,
    torch.linalg.vector_norm: _vector_norm,
    torch.nn.functional.layer_norm: _layer_norm,
}
