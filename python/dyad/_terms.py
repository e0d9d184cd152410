"""What stands for an array in the body of a fused function, and how its library does what Dyad lacks.

The extension records the operators. A subclass for each library adds that library's functions and methods.
"""

from __future__ import annotations

import collections
import copy
import functools
import math
import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

from . import _core
from ._core import TYPE_NAMES
from ._types import TYPE_CODES

FUNCTION_IDS = {name: row[0] for name, row in _core.NUMPY_FUNCTIONS.items()} | {
    "copy": _core.OPS["CopyPws"][0]
}
_NAMES = {function: name for name, function in reversed(FUNCTION_IDS.items())}
METHOD_NAMES: set[str] = set()  # This has the methods that any library's terms record.

# An operand, as far as a plan depends on it. An array is the name of its type, and whether it has axes. A
# number is True, 3, -3 or 3.0, which stand for all of their kind, or else an exponent of 2 or 0.5.
Kind = tuple[str, bool] | float
# The function that Dyad runs, the type that each operand is first converted to, and the result's type.
Plan = tuple[str, Sequence[str | None], str]

# A call of one of these changes nothing, if it gets only one array.
_ONLY_READING = frozenset(
    """all allclose amax amin any argmax argmin bool count_nonzero cumsum float getitem int item max mean
    min nanmax nanmean nanmin nansum norm prod ravel repr reshape squeeze std str sum tolist transpose
    unsqueeze var view""".split()
)
# These methods of a tensor may move its memory, and so that of all its views. So may a call with `out`.
MOVING = frozenset({"resize_", "resize_as_", "share_memory_"})
_MOST_AXES = 64
_CONTAINERS = (tuple, list, collections.deque)
_ATOMS = (bool, int, float, complex, str, bytes, slice, type, type(None), type(...))


def record(
    name: str, *operands: object, out: object = None, dtype: object = None, extras: object = None
) -> Any:
    """Gives the step's term, with the meaning of its operands' library, or None if Dyad cannot do it."""
    return _core.record(FUNCTION_IDS[name], operands, out, dtype, extras)


def record_clip(x: Any, low: Any, high: Any, out: object = None, keeps_zeros: bool = False) -> Any:
    """Either bound may be None. With `keeps_zeros`, x keeps its sign where it and a bound are both zero."""
    sides = [(name, bound) for name, bound in (("maximum", low), ("minimum", high)) if bound is not None]
    if not sides:
        return None
    step = (sides[0][0], x, sides[0][1]) if len(sides) == 1 else ("clip", x, low, high)
    if not keeps_zeros or "float" not in type_name_of(x) or not any(map(_may_be_zero, (low, high))):
        return record(*step, out=out)
    clipped = record(*step)  # It is never computed, and only shows that Dyad can do the step, and its type.
    x = None if clipped is None else x._filled(x, clipped.dtype)
    if x is None:
        return None
    for name, bound in sides:
        limited = record(name, x, bound)
        x = record("where", limited == x, x, limited) if _may_be_zero(bound) else limited
    return x if out is None else record("copy", x, x, dtype=type_name_of(x), out=out)


def _may_be_zero(bound: object) -> bool:
    return bound is not None and (type(bound) not in (int, float) or bound == 0)


def try_to_record(
    recorded: Callable[..., Any] | None, arguments: Sequence[object], keywords: dict[str, Any]
) -> Any:
    """Gives None if the library must do the call. It then raises its own error for a wrong argument."""
    try:
        return recorded and recorded(*arguments, **keywords)
    except TypeError:
        return None


def record_reduction(name: str, x: object, axis: Any, keepdims: Any, ddof: Any = 0) -> Any:
    """Gives the term of a reduction with NumPy's types, or None if the library must do the call."""
    axes = axis if type(axis) is tuple else () if axis is None else (axis,)
    for each in axes:
        if type(each) is not int or abs(each) > _MOST_AXES:
            return None
    if type(keepdims) is not bool or type(ddof) not in (int, float):
        return None
    return _core.record_reduction(_core.REDUCTIONS[name], x, axis, keepdims, ddof)


def bind(
    names: Sequence[str], arguments: Sequence[object], keywords: dict[str, Any]
) -> dict[str, Any] | None:
    """Gives each argument under the name of its parameter, or None if some are repeated or have none."""
    for name in keywords:
        if name not in names[len(arguments) :]:
            return None
    if not arguments:
        return keywords
    return dict(zip(names, arguments, strict=False), **keywords) if len(arguments) <= len(names) else None


