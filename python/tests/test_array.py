"""dyad.Array: its operators, its views and its exports."""

import array
import ctypes
import gc
import io
import operator
import weakref

import dyad
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from support import COPIERS, TYPES, assert_same, operands

ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"]
BITWISE = ["and", "or", "xor", "lshift", "rshift"]


def operands_for(name):
    dtype = np.float64 if name == "truediv" else np.int32
    return np.array([7, -5, 3], dtype), np.array([2, 3, 3], dtype)


@pytest.mark.parametrize("name", [*ARITHMETIC, *BITWISE, "lt", "le", "gt", "ge", "eq", "ne"])
def test_operators(name):
    apply = getattr(operator, f"__{name}__")
    x, y = operands_for(name)
    for left, right, wanted in [
        (dyad.asarray(x), dyad.asarray(y), apply(x, y)),
        (dyad.asarray(x), y, apply(x, y)),
        (x, dyad.asarray(y), apply(x, y)),
        (dyad.asarray(x), 2, apply(x, 2)),
        (5, dyad.asarray(y), apply(5, y)),
        (x[0], dyad.asarray(y), apply(x[0], y)),
    ]:
        got = apply(left, right)
        assert type(got) is dyad.Array
        assert_same(got, wanted)


@pytest.mark.parametrize("name", ARITHMETIC + BITWISE)
def test_operators_in_place(name):
    apply = getattr(operator, f"__i{name}__")
    x, y = operands_for(name)
    wanted = apply(x.copy(), y)
    other = x.copy()
    assert apply(other, dyad.asarray(y)) is other
    view = dyad.asarray(x)
    assert apply(view, y) is view
    assert_same(x, wanted)
    assert_same(other, wanted)


@pytest.mark.parametrize(
    "apply",
    [
        operator.neg,
        operator.pos,
        operator.abs,
        operator.invert,
        lambda x: divmod(x, 4),
        lambda x: divmod(9, x),
    ],
)
def test_other_operators(apply):
    x = np.array([7, -5], np.int16)
    assert_same(apply(dyad.asarray(x)), apply(x))


def test_an_unknown_operand_gets_its_own_turn():
    class Other:
        def __radd__(self, _):
            return "reflected"

    x = dyad.asarray(np.ones(2))
    assert x + Other() == "reflected"
    assert (x == "text") is False
    with pytest.raises(TypeError, match="unsupported operand"):
        x * None


def test_numpy_computes_what_dyad_lacks():
    x = dyad.asarray(np.array([0.0, 1.0]))
    assert type(np.sqrt(x)) is dyad.Array
    assert_same(np.arctan(x), np.arctan([0.0, 1.0]))
    assert np.sum(x) == 1
    assert np.add(x, [1, 2]).tolist() == [1, 3]


@given(operands(TYPES), st.data())
def test_indexing_gives_numpys_views(arrays, data):
    [x] = arrays
    key = data.draw(hnp.basic_indices(x.shape, allow_newaxis=True))
    view = dyad.asarray(x)[key]
    assert_same(view, x[key])
    wanted = x.copy()
    wanted[key] = 1
    dyad.asarray(x)[key] = 1
    assert_same(x, wanted)


@pytest.mark.parametrize(
    ("key", "error"),
    [
        (2, IndexError),
        (-3, IndexError),
        ((0, 0, 0), IndexError),
        ((..., ...), IndexError),
        ([0], TypeError),
        (True, TypeError),
        (0.0, TypeError),
        (np.zeros(1, int), TypeError),
    ],
)
def test_bad_indices(key, error):
    with pytest.raises(error):
        dyad.asarray(np.ones((2, 3)))[key]


