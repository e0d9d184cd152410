"""Tells whether a function is a pure formula, which does arithmetic and nothing else.

Such a function changes nothing but its arrays, and hands its values to no other code. So a batch may repeat
its steps without running it, and a term may stand for one of NumPy's scalars in it.
"""

from __future__ import annotations

import builtins
import dis
import functools
import math
import types
from typing import Any

from ._core import OPS, TYPE_NAMES
from ._places import ATOMS, get, is_instance, names_in, package_of
from ._terms import FUNCTION_IDS, METHOD_NAMES

_MODULES = set(
    """dyad dyad.ops math numpy numpy.linalg scipy scipy.special cupy torch torch.special torch.linalg
    torch.nn.functional""".split()
)
_ATTRIBUTES = {*FUNCTION_IDS, *OPS, *TYPE_NAMES, *(name for name in vars(math) if not name.startswith("_"))}
_ATTRIBUTES |= set(
    """shape ndim size dtype T newaxis ops nn functional special linalg expit silu full_like zeros_like
    ones_like polyval amax amin count_nonzero ptp norm vector_norm layer_norm reduce values indices""".split()
)
_BUILTINS = [
    getattr(builtins, name)
    for name in "abs bool divmod enumerate float int len max min pow range reversed round sum zip".split()
]
_WITH_EFFECTS = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_", "LOAD_BUILD_CLASS")


@functools.lru_cache(4096)
def _has_effects(code: types.CodeType) -> bool:
    return any(
        each.opname.startswith(_WITH_EFFECTS)
        or (each.opname in ("STORE_DEREF", "DELETE_DEREF") and each.argval in code.co_freevars)
        for each in dis.get_instructions(code)
    ) or any(_has_effects(each) for each in code.co_consts if isinstance(each, types.CodeType))


def is_pure(value: Any, callers: tuple[object, ...] = ()) -> bool:
    """Takes a function, or anything that one mentions. It goes by what the function's names mean now."""
    cls = type(value)
    if cls in ATOMS or is_instance(value, "numpy", "number") or is_instance(value, "torch", "dtype"):
        return True
    if cls is tuple:
        return all(is_pure(each, callers) for each in value)
    if cls is types.ModuleType:
        return value.__name__ in _MODULES
    if is_instance(value, "dyad", "Fused"):
        return is_pure(value.__wrapped__, callers)
    if callable(value) and not _MODULES.isdisjoint((package_of(value), package_of(cls))):
        return _is_arithmetic(value)
    if cls is types.FunctionType:
        return value in callers or _is_pure_function(value, (*callers, value))
    is_error = cls is type and issubclass(value, Exception) and value.__module__ == "builtins"
    return is_error or any(value is each for each in _BUILTINS)


def _are_known(names: set[str] | frozenset[str]) -> bool:
    return names - _ATTRIBUTES <= METHOD_NAMES


def _is_arithmetic(function: object) -> bool:
    """Takes a function of a library. Some random distributions have names such as power."""
    return (
        _are_known({getattr(function, "__name__", "")})
        and isinstance(getattr(function, "__self__", None), types.ModuleType | None)
        and "random" not in str(getattr(function, "__module__", ""))
    )


def _is_pure_function(function: Any, callers: tuple[object, ...]) -> bool:
    names, space = names_in(function.__code__), function.__globals__
    if not _are_known(names.attributes) or _has_effects(function.__code__):
        return False
    mentioned = (
        *(space[name] if name in space else function.__builtins__.get(name) for name in names.variables),
        *(get((cell, None)) for cell in function.__closure__ or ()),
        *(function.__defaults__ or ()),
        *(function.__kwdefaults__ or {}).values(),
    )
    return is_pure(mentioned, callers)
