"""Arrays of libraries that Dyad knows only through a protocol."""

import array
import ctypes
import gc
import sys
import weakref
from types import SimpleNamespace

import dyad
import numpy as np
import pandas as pd
import pint
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from support import TYPES, assert_same, laid_out, operands


class OnlyDlpack:
    def __init__(self, values):
        self.values = values

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)


class OldDlpack(OnlyDlpack):
    def __dlpack__(self, stream=None):
        return self.values.__dlpack__(stream=stream)


class WithNamespace(OnlyDlpack):
    @property
    def dtype(self):
        return self.values.dtype

    def __array_namespace__(self):
        return SimpleNamespace(from_dlpack=lambda result: WithNamespace(np.from_dlpack(result)))


def on_gpu(**changes):
    """No test that uses this reaches the memory, which is really on the host."""
    memory = np.zeros(64, np.float32)
    interface = {"version": 3, "shape": (2, 3), "typestr": "<f4", "data": (memory.ctypes.data, False)}
    return SimpleNamespace(__cuda_array_interface__=interface | changes, memory=memory)


@pytest.mark.parametrize("producer", [OnlyDlpack, OldDlpack, memoryview])
@given(operands(TYPES, TYPES))
def test_any_producer(producer, arrays):
    with np.errstate(all="ignore"):
        wanted = np.asarray(np.add(*arrays))
    got = dyad.add(*map(producer, arrays))
    assert type(got) is dyad.Array
    assert_same(got, wanted)
    out = np.zeros_like(wanted)
    dyad.add(*arrays, out=producer(out))
    assert_same(out, wanted)


def test_a_namespace_converts_the_result():
    got = dyad.pow(WithNamespace(np.array([2, 3])), 2)
    assert type(got) is WithNamespace
    assert got.values.tolist() == [4, 9]


def test_an_array_with_a_namespace_decides_the_kind_if_it_is_first():
    x = np.ones(2)
    assert type(dyad.add(WithNamespace(x), x)) is WithNamespace
    assert type(dyad.add(x, WithNamespace(x))) is np.ndarray


def test_jax_does_not_narrow_a_result():
    jnp = pytest.importorskip("jax.numpy")
    x = jnp.array([2**30])
    with pytest.raises(TypeError, match="the result is int64, which jax.numpy would turn into int32"):
        dyad.multiply(x, 8, dtype="int64")
    with pytest.raises(TypeError, match="the result is float64"):
        dyad.divide(x, x)
    assert dyad.multiply(dyad.asarray(x), 8, dtype="int64").tolist() == [2**33]
    assert dyad.divide(x, x, dtype=jnp.float32).dtype == jnp.float32


@pytest.mark.parametrize("dtype", [np.bool_, np.intc, np.longlong, np.ulonglong, np.half, np.double])
def test_numpys_classes_name_types(dtype):
    assert dyad.astype(np.ones(2), dtype).dtype == dtype


@pytest.mark.parametrize("base", [np.ndarray, OnlyDlpack, float])
@pytest.mark.parametrize(
    "call",
    [
        lambda x: dyad.add(1, x),
        lambda x: dyad.add(1, 1, out=x),
        lambda x: dyad.fuse(lambda a: dyad.add(a, 1))(x),
        dyad.asarray,
    ],
)
def test_a_class_with_its_own_arithmetic_is_refused(base, call):
    class Length(base):
        def __array_ufunc__(self, *_, **__):
            return NotImplemented

    x = np.array(1.0).view(Length) if base is np.ndarray else Length(np.array(1.0))
    with pytest.raises(TypeError, match=r"is of type Length, .* pass numpy\.asarray\("):
        call(x)


def test_a_quantity_says_how_to_pass_it():
    units = pint.UnitRegistry()
    far, near = np.ones(1) * units.km, np.full(1, 500.0) * units.m
    with pytest.raises(TypeError, match=r"pass x\.m_as\(unit\)"):
        dyad.add(far, near)
    assert dyad.add(far.m_as("m"), near.m_as("m")).tolist() == [1500]


