"""PyTorch's tensors. This module is imported when the first tensor arrives."""

import sys
from typing import Any

import torch
from torch._C import _is_tracing
from torch.autograd import forward_ad
from torch.utils import _python_dispatch
from torch.utils.dlpack import to_dlpack

from ._core import TYPE_NAMES, connect_torch

TYPES = [getattr(torch, name, None) for name in TYPE_NAMES]

# torch.compile's code allocates through this module, in half the time of torch.empty.
_ALLOCATORS = getattr(getattr(torch._C, "_dynamo", None), "guards", None)

# The extension reads and makes most tensors itself, and leaves the others to `describe` and `empty`.
connect_torch(
    tensor_class=torch.Tensor,
    types=TYPES,
    is_tracing=_is_tracing,
    settings=[
        (vars(forward_ad), "_current_level", -1),
        (vars(_python_dispatch), "_is_in_torch_dispatch_mode", False),
    ],
    empty_on_cpu=getattr(_ALLOCATORS, "_empty_strided_cpu", None),
    empty_on_gpu=getattr(_ALLOCATORS, "_empty_strided_cuda", None),
    current_gpu=getattr(torch._C, "_cuda_getDevice", None),
)


def _is_making_fx_graph() -> bool:
    tracer = sys.modules.get("torch.fx.experimental.proxy_tensor")
    return tracer is not None and tracer.get_proxy_mode() is not None


def describe(tensor: Any, name: str, _stream: int) -> object:
    if tensor.requires_grad:
        raise TypeError(f"{name} requires grad, but Dyad has no autograd; pass {name}.detach()")
    if forward_ad._current_level >= 0 and forward_ad.unpack_dual(tensor).tangent is not None:
        raise TypeError(f"{name} has a tangent, but Dyad has no autograd; pass {name}.detach()")
    if _is_tracing() or (_python_dispatch.is_in_torch_dispatch_mode() and _is_making_fx_graph()):
        raise TypeError(f"PyTorch is tracing {name}, and its graph would lack this call; use PyTorch's ops")
    if tensor.is_neg():
        raise TypeError(f"{name} is negated lazily; pass {name}.resolve_neg()")
    try:
        # The engine refuses a null address, but PyTorch adds the offset to it.
        if tensor.storage_offset() and not tensor.untyped_storage().data_ptr() and tensor.numel():
            raise BufferError("it has no memory of its own")
        # Tensor.__dlpack__ takes longer than a whole call. It also orders streams, which the extension does.
        return to_dlpack(tensor)
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be used: {str(error).splitlines()[0]}") from error


def empty(like: Any, code: int, shape: tuple[int, ...], _is_fortran: bool) -> Any:
    if like.shape == shape:
        return torch.empty_like(like, dtype=TYPES[code])  # It keeps any order, such as channels last.
    return like.new_empty(shape, dtype=TYPES[code])


def is_usual_mode() -> bool:
    """Autocast and another default type change the types of results."""
    return not torch._C._is_any_autocast_enabled() and torch.get_default_dtype() is torch.float32


# These are rows of Survey.modes. A function mode sees the calls that a body makes.
USUAL_MODES = [
    (torch._C._is_any_autocast_enabled, (), False),
    (torch.get_default_dtype, (), torch.float32),
    (torch._C._len_torch_function_stack, (), 0),
    (torch._C._is_torch_function_enabled, (), True),
]


def _public_stream(ordinal: int) -> Any:
    return torch.cuda.current_stream(ordinal).cuda_stream


def _note_each_write(tensors: tuple[Any, ...]) -> None:
    for tensor in tensors:
        torch.autograd.graph.increment_version(tensor)


# The public function takes several microseconds.
current_stream = getattr(torch._C, "_cuda_getCurrentRawStream", _public_stream)
# Autograd then notices if a tensor that it saved has changed.
note_writes = torch._C._increment_version if torch.__version__ >= "2.6" else _note_each_write