def type_name_of(term: object) -> str:
    """Gives "" for a term whose array Dyad can no longer read, such as a tensor that now requires grad."""
    try:
        return TYPE_NAMES[_core.type_of(term)]
    except TypeError:
        return ""


def plan(
    library_plan: Callable[[str, list[Kind]], Plan | None],
    function: int,
    kinds: list[Kind],
    wanted: str | None,
) -> tuple[int, list[int | None], int] | None:
    """The extension asks once for each function and kinds of operands. Only a copy has a wanted type."""
    name = _NAMES[function]
    chosen = _plan_copy(kinds[1], wanted) if wanted else library_plan(name, kinds)
    if chosen is None or not {*chosen[1], chosen[2]} <= {*TYPE_NAMES, None}:
        return None
    name, types, result = chosen
    if name == "pow" and "float" in result and kinds[1] in (2, 0.5):
        if kinds[1] == 0.5 and result.endswith("16"):
            return None
        name, types = "square" if kinds[1] == 2 else "sqrt", types[:1]  # The libraries do the same.
    return FUNCTION_IDS[name], [TYPE_CODES[each] if each else None for each in types], TYPE_CODES[result]


def _plan_copy(source: Kind, wanted: str) -> Plan | None:
    if not isinstance(source, tuple):
        return "copy", [None, wanted], wanted
    own, has_axes = source
    # Dyad saturates where the libraries wrap or raise, and each rounds in its own way on the way to 16 bits.
    truncates = "int" in wanted and own != wanted and ("float" in own or not has_axes)
    rounds_twice = wanted.endswith("float16") and own not in (wanted, "float32", "bool", "int8", "uint8")
    if truncates or rounds_twice or (wanted == "float32" and own.endswith("int64")):
        return None
    return "copy", [None, None], wanted


def _collect(value: Any, terms: list[Term], others: list[object]) -> None:
    if isinstance(value, Term):
        terms.append(value)
    elif isinstance(value, _CONTAINERS):
        for each in value:
            _collect(each, terms, others)
    elif not isinstance(value, _ATOMS):
        others.append(value)


def _with_arrays(value: Any, arrays: dict[int, object]) -> Any:
    if isinstance(value, _CONTAINERS):
        items = [_with_arrays(each, arrays) for each in value]
        if any(map(operator.is_not, items, value)):
            return tuple(items) if isinstance(value, tuple) else items
    return arrays.get(id(value), value)


def call_library(
    name: str,
    function: Callable[..., Any],
    arguments: Sequence[object],
    keywords: dict[str, Any] | None = None,
    only_reads: bool = False,
) -> Any:
    """Computes the terms among the arguments, calls the function on their arrays, and goes on recording."""
    terms: list[Term] = []
    others: list[object] = []
    _collect((arguments, *(keywords or {}).values()), terms, others)
    if not terms:  # NumPy has found them in another kind of container, and would only ask them again.
        function = getattr(function, "_implementation", function)
    elif terms[0]._MAY_MOVE and (name in MOVING or (keywords and keywords.get("out") is not None)):
        terms += _core.terms_beside(terms[0])
    only_reads = only_reads or (name in _ONLY_READING and len(terms) == 1 and not others)
    arrays = _core.compute(terms, not only_reads, name)
    by_term = dict(zip(map(id, terms), arrays, strict=True))
    keywords = {key: _with_arrays(value, by_term) for key, value in (keywords or {}).items()}
    try:
        result = function(*_with_arrays(arguments, by_term), **keywords)
    finally:
        if not only_reads:
            for term in terms:
                _core.refresh(term)
    return _with_terms(result, name, terms, arrays, others) if terms else result


def _with_terms(result: Any, name: str, terms: list[Term], arrays: list[Any], others: list[object]) -> Any:
    if terms[0]._is_plain_value(result) or (name == "tolist" and isinstance(result, list)):
        return result
    if isinstance(result, tuple | list):
        items = [_with_terms(each, name, terms, arrays, others) for each in result]
        return (
            getattr(result, "_make", type(result))(items)
            if any(map(operator.is_not, items, result))
            else result
        )
    for term, array in zip(terms, arrays, strict=True):
        if result is array:
            return term
    # The body can reach the other arguments without a term, and so a view of them too.
    is_of_their_kind = type(result) in map(type, arrays)
    if is_of_their_kind and not any(each is result or _core.share_memory(each, result) for each in others):
        adopted = _core.adopt(terms[0], result)
        if adopted is not result:
            return adopted
    if not terms[0]._owns_its_memory(result):
        for term in terms:
            _core.lend(term, f"{name}, whose result may share an array's memory")
    return result


