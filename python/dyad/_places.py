"""The places in which Python's objects hold others: items, attributes, globals and cells."""

from __future__ import annotations

import collections
import contextlib
import dis
import functools
import itertools
import sys
import types
from collections.abc import Iterable
from typing import Any, NamedTuple

# A container and a key, an object and an attribute's name, or a cell and None.
Place = tuple[Any, Any]

ATOMS = frozenset({bool, int, float, complex, str, bytes, type(None), type(...), slice, range})
# These keep none of a program's arrays in their globals or classes.
LIBRARIES = frozenset(
    {"numpy", "scipy", "torch", "cupy", "cupyx", "dyad", *sys.stdlib_module_names} - {"__main__"}
)
# Of a longer container, only the items at the two ends are looked at.
MOST_ITEMS = 1000
_PARTS = {
    types.MethodType: ("__self__", "__func__"),
    types.BuiltinMethodType: ("__self__",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset"),
    functools.partial: ("func", "args", "keywords"),
}


def get(place: Place) -> Any:
    """Gives None for an empty place. It runs none of the program's code."""
    holder, key = place
    try:
        if isinstance(holder, dict):
            return dict.get(holder, key)
        if type(key) is int:
            return holder[key]
        if isinstance(holder, type):
            return vars(holder).get(key)
        return object.__getattribute__(holder, key or "cell_contents")
    except (AttributeError, ValueError, IndexError):
        return None


def put(place: Place, value: object) -> None:
    """Does nothing to a place that is read-only."""
    holder, key = place
    with contextlib.suppress(AttributeError, TypeError):
        if isinstance(holder, dict) or type(key) is int:
            holder[key] = value
        elif isinstance(holder, type):
            setattr(holder, key, value)
        else:
            object.__setattr__(holder, key or "cell_contents", value)


def place_of(value: object) -> Place:
    return (value,), 0


class Names(NamedTuple):
    variables: frozenset[str]
    attributes: frozenset[str]
    keywords: frozenset[str]  # These are the strings in its constant tuples, which the names of keywords are.


@functools.lru_cache(4096)
def names_in(code: types.CodeType) -> Names:
    """Gives the globals, attributes and keywords that the code mentions."""
    variables: set[str] = set()
    attributes: set[str] = set()
    keywords: set[str] = set()
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname:
            is_variable = instruction.opname.endswith(("_GLOBAL", "_NAME"))
            (variables if is_variable else attributes).add(instruction.argval)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            variables |= names_in(constant).variables
            attributes |= names_in(constant).attributes
            keywords |= names_in(constant).keywords
        elif isinstance(constant, tuple):
            keywords |= {each for each in constant if isinstance(each, str)}
        elif isinstance(constant, str) and {"getattr", "setattr", "vars", "__dict__"} & {*code.co_names}:
            attributes.add(constant)
    return Names(frozenset(variables), frozenset(attributes), frozenset(keywords))


def package_of(value: Any) -> str:
    """Takes a module, a class or a function."""
    name = value.__name__ if isinstance(value, types.ModuleType) else getattr(value, "__module__", None)
    return name.partition(".")[0] if isinstance(name, str) else ""


def is_instance(value: object, module: str, name: str) -> bool:
    return issubclass(type(value), getattr(sys.modules.get(module), name, ()))


def _ends_of(keys: Any) -> Iterable[Any]:
    """The latest come first."""
    if len(keys) <= MOST_ITEMS:
        return list(reversed(keys))
    return [*itertools.islice(reversed(keys), MOST_ITEMS // 2), *itertools.islice(keys, MOST_ITEMS // 2)]


@functools.lru_cache(256)
def _slots_of(cls: type) -> list[str]:
    spaces = [vars(each) for each in cls.__mro__ if "__slots__" in vars(each)]
    return [
        name for space in spaces for name, slot in space.items() if type(slot) is types.MemberDescriptorType
    ]


def places_in_data(value: Any, attributes: set[str] | None) -> list[Place]:
    """Gives a container's items, or an object's own attributes. None stands for all of those."""
    cls: Any = type(value)
    if cls in _PARTS:
        return [(value, name) for name in _PARTS[cls]]
    if issubclass(cls, dict):
        keys = _ends_of(dict.keys(value))
        return [(value, key) for key in keys] + [place_of(key) for key in keys if type(key) not in ATOMS]
    if issubclass(cls, list | tuple | collections.deque):
        return [(value, index) for index in _ends_of(range(len(value)))]
    own = get((value, "__dict__")) if cls.__dictoffset__ else None
    spaces = [own] if isinstance(own, dict) else []
    if spaces and is_instance(value, "torch.nn", "Module"):
        spaces += [spaces[0].get(name, {}) for name in ("_parameters", "_buffers", "_modules")]
    places: list[Place] = [
        (value, name) for name in _slots_of(cls) if attributes is None or name in attributes
    ]
    for space in spaces:
        places += [
            (space, name) for name in (list(space) if attributes is None else space.keys() & attributes)
        ]
    return places
