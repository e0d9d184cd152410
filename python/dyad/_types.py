"""The element types. The extension knows each by its code, which is its index in TYPE_NAMES."""

import sys
from typing import Any

from ._core import TYPE_NAMES

TYPE_CODES = {name: code for code, name in enumerate(TYPE_NAMES)}
_known: dict[object, int] = {bool: TYPE_CODES["bool"], int: TYPE_CODES["int64"], float: TYPE_CODES["float64"]}


def name_of_type(dtype: object) -> str:
    if not isinstance(dtype, type):
        return str(dtype).removeprefix("torch.")
    numpy = sys.modules.get("numpy")
    # Some of NumPy's classes have C's names, such as longlong.
    return (
        str(numpy.dtype(dtype)) if numpy and issubclass(dtype, numpy.number) else dtype.__name__.rstrip("_")
    )


def type_code(dtype: Any, name: str = "dtype") -> int:
    """Takes a name such as "float32", a type of NumPy's or PyTorch's, or bool, int or float."""
    try:
        return _known[dtype]
    except (KeyError, TypeError):
        pass
    text = name_of_type(dtype)
    if text not in TYPE_CODES:
        raise TypeError(f"{name} is {dtype!r}, but Dyad's types are {', '.join(TYPE_NAMES)}")
    _known[dtype] = TYPE_CODES[text]
    return TYPE_CODES[text]
