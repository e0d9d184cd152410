"""NumPy's basic indexing, in the extension's slices."""

import operator
from typing import Any

from ._core import View


def _position(index: Any, extent: int) -> int:
    # NumPy takes a bool for a mask, which needs a copy.
    if isinstance(index, bool) or not hasattr(index, "__index__") or getattr(index, "shape", ()) != ():
        raise TypeError(f"an index is an integer, a slice, None or ..., but got {index!r}")
    position = operator.index(index)
    if not -extent <= position < extent:
        raise IndexError(f"index {position} is outside an axis of extent {extent}")
    return position % extent


def view_at(view: View, key: object) -> View:
    indices = key if isinstance(key, tuple) else (key,)
    unindexed = len(view.shape) - sum(index is not None and index is not ... for index in indices)
    if unindexed < 0:
        raise IndexError(f"there are too many indices for the shape {view.shape}")
    if sum(index is ... for index in indices) > 1:
        raise IndexError("an index can have only one ...")
    axis = 0
    for index in indices:
        shape = view.shape
        if index is ...:
            axis += unindexed
        elif index is None:
            view = view.reshape((*shape[:axis], 1, *shape[axis:]))
            axis += 1
        elif isinstance(index, slice):
            kept = range(shape[axis])[index] or range(0)
            step = kept.step if len(kept) > 1 else 1
            view = view.slice(axis, kept.start, kept[-1] + (1 if step > 0 else -1) if kept else 0, step)
            axis += 1
        else:
            view = view.select(axis, _position(index, shape[axis]))
    return view
