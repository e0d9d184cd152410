"""The element types. The extension knows each by its code, which is its index in TYPE_NAMES."""

from typing import Any

from ._core import TYPE_NAMES

TYPE_CODES = {name: code for code, name in enumerate(TYPE_NAMES)}
_known: dict[object, int] = {bool: TYPE_CODES["bool"], int: TYPE_CODES["int64"], float: TYPE_CODES["float64"]}


def type_code(dtype: Any, name: str = "dtype") -> int:
    """Takes a name such as "float32", a type of NumPy's or PyTorch's, or bool, int or float."""
    try:
        return _known[dtype]
    except (KeyError, TypeError):
        pass
    # This is how numpy.float32, numpy.dtype("float32") and torch.float32 each give their name.
    text = dtype.__name__.rstrip("_") if isinstance(dtype, type) else str(dtype).removeprefix("torch.")
    if text not in TYPE_CODES:
        raise TypeError(f"{name} is {dtype!r}, but Dyad's types are {', '.join(TYPE_NAMES)}")
    _known[dtype] = TYPE_CODES[text]
    return TYPE_CODES[text]