def _by_library(name: str, function: Callable[..., Any], only_reads: bool = True) -> Callable[..., Any]:
    return lambda *arguments: call_library(name, function, arguments, only_reads=only_reads)


def _reflected(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, other: call_library(name, function, (other, self), only_reads=True)


def _recording_method(name: str, recorded: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Term, /, *arguments: object, **keywords: object) -> Any:
        result = try_to_record(recorded, (self, *arguments), keywords)
        return self._call_method(name, *arguments, **keywords) if result is None else result

    return method


def _is_basic(index: object) -> bool:
    return type(index) in (slice, int, type(None), type(...))


class Term(_core.Term):
    """Stands for an array in the body of a fused function, and does all that the array does.

    It knows its shape and type. Its elements are computed when something needs them.
    """

    __module__ = "dyad"
    __slots__ = ("__weakref__",)

    # Each takes a method's arguments, and gives None if the library must do the call.
    _METHODS: ClassVar[dict[str, Callable[..., Any]]] = {}
    # These attributes are the same for every array on a device.
    _SHARED_ATTRIBUTES: ClassVar[frozenset[str]] = frozenset({"device", "__array_priority__"})

    # The library can move an array's memory while the array has views.
    _MAY_MOVE: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        for name, recorded in vars(cls).get("_METHODS", {}).items():
            METHOD_NAMES.add(name)
            if name not in vars(cls):
                setattr(cls, name, _recording_method(name, recorded))

    def __new__(cls) -> Term:
        raise TypeError("only a fused call makes terms")

    @staticmethod
    def _type_for(code: int) -> Any:
        """Gives the library's object for an element type."""
        return TYPE_NAMES[code]

    @staticmethod
    def _is_plain_value(value: object) -> bool:
        """Tells whether a result of the library surely has no array in it."""
        return isinstance(value, _ATOMS)

    @staticmethod
    def _owns_its_memory(_value: object) -> bool:
        return False

    @property
    def _like(self) -> Any:
        """The term's array, or else an array of its library on its device."""
        home = _core.home_of(self)
        return _core.describe(self)[2] if home is None else home

    @property
    def shape(self) -> Any:
        home = _core.home_of(self)
        return _core.describe(self)[0] if home is None else home.shape

    @property
    def dtype(self) -> Any:
        home = _core.home_of(self)
        return self._type_for(_core.describe(self)[1]) if home is None else home.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Any:
        return math.prod(self.shape)

    def __len__(self) -> int:
        home = _core.home_of(self)
        if home is None and not self.shape:
            raise TypeError("an array with no axes has no length")
        return len(home) if home is not None else int(self.shape[0])

    def __getattr__(self, name: str) -> Any:
        like = self._like
        if name in self._SHARED_ATTRIBUTES:
            return getattr(like, name)
        if not hasattr(type(like), name) and name not in getattr(_core.home_of(self), "__dict__", ()):
            raise AttributeError(f"{type(like).__name__!r} object has no attribute {name!r}")
        if callable(getattr(type(like), name, None)):
            return functools.partial(self._call_method, name)
        if name.startswith("__"):  # Such a protocol gives an address.
            return getattr(_core.lend(self, name), name)
        return call_library(name, getattr, (self, name), only_reads=True)

    def _call_method(self, name: str, /, *arguments: object, **keywords: object) -> Any:
        if name in ("data_ptr", "__dlpack__"):
            _core.lend(self, name)

        def method(array: object, /, *arguments: object, **keywords: object) -> object:
            return getattr(array, name)(*arguments, **keywords)

        return call_library(name, method, (self, *arguments), keywords)

    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(value, Term):
            value = _core.lend(value, name)
        call_library(name, setattr, (self, name, value))

    def _operate(self, name: str, *operands: object) -> Any:
        """The extension calls this for an operator that it cannot record."""
        is_in_place = name.startswith("i") and name != "invert"
        function = getattr(operator, f"__{name}__")
        return call_library(f"operator.{name}", function, operands, only_reads=not is_in_place)

    def _view(self, key: object) -> Any:
        """Gives the term for a basic index, for which pending writes may stay pending, or else None."""
        if not (all(map(_is_basic, key)) if type(key) is tuple else _is_basic(key)):
            return None
        home = _core.home_of(self)
        if home is None:
            [home] = _core.compute([self], False, "a slice of a computed value")
        view = _core.adopt(self, home[key])
        return view if isinstance(view, Term) else None

    def _get_item(self, key: object) -> Any:
        """The extension makes this __getitem__, in a way that does not make every term a sequence."""
        view = self._view(key)
        return (
            call_library("indexing", operator.getitem, (self, key), only_reads=True) if view is None else view
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        is_whole = key is ... or (type(key) is slice and key == slice(None) and self.shape)
        target = self if is_whole else self._view(key)
        if target is not None:
            written = target._assign(value)
        elif type(value) in (bool, int, float) and self._is_mask(key):
            written = record("where", key, value, self, out=self)
        else:
            written = None
        if written is None:
            call_library("item assignment", operator.setitem, (self, key, value))

    def _is_mask(self, key: Any) -> bool:
        return bool(
            getattr(key, "shape", None) == self.shape and key.dtype == self._type_for(TYPE_CODES["bool"])
        )

    def _assign(self, value: object) -> Any:
        return self._filled(value, self.dtype, out=self)

    def _filled(self, value: object, dtype: object, out: object = None) -> Any:
        """Records the value, converted to the type and broadcast with this term."""
        name = str(dtype).removeprefix("torch.") if type(dtype) is not str else dtype
        return record("copy", self, value, dtype=name, out=out) if name in TYPE_CODES else None

    def __iter__(self) -> Iterator[Any]:
        if self.ndim < 2:
            return iter(_core.lend(self, "a loop over its elements"))
        return map(self._get_item, range(len(self)))

    def __array__(self, *arguments: object, **keywords: object) -> Any:
        return _core.lend(self, "numpy.asarray").__array__(*arguments, **keywords)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _core.lend(self, "pickle").__reduce_ex__(protocol)

    def __deepcopy__(self, _memo: object) -> Any:
        return call_library("copy.deepcopy", copy.deepcopy, (self,), only_reads=True)

    def __hash__(self) -> int:
        return hash(_core.compute([self], False, "hash")[0])

    __copy__ = _by_library("copy.copy", copy.copy)
    __repr__, __str__ = _by_library("repr", repr), _by_library("str", str)
    __format__ = _by_library("format", format)
    __bool__, __index__ = _by_library("bool", bool), _by_library("int", operator.index)
    __int__, __float__ = _by_library("int", int), _by_library("float", float)
    __complex__, __contains__ = _by_library("complex", complex), _by_library("in", operator.contains)
    __matmul__, __rmatmul__ = _by_library("@", operator.matmul), _reflected("@", operator.matmul)
    __imatmul__ = _by_library("@=", operator.imatmul, only_reads=False)
    __divmod__, __rdivmod__ = _by_library("divmod", divmod), _reflected("divmod", divmod)
    __round__, __trunc__ = _by_library("round", round), _by_library("math.trunc", math.trunc)
    __pos__ = _by_library("operator.pos", operator.pos)


def call_ufunc(_self: Term, ufunc: Any, method: str, *inputs: object, **keywords: Any) -> Any:
    """The extension calls this for a call of a ufunc that has keywords, or that it cannot record."""
    function = UFUNC_IDS[ufunc]
    out = keywords.get("out")
    if isinstance(out, tuple) and len(out) == 1:
        [out] = out
    if function is not None and method == "__call__" and out is not None:
        result = None
        if keywords.keys() == {"out"}:
            result = _core.record(function, inputs, out, None, None)
        elif (
            keywords.keys() == {"out", "where"} and isinstance(out, Term) and out._is_mask(keywords["where"])
        ):
            value = _core.record(function, inputs, None, None, None)
            if value is not None and value.dtype == out.dtype:
                result = record("where", keywords["where"], value, out, out=out)
        if result is not None:
            return result
    only_reads = out is None and method != "at"
    call = ufunc if method == "__call__" else getattr(ufunc, method)
    return call_library(ufunc.__name__, call, inputs, keywords, only_reads)


class _UfuncIds(dict[object, int | None]):
    """Has Dyad's function for each ufunc, or None."""

    def __missing__(self, ufunc: Any) -> int | None:
        for module in ("numpy", "scipy.special", "cupy", "cupyx.scipy.special"):
            found = vars(sys.modules[module]) if module in sys.modules else {}
            for name in ("erf", "erfc", "expit") if "special" in module else FUNCTION_IDS:
                # A program may have put one of NumPy's or SciPy's ufuncs under another's name.
                if found.get(name) is ufunc and ("cupy" in module or ufunc.__name__ == name):
                    return self.setdefault(ufunc, FUNCTION_IDS["sigmoid" if name == "expit" else name])
        # A program may make any number of ufuncs, so only those of modules are kept.
        return self.setdefault(ufunc, None) if "(vectorized)" not in ufunc.__name__ else None


UFUNC_IDS = _UfuncIds()
