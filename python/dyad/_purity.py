"""Tells whether a function is a pure formula, which does arithmetic and nothing else.

Such a function changes nothing but its arrays, and hands its values to no other code. So a call may repeat
its steps without running it, and a term may stand for one of NumPy's scalars in it.
"""

from __future__ import annotations

import builtins
import dis
import functools
import itertools
import math
import re
import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

from . import _core
from ._core import OPS, TYPE_NAMES
from ._places import ATOMS, get, is_instance, names_in, package_of
from ._steps import FUNCTION_IDS
from ._terms import METHOD_NAMES

_PACKAGES = {"dyad", "math", "numpy", "scipy", "cupy", "cupyx", "torch"}
# The libraries' own functions are of these classes. Others, such as numpy.vectorize, may hold the program's.
_FUNCTION_CLASSES = set(
    """function builtin_function_or_method cython_function_or_method nb_func type ufunc _DTypeMeta
    _ArrayFunctionDispatcher""".split()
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
_IMPURE_OPCODES = tuple(
    """STORE_GLOBAL DELETE_GLOBAL STORE_ATTR DELETE_ATTR IMPORT_ LOAD_BUILD_CLASS MATCH_CLASS PUSH_EXC_INFO
    SETUP_FINALLY SETUP_WITH""".split()
)
_MOST_ITEMS = 64
_MOST_OBJECTS = 1000


class Survey(NamedTuple):
    """What a pure formula depends on, besides its arguments. The extension reads these fields by position."""

    # Each is an object, an attribute's name and its value, or a dict, a key and its item. For a missing item
    # it has the dict itself. With None for a name, it has a list's items, or a dict's keys and items in turn.
    places: list[tuple[object, str | None, object]]
    # Each is a function, its arguments, and what it gives while the body need not run.
    modes: list[tuple[Callable[..., object], tuple[object, ...], object]]
    # The modules among the arguments, and the classes of the arrays.
    roots: tuple[object, ...]


def survey(function: object, roots: tuple[object, ...]) -> Survey | None:
    """Gives None unless the function is a pure formula. It goes by what the function's names mean now."""
    walk = _Walk()
    if not walk.finds_pure([function, *(each for each in roots if type(each) is types.ModuleType)]):
        return None
    packages = walk.packages | {package_of(each) for each in roots}
    # A debugger or a profiler expects to see the body run.
    modes: list[Any] = [(sys.gettrace, (), None), (sys.getprofile, (), None)]
    if monitoring := getattr(sys, "monitoring", None):
        modes += [(monitoring.get_tool, (tool,), None) for tool in range(6)]
    if "numpy" in sys.modules and not packages.isdisjoint(("numpy", "scipy")):
        modes.append((_core.is_in_usual_mode, (sys.modules["numpy"].empty(0),), True))
    if "torch" in packages:
        from ._torch import USUAL_MODES

        modes += USUAL_MODES
    return Survey(walk.places, modes, roots)


@functools.lru_cache(4096)
def _has_pure_code(code: types.CodeType) -> bool:
    for before, each in itertools.pairwise([None, *dis.get_instructions(code)]):
        assert each is not None
        if each.opname.startswith(_IMPURE_OPCODES):
            return False
        if each.opname in ("STORE_DEREF", "DELETE_DEREF") and each.argval in code.co_freevars:
            return False
        # `is` could tell equal numbers apart.
        if each.opname == "IS_OP" and (each.is_jump_target or not _loads_singleton(before)):
            return False
    return all(_has_pure_code(each) for each in code.co_consts if isinstance(each, types.CodeType))


def _loads_singleton(instruction: Any) -> bool:
    if instruction.opname == "LOAD_CONST":
        return instruction.argval is None or type(instruction.argval) is bool
    return instruction.opname == "LOAD_ATTR" and instruction.argval in TYPE_NAMES


def _library_of(function: Any) -> str | None:
    """Gives the function's library. A wrapper of the program's code, as from @torch.no_grad(), has none."""
    if type(function) is types.FunctionType:
        home = str(function.__globals__.get("__name__")).partition(".")[0]
        names = [home] if home == package_of(function) else []
    else:
        names = [package_of(function), package_of(type(function))]
    return next((name for name in names if name in _PACKAGES), None)


def _is_arithmetic(function: Any) -> bool:
    """Takes a function of a library. Some random distributions have names such as power."""
    name = re.sub("^(cupy|cupyx_scipy_special|special|linalg)_", "", function.__name__)
    return (
        (name in _ATTRIBUTES or name in METHOD_NAMES)
        and isinstance(getattr(function, "__self__", None), types.ModuleType | None)
        and "random" not in str(getattr(function, "__module__", ""))
    )


class _Walk:
    """Goes through all that a function mentions, and notes where it found each thing."""

    def __init__(self) -> None:
        self.places: list[tuple[object, str | None, object]] = []
        self.packages: set[str] = set()
        self._waiting: list[object] = []
        self._attributes: set[str] = set()
        self._owners: list[object] = []  # The code may read any attribute that it mentions from any of these.
        self._read: set[tuple[int, str]] = set()

    def finds_pure(self, values: list[object]) -> bool:
        self._waiting += values
        seen: dict[int, object] = {}
        while self._waiting:
            value = self._waiting.pop()
            if id(value) not in seen and (len(seen) == _MOST_OBJECTS or not self._is_pure(value)):
                return False
            seen[id(value)] = value
            if not self._waiting:
                self._read_attributes()
        unknown = self._attributes - _ATTRIBUTES - METHOD_NAMES
        modules = [each for each in self._owners if type(each) is types.ModuleType]
        spaces = [vars(each) for each in modules if package_of(each) not in _PACKAGES]
        return all(not name.startswith("__") and any(name in each for each in spaces) for name in unknown)

    def _read_attributes(self) -> None:
        for owner, name in itertools.product(self._owners, self._attributes):
            if type(owner) is types.ModuleType:
                self._read_place(vars(owner), name)
            elif name in getattr(owner, "__dict__", ()):
                self._read_place(owner, name)

    def _read_place(self, holder: Any, name: str, follows: bool = True) -> Any:
        value = holder.get(name, holder) if type(holder) is dict else get((holder, name))
        if (id(holder), name) not in self._read:
            self._read.add((id(holder), name))
            self.places.append((holder, sys.intern(name), value))
            if follows and value is not holder:
                self._waiting.append(value)
        return value

    def _is_pure(self, value: Any) -> bool:
        """Tells of the value itself, and queues what it holds or mentions."""
        cls = type(value)
        if cls in ATOMS or is_instance(value, "torch", "dtype"):
            return True
        if is_instance(value, "numpy", "number"):
            self.packages.add("numpy")
            return package_of(cls) == "numpy"
        if cls is tuple:
            self._waiting += value
            return True
        if cls in (list, dict):
            # An empty container is there to be filled.
            if not 0 < len(value) <= _MOST_ITEMS:
                return False
            contents = tuple(itertools.chain(*value.items()) if cls is dict else value)
            self.places.append((value, None, contents))
            self._waiting += contents
            return True
        if cls is types.ModuleType:
            self._owners.append(value)
            self.packages.add(package_of(value))
            return package_of(value) in _PACKAGES or "__getattr__" not in vars(value)
        if cls is sys.modules["dyad"].Fused:
            self._owners.append(value)
            self._read_place(value, "__wrapped__")
            return True
        if callable(value) and cls.__name__ in _FUNCTION_CLASSES and (library := _library_of(value)):
            self.packages.add(library)
            return _is_arithmetic(value)
        if cls is types.FunctionType:
            return self._is_pure_function(value)
        is_error = cls is type and issubclass(value, Exception) and value.__module__ == "builtins"
        return is_error or any(value is each for each in _BUILTINS)

    def _is_pure_function(self, function: Any) -> bool:
        code, space = self._read_place(function, "__code__", follows=False), function.__globals__
        if not _has_pure_code(code) or type(space) is not dict or type(function.__builtins__) is not dict:
            return False
        self._owners.append(function)
        self._attributes |= names_in(code).attributes
        for name in names_in(code).variables:
            if self._read_place(space, name) is space:
                self._read_place(function.__builtins__, name)
        for cell in function.__closure__ or ():
            self._read_place(cell, "cell_contents")
        self._read_place(function, "__defaults__")
        if code.co_kwonlyargcount:
            defaults = self._read_place(function, "__kwdefaults__", follows=False)
            for name in defaults or ():
                self._read_place(defaults, name)
        return True