def test_layout_and_values():
    x = np.arange(6, dtype=np.float16).reshape(2, 3)
    view = dyad.asarray(x)
    assert (view.shape, view.strides, view.ndim, view.size) == (x.shape, x.strides, 2, 6)
    assert (view.dtype, view.device, len(view)) == ("float16", "cpu", 2)
    assert view.T.tolist() == x.T.tolist()
    assert [row.tolist() for row in view.reshape(3, -1)] == x.reshape(3, -1).tolist()
    assert (view[1, 2].item(), int(view[0, 1]), float(view[0, 2]), bool(view[0, 0])) == (5, 1, 2, False)
    assert not np.shares_memory(view.copy(), x)
    view[:, 1:] *= 2
    assert x.tolist() == [[0, 2, 4], [3, 8, 10]]
    with pytest.raises(ValueError, match="not one number"):
        bool(view)
    with pytest.raises(ValueError, match="copy it first"):
        view.T.reshape(6)


def test_repr():
    assert repr(dyad.asarray(np.array([0.1, 2], np.float32))) == "dyad.Array([0.1, 2], dtype='float32')"
    assert (
        repr(dyad.asarray(np.eye(2, dtype=int))) == "dyad.Array([[1, 0],\n            [0, 1]], dtype='int64')"
    )
    assert repr(dyad.asarray(np.arange(2000))).endswith("1999], shape=(2000,), dtype='int64')")
    assert repr(dyad.asarray(np.ones((0, 3)))) == "dyad.Array([], shape=(0, 3), dtype='float64')"


@given(operands(TYPES), st.sampled_from([np.asarray, np.from_dlpack, lambda x: np.asarray(x.data)]))
def test_exports_share_the_memory(arrays, take):
    [x] = arrays
    back = take(dyad.asarray(x))
    assert_same(back, x)
    assert x.size == 0 or np.shares_memory(back, x)


@pytest.mark.parametrize("duplicate", COPIERS)
@given(operands(TYPES))
def test_a_copy_has_elements_of_its_own(duplicate, arrays):
    [x] = arrays
    x.flags.writeable = False
    other = duplicate(dyad.asarray(x))
    assert type(other) is dyad.Array
    assert_same(other, x)
    assert not np.shares_memory(other, x)
    assert np.asarray(other).flags.writeable


@pytest.mark.parametrize("duplicate", COPIERS)
def test_a_copy_of_bfloat16(duplicate):
    other = duplicate(dyad.astype(array.array("f", [1.5, -3]), "bfloat16"))
    assert (other.dtype, other.tolist()) == ("bfloat16", [1.5, -3])


def test_a_read_only_view_stays_so():
    view = dyad.asarray(b"abc")[1:]
    assert not np.asarray(view).flags.writeable
    assert not np.from_dlpack(view).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        view.__dlpack__()
    with pytest.raises(ValueError, match="read-only"):
        view += 1
    with pytest.raises(TypeError):
        io.BytesIO(b"xy").readinto(view.data)


def test_dlpack_copies_only_when_asked():
    x = np.ones(2)
    assert not np.shares_memory(np.from_dlpack(dyad.asarray(x), copy=True), x)
    assert not hasattr(dyad.asarray(x), "__cuda_array_interface__")


@pytest.mark.parametrize(("copy", "flags"), [(None, 0), (False, 0), (True, 2)])
def test_dlpack_says_whether_it_copied(copy, flags):
    capsule = dyad.asarray(np.ones(2)).__dlpack__(max_version=(1, 0), copy=copy)
    signature = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_uint64), ctypes.py_object, ctypes.c_char_p)
    words = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    assert words[3] == flags


@pytest.mark.parametrize(
    "export", [lambda x: x[1:], lambda x: x.data, np.asarray, np.from_dlpack, lambda x: x.__dlpack__()]
)
def test_the_memory_lives_as_long_as_its_last_user(export):
    x = np.ones(3)
    watcher = weakref.ref(x)
    user = export(dyad.asarray(x))
    del x
    gc.collect()
    assert watcher() is not None
    del user
    gc.collect()
    assert watcher() is None


def test_a_viewed_buffer_cannot_move():
    data = bytearray(4)
    view = dyad.asarray(data)[1:]
    with pytest.raises(BufferError):
        data.extend(b"more")
    del view
    dyad.add(data, 1, out=data)
    data.extend(b"\0")
    assert data == b"\1\1\1\1\0"
