"""Finds what a function's body can reach without its array arguments, through globals, closures and objects.

An argument that the body could also reach by such a route must not be a term, since the term would miss those
reads and writes. Nor must an argument that the body might hand to code that asks for an object's true class.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._fallback import MOVING
from ._places import (
    ATOMS,
    LIBRARIES,
    MOST_ITEMS,
    Names,
    Place,
    get,
    is_instance,
    names_in,
    package_of,
    place_of,
    places_in_data,
)
from ._steps import FUNCTION_IDS

Span = tuple[int, int]  # The address of an array's first byte, and the one past its last.

CODE = (types.FunctionType, types.ModuleType, type)
_WRAPPERS = (staticmethod, classmethod, property)
# Python calls these without a mention of their names.
_SPECIAL = ("__call__", "__wrapped__", "__getitem__", "__setitem__", "__iter__", "__enter__", "__exit__")
_COMPILED_CLASSES = (
    "cython_function_or_method",
    "fused_cython_function",
    "nb_func",
    "fortran",
    "ScriptFunction",
)
# These ask for an array's true class, or use its memory, without NumPy's protocols.
_BLIND_TO_TERMS = {"shuffle", "permuted", "from_numpy", "writeable"}
# So do these, for an array that they get as `out`.
_BLIND_TO_OUT = set(
    """argmax argmin choose compress dot random standard_exponential standard_gamma standard_normal
    take""".split()
)
# These parts of PyTorch ask whether an object is a Tensor.
_NEED_TENSORS = {
    "distributions",
    "log_prob",
    "vmap",
    "functional_call",
    "jacrev",
    "jacfwd",
    "default_collate",
}
# CuPy's other functions pass their operands to compiled code.
_CUPY_TAKES_TERMS = {*FUNCTION_IDS, *_core.REDUCTIONS, "amax", "amin", "get_array_module"}
_CUPY_TAKES_TERMS -= {"copy", "round", "isclose", "nan_to_num", "any", "all"}


def _span_of(value: Any) -> Span | None:
    """Gives the addresses of an array, even of an array that Dyad cannot read."""
    if is_instance(value, "numpy", "ndarray"):
        numpy = sys.modules["numpy"]
        byte_bounds = getattr(numpy.lib, "array_utils", numpy).byte_bounds
        return (
            type(value) is numpy.ndarray
            and value.dtype.isnative
            and value.flags.aligned
            and _core.span_of(value)
        ) or byte_bounds(value)
    if is_instance(value, "torch", "Tensor"):
        with contextlib.suppress(RuntimeError):  # It has no storage.
            storage = value.untyped_storage()
            return _core.span_of(value) or (storage.data_ptr(), storage.data_ptr() + storage.nbytes())
    if (
        type(value) is memoryview
        or is_instance(value, "cupy", "ndarray")
        or is_instance(value, "dyad", "Array")
    ):
        return _core.span_of(value)
    return None


def _needs_true_arrays(function: Any) -> bool:
    cls, package = type(function), package_of(function)
    if package in ("cupy", "cupyx") and inspect.isroutine(function):
        return function.__name__ not in _CUPY_TAKES_TERMS
    if cls is types.BuiltinFunctionType or cls.__name__ in _COMPILED_CLASSES:
        return cls.__name__ == "ScriptFunction" or package not in {*LIBRARIES, ""}
    return cls.__name__ == "RawKernel" or package_of(cls) in ("numba", "triton", "jaxlib")


def _is_compiled_function(value: object) -> bool:
    if isinstance(value, types.BuiltinMethodType):
        return isinstance(value.__self__, types.ModuleType | type | None)
    holds_objects = isinstance(value, functools.partial | types.MethodType) or is_instance(
        value, "torch.nn", "Module"
    )
    return callable(value) and package_of(type(value)) in LIBRARIES and not holds_objects


def _is_constant(default: Any) -> bool:
    """An empty container is there to be filled, but a container of numbers and strings holds settings."""
    if type(default) in (tuple, list, dict) and default:
        return all(map(_is_constant, default.values() if type(default) is dict else default))
    return type(default) in ATOMS


def _refuse_labels(argument: object) -> None:
    cls = type(argument)
    if cls.__name__ in ("Series", "DataFrame", "DataArray", "Dataset") and package_of(cls) in (
        "pandas",
        "xarray",
    ):
        column = "[variable]" if cls.__name__ == "Dataset" else ""
        raise TypeError(
            f"an argument is of type {cls.__name__}, which Dyad cannot fuse; pass x{column}.to_numpy() for x"
        )


@functools.lru_cache(256)
def _is_installed(package: str) -> bool:
    return "-packages" in (getattr(sys.modules.get(package), "__file__", None) or "")


class Reach:
    """It follows only the names that the code mentions, so its cost does not grow with the program."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.attributes = set(_SPECIAL)
        self._package = package_of(inspect.unwrap(function))
        self._in_classes: dict[type, list[Place]] = {}
        # This tells why the arrays of a package, or "all", cannot arrive as terms.
        self._unfit: dict[str, str] = {}
        checks = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
        if any(check(function) for check in checks):
            self._unfit["all"] = "the body runs only after the call has returned"
        # Code seldom changes, so each call starts from the places that hold anything else.
        with_code: list[Place] = []
        self.variables = tuple(self._settled(lambda: self._variables_behind(function, with_code)))
        # A call also starts from each of these that has since been given another value.
        self.bindings = tuple({(id(each[0]), each[1]): (each, get(each)) for each in with_code}.values())
        # A variable that is neither a global nor a cell makes the extension ask at each call.
        if self._unfit:
            self.variables += (place_of(()),)

    def spans(self, others: Sequence[object]) -> list[Span]:
        """Gives the memory that the body can reach. `others` are the arguments that are no terms."""
        for other in others:
            _refuse_labels(other)
        rebound = [get(place) for place, code in self.bindings if get(place) is not code]
        return self._settled(lambda: self._spans_behind([*others, *rebound, *map(get, self.variables)]))

    def reasons_to_stay_plain(self, arrays: Sequence[object], spans: list[Span]) -> list[str | None]:
        """Tells for each array why it cannot be a term."""

        def reason(array: object) -> str | None:
            if (
                spans
                and (own := _span_of(array))
                and any(own[0] < end and begin < own[1] for begin, end in spans)
            ):
                return "the body can also reach its memory by another name"
            return self._unfit.get("all") or self._unfit.get(package_of(type(array))) if self._unfit else None

        return [reason(array) for array in arrays]

    def _settled(self, walk: Callable[[], list[Any]]) -> list[Any]:
        """Repeats the walk until it learns no new attribute, since objects that it has passed may have it."""
        while True:
            known = len(self.attributes)
            found = walk()
            if len(self.attributes) == known:
                return found
            self._in_classes.clear()

    def _variables_behind(self, code: object, with_code: list[Place]) -> list[Place]:
        """It adds to `with_code` the program's globals and cells that hold code."""
        seen: dict[int, object] = {}
        variables, waiting = [], [(place_of(code), False)]
        while waiting:
            place, is_installed = waiting.pop()
            value = get(place)
            is_code = isinstance(value, (*CODE, *_WRAPPERS)) or is_instance(value, "dyad", "Fused")
            is_variable = not is_installed and isinstance(place[0], dict | types.CellType)
            if is_variable and (is_code or _is_compiled_function(value)):
                with_code.append(place)
            if id(value) in seen:
                continue
            self._check(value)
            if is_code:
                seen[id(value)] = value
                is_installed = (
                    is_installed if isinstance(value, _WRAPPERS) else _is_installed(package_of(value))
                )
                waiting += [(each, is_installed) for each in self.places_in(value, self.attributes)]
            elif is_installed and isinstance(place[0], dict | type):
                # A package's tables would take milliseconds to search, and have none of its callers' arrays.
                if value is None or _span_of(value):
                    variables.append(place)
            elif not _is_compiled_function(value):
                variables.append(place)
        return variables

    def _spans_behind(self, waiting: list[Any]) -> list[Span]:
        seen: dict[int, object] = {}
        spans = []
        while waiting:
            value = waiting.pop()
            cls = type(value)
            if cls in ATOMS or id(value) in seen:
                continue
            seen[id(value)] = value
            if span := _span_of(value):
                spans.append(span)
                continue
            if cls in (list, tuple, dict) and len(value) <= MOST_ITEMS:  # This only saves time.
                items = [*value, *value.values()] if cls is dict else value
                waiting += [each for each in items if type(each) not in ATOMS]
                continue
            self._check(value)
            waiting += map(get, self.places_in(value, self.attributes))
            if not issubclass(cls, CODE):
                if (places := self._in_classes.get(cls)) is None:
                    places = self._in_classes[cls] = self._variables_behind(cls, [])
                waiting += map(get, places)
        return spans

    def places_in(self, value: Any, attributes: set[str] | None) -> list[Place]:
        """None stands for all of an object's attributes. Of code, only those that are mentioned count."""
        cls = type(value)
        if cls is types.FunctionType:
            return self._places_in_function(value)
        if issubclass(cls, types.ModuleType):
            return self._places_in_module(value)
        if issubclass(cls, type):
            classes = filter(self._is_of_the_program, value.__mro__)
            return [(each, name) for each in classes for name in vars(each).keys() & self.attributes]
        return [] if issubclass(cls, _core.Term) else places_in_data(value, attributes)

    def _is_of_the_program(self, code: object) -> bool:
        """Other packages have none of the program's arrays, unless the body passes them."""
        package = package_of(code)
        return package == self._package or not (package in LIBRARIES or _is_installed(package))

    def _places_in_function(self, function: Any) -> list[Place]:
        if not self._is_of_the_program(function):
            return [(vars(function), "__wrapped__")] if hasattr(function, "__wrapped__") else []
        names, space = names_in(function.__code__), function.__globals__
        self._learn(names)
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        return [
            *((cell, None) for cell in function.__closure__ or ()),
            *(
                (space, name)
                for name in names.variables
                if name in space or name not in function.__builtins__
            ),
            *(place_of(each) for each in defaults if not _is_constant(each)),
        ]

    def _places_in_module(self, module: types.ModuleType) -> list[Place]:
        space = vars(module)
        places = [(space, name) for name in space.keys() & self.attributes]
        if self._is_of_the_program(module):
            return places
        if package_of(module) in LIBRARIES - {"cupy", "cupyx"}:
            return []
        return [place for place in places if inspect.ismodule(get(place)) or _needs_true_arrays(get(place))]

    def _learn(self, names: Names) -> None:
        self.attributes |= names.attributes
        mentioned = names.variables | names.attributes
        if "is_tensor" in mentioned or ("Tensor" in mentioned and names.variables & {"isinstance", "type"}):
            self._unfit["torch"] = "the body asks whether an object is a Tensor"
        if "torch" in names.variables and names.attributes & {"tensor", "as_tensor", "asarray"}:
            self._unfit["torch"] = "the body calls torch.tensor or its like, which takes only true tensors"
        if "torch" in names.variables and {"func", "grad"} <= names.attributes:
            self._unfit["torch"] = "the body uses torch.func, which takes only true tensors"
        if strict := mentioned & _NEED_TENSORS:
            self._unfit["torch"] = f"the body uses {min(strict)}, which takes only true tensors"
        if mentioned & {"untyped_storage", "storage"} and mentioned & MOVING:
            self._unfit["torch"] = "the body may move a tensor's storage"
        blind = mentioned & _BLIND_TO_TERMS
        if "out" in names.keywords:
            blind |= names.attributes & _BLIND_TO_OUT
        if "buffer" in names.keywords:
            blind |= mentioned & {"ndarray"}
        if blind:
            self._unfit["numpy"] = f"the body uses {min(blind)}, which takes only true arrays"
        if "type" in names.variables and "ndarray" in mentioned:
            self._unfit["numpy"] = self._unfit["cupy"] = "the body may compare an array's type with ndarray"

    def _check(self, value: Any) -> None:
        if callable(value) and _needs_true_arrays(value):
            name = getattr(value, "__name__", type(value).__name__)
            package = "cupy" if package_of(value) in ("cupy", "cupyx") else "all"
            self._unfit[package] = f"the body calls {name}, which takes only true arrays"