@pytest.mark.parametrize(
    ("labelled", "plain"),
    [
        (pd.Series([1.0]), "x.to_numpy()"),
        (pd.DataFrame({"a": [1.0]}), "x.to_numpy()"),
        (pd.Index([1.0]), "x.to_numpy()"),
        (pd.array([1.0]), "x.to_numpy()"),
        (xr.DataArray([1.0]), "x.to_numpy()"),
        (xr.Dataset({"a": ("row", [1.0])}), "x[variable].to_numpy()"),
    ],
)
def test_a_labelled_array_says_what_to_pass(labelled, plain):
    with pytest.raises(TypeError, match=f"x is of type {type(labelled).__name__}") as raised:
        dyad.add(labelled, 1)
    assert str(raised.value).endswith(f"pass {plain}")
    assert dyad.add(eval(plain, {"x": labelled, "variable": "a"}), 1).item() == 2


def test_an_object_that_only_numpy_can_read_says_what_to_pass():
    class Column:
        def __array__(self, dtype=None, copy=None):
            return np.array([1.5])

    with pytest.raises(TypeError, match=r"y is of type Column.*pass numpy\.asarray\(y\)"):
        dyad.add(1, Column())


@given(operands(TYPES, TYPES), st.sampled_from("<>"), st.integers(0, 3), st.data())
def test_big_endian_and_misaligned_inputs(arrays, order, padding, data):
    x, y = arrays
    records = np.zeros(x.shape, [("padding", "u1", (padding,)), ("value", x.dtype.newbyteorder(order))])
    records["value"] = x
    column = data.draw(laid_out(records))["value"]
    assert_same(dyad.add(column, y), dyad.add(x, y))
    formula = dyad.fuse(lambda a, b: dyad.maximum(a, b) * a)
    assert_same(formula(column, y), formula(x, y))


def test_other_producers_of_inputs_that_need_a_copy():
    assert dyad.add((ctypes.c_int32.__ctype_be__ * 2)(1, 2), 1).tolist() == [2, 3]
    shifted = np.zeros(8 * 3000 + 1, np.uint8)[1:].view(np.float64).reshape(2, -1).T
    shifted[:] = np.arange(3000).reshape(-1, 2)
    assert_same(dyad.add(OnlyDlpack(shifted), 1), shifted + 1)


@pytest.mark.parametrize("x", [np.ones(3, ">f4"), np.ones(3, "f4,i1")["f0"]])
def test_only_an_input_is_copied(x):
    for call in (
        lambda: dyad.add(x, 1, out=x),
        lambda: dyad.add(np.ones(3), 1, out=x),
        lambda: dyad.asarray(x),
    ):
        with pytest.raises(ValueError, match="is big-endian or misaligned, so it can only be an input"):
            call()
    assert dyad.asarray(dyad.astype(x, "float32")).tolist() == x.tolist() == [1, 1, 1]


def test_a_plain_subclass_is_taken():
    assert dyad.add(np.ones(2).view(np.recarray), 1).tolist() == [2, 2]


def test_an_operands_class_is_not_kept():
    """A new class often gets a dead one's address, and must not get its library."""
    for base, value, wanted in [(float, 2, 3), (bytes, b"\2", [3]), (OnlyDlpack, np.ones(1), [2])] * 10:
        cls = type("Passing", (base,), {})
        assert dyad.add(cls(value), 1).tolist() == wanted
        watcher = weakref.ref(cls)
        del cls
        gc.collect(0)
        if watcher() is not None:  # A full collection is slow, and seldom needed.
            gc.collect()
        assert watcher() is None


def test_the_standard_librarys_buffers():
    assert dyad.multiply(array.array("f", [1, 2]), (ctypes.c_int16 * 2)(3, 4)).tolist() == [3, 8]
    assert dyad.add(b"\1\2", ctypes.c_double(0.5)).tolist() == [1.5, 2.5]


def test_numbers_alone_give_an_array():
    assert repr(dyad.pow(2, 10)) == "dyad.Array(1024, dtype='int64')"


@pytest.mark.parametrize("producer", [np.asarray, OnlyDlpack, memoryview, dyad.asarray])
def test_read_only_arrays_are_only_inputs(producer):
    x = np.broadcast_to(np.arange(3.0), (2, 3))
    assert dyad.add(producer(x), 1).tolist() == [[1, 2, 3]] * 2
    with pytest.raises(ValueError, match="out is read-only"):
        dyad.add(x, 1, out=producer(x))


