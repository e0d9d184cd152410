"""Strategies for arrays of any type and layout, and comparisons of results."""

import copy
import pickle
import re

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

INTEGERS = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
FLOATS = ["float16", "float32", "float64"]
TYPES = ["bool", *INTEGERS, *FLOATS]
REDUCTIONS = "sum prod mean var std max min argmax argmin any all".split()
COPIERS = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


@st.composite
def laid_out(draw, values, may_reverse=True):
    """The same values, with their axes in any order in memory, and with gaps or backward steps."""
    order = draw(st.permutations(range(values.ndim)))
    steps = [draw(st.sampled_from([1, 2, -1, -3] if may_reverse else [1, 2, 3])) for _ in order]
    memory = np.zeros(
        [values.shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)], values.dtype
    )
    view = memory[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))
    view[...] = values
    return view


@st.composite
def operands(draw, *types, may_reverse=True):
    """Arrays that broadcast together. Each argument lists the types that one may have."""
    shapes = draw(
        hnp.mutually_broadcastable_shapes(num_shapes=len(types), max_dims=4, min_side=0, max_side=5)
    )
    return [
        draw(laid_out(draw(hnp.arrays(draw(st.sampled_from(choices)), shape)), may_reverse))
        for choices, shape in zip(types, shapes.input_shapes, strict=True)
    ]


def assert_same(got, wanted):
    """The two have one type, one shape and the same bits, but for a NaN's."""
    got, wanted = np.asarray(got), np.asarray(wanted)
    np.testing.assert_array_equal(got, wanted, strict=True)
    if got.dtype.kind == "f":
        np.testing.assert_array_equal(np.signbit(got)[~np.isnan(got)], np.signbit(wanted)[~np.isnan(got)])


def assert_within_ulps(got, exact, ulps):
    """`exact` has a wider type than `got`, or is itself within a ULP."""
    with np.errstate(all="ignore"):
        wanted = np.asarray(exact).astype(got.dtype)
        assert got.shape == wanted.shape
        near = np.abs(got.astype(np.longdouble) - exact) <= ulps * np.abs(np.spacing(wanted)).astype(
            np.longdouble
        )
    assert np.all(near | (got == wanted) | (np.isnan(got) & np.isnan(wanted))), (got, wanted)


SLICES = ["1:", ":-1", ":0:-1", "-2::-1"]
VARIABLES = ["x", "y", "z", "u", "v"]


@st.composite
def bodies(draw, statements):
    """Source code. In a statement, a, b and c become any variables, and s and t slices of one length."""
    lines = ["def function(x, y, z, box, k):", " u, v = x + 1, y"]
    for statement in draw(st.lists(st.sampled_from(statements), min_size=1, max_size=14)):
        chosen = {name: draw(st.sampled_from(VARIABLES)) for name in "abc"}
        chosen |= {name: draw(st.sampled_from(SLICES)) for name in "st"}
        lines.append(
            " " + re.sub(r"(?<![\w.])[abcst]\b", lambda match, chosen=chosen: chosen[match[0]], statement)
        )
    return "\n".join(
        [*lines, f" return {', '.join(draw(st.sets(st.sampled_from(VARIABLES), min_size=1).map(sorted)))},"]
    )