def test_bfloat16_in_numpy():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    x = np.array([[1, 2], [3, 4]], bfloat16).T
    got = dyad.divide(x, bfloat16(3))
    assert got.dtype == bfloat16
    assert got.tobytes() == (x / bfloat16(3)).tobytes()
    back = np.asarray(dyad.asarray(x))
    assert back.dtype == bfloat16
    assert np.shares_memory(back, x)
    assert dyad.asarray(x).tolist() == [[1, 3], [2, 4]]
    assert dyad.add(np.ones(1, np.float32), 1, dtype=bfloat16).dtype == bfloat16


@pytest.mark.parametrize("producer", [np.asarray, OnlyDlpack, dyad.asarray])
def test_calls_keep_no_references(producer):
    values = np.ones(3)
    x, fused = producer(values), dyad.fuse(lambda a: (a + 1, a))
    before = sys.getrefcount(x), sys.getrefcount(values)
    dyad.add(x, x, out=x)
    result = dyad.add(x, x)
    fused(x)
    with pytest.raises(ValueError, match="broadcast"):
        dyad.add(x, np.ones(2))
    assert (sys.getrefcount(x), sys.getrefcount(values)) == before
    other = object()
    assert sys.getrefcount(result) == sys.getrefcount(other)


def test_the_cuda_array_interface_is_read_and_exported():
    x = on_gpu(strides=(4, 16), stream=0x1234)
    exported = dyad.asarray(x)[1:].T.__cuda_array_interface__
    assert exported == {
        "version": 3,
        "shape": (3, 1),
        "strides": (16, 4),
        "typestr": "<f4",
        "data": (x.memory.ctypes.data + 4, False),
        "stream": 0x1234,
    }
    assert dyad.asarray(on_gpu()).__cuda_array_interface__["stream"] == 1
    assert dyad.asarray(on_gpu(stream=1)).__cuda_array_interface__["stream"] == 1
    with pytest.raises(BufferError, match="GPU"):
        dyad.asarray(x).data.tolist()
    with pytest.raises(TypeError, match="GPU"):
        np.asarray(dyad.asarray(x))


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"typestr": "<c8"}, TypeError, "y has elements of the type '<c8'"),
        ({"typestr": ">f4"}, TypeError, "y has elements of the type '>f4'"),
        ({"mask": object()}, TypeError, "y has a mask"),
        ({"data": None}, TypeError, "y has a malformed"),
        ({"data": (-1, False)}, TypeError, "y has the address -1"),
        ({"data": (0, False)}, ValueError, "y cannot be used: .* null"),
        ({"strides": (4,)}, ValueError, r"y has the shape \(2, 3\), but the strides \(4,\)"),
        ({"strides": (12, 6)}, ValueError, "y has an address or a stride that is not a multiple of its 4"),
        ({"shape": (2, -3)}, ValueError, "y cannot be used: .* negative extent"),
        ({"shape": (2, 2**70)}, ValueError, "y has the shape or strides"),
        ({"shape": (1,) * 33}, ValueError, "y has 33 axes"),
    ],
)
def test_a_bad_cuda_array_interface(changes, error, message):
    with pytest.raises(error, match=message):
        dyad.add(1, on_gpu(**changes))


def test_the_host_and_a_gpu_do_not_mix():
    host = np.ones((2, 3), np.float32)
    with pytest.raises(ValueError, match="x is on a GPU, but y is on the host"):
        dyad.add(on_gpu(), host)
    with pytest.raises(ValueError, match="x is on a GPU, but out is on the host"):
        dyad.add(on_gpu(), 1, out=host)


def test_a_call_for_a_missing_gpu_says_why():
    try:
        dyad.gpus()
    except RuntimeError as reason:
        with pytest.raises(RuntimeError) as raised:
            dyad.add(on_gpu(), 1, out=on_gpu())
        assert str(raised.value) == str(reason)
    else:
        pytest.skip("there is a GPU")
