"""The functions give NumPy's values and types, over types, strides and broadcasting."""

import itertools
import math

import dyad
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import FLOATS, INTEGERS, TYPES, assert_same, assert_within_ulps, laid_out, operands

NUMERIC = INTEGERS + FLOATS
SMALL_INTEGERS = ["bool", *(name for name in INTEGERS if name != "uint64")]
COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy warns of each overflow.


@pytest.mark.parametrize(
    "name", ["add", "multiply", *COMPARISONS, "logical_and", "logical_or", "logical_xor"]
)
@given(operands(TYPES, TYPES))
def test_exact_ops_on_any_types(name, arrays):
    assert_same(getattr(dyad, name)(*arrays), getattr(np, name)(*arrays))


@pytest.mark.parametrize("name", ["subtract", "divide", "remainder", "fmod"])
@given(operands(NUMERIC, TYPES))
def test_exact_ops_on_numbers(name, arrays):
    assert_same(getattr(dyad, name)(*arrays), getattr(np, name)(*arrays))


@pytest.mark.parametrize("name", ["maximum", "minimum"])
@given(operands(TYPES, TYPES))
def test_extremes(name, arrays):
    # NumPy does not say which of two zeros it picks.
    np.testing.assert_array_equal(getattr(dyad, name)(*arrays), getattr(np, name)(*arrays), strict=True)


@pytest.mark.parametrize("name", ["floor_divide", "bitwise_and", "bitwise_or", "bitwise_xor"])
@given(operands(SMALL_INTEGERS[1:], SMALL_INTEGERS))
def test_integer_ops(name, arrays):
    assert_same(getattr(dyad, name)(*arrays), getattr(np, name)(*arrays))


@given(operands(FLOATS, FLOATS))
def test_floor_divide_of_floats(arrays):
    assert_within_ulps(dyad.floor_divide(*arrays), np.floor_divide(*arrays), 2)


@pytest.mark.parametrize("name", ["left_shift", "right_shift"])
@given(st.sampled_from(INTEGERS).flatmap(lambda each: operands([each], [each])))
def test_shifts(name, arrays):
    x, count = arrays[0], np.asarray(arrays[1] % 70)
    assert_same(getattr(dyad, name)(x, count), getattr(np, name)(x, count))


@given(operands(SMALL_INTEGERS[1:], ["int8", "uint8"]))
def test_integer_pow_is_exact(arrays):
    def exact(base, exponent):
        return base**exponent if exponent >= 0 else base**-exponent if abs(base) == 1 else 0

    got = dyad.pow(*arrays)
    assert got.dtype == np.result_type(*arrays)
    pairs = zip(*(array.ravel().tolist() for array in np.broadcast_arrays(*arrays)), strict=True)
    assert_same(got.ravel(), np.array([exact(*pair) % 2**64 for pair in pairs], np.uint64).astype(got.dtype))


@pytest.mark.parametrize(("name", "ulps"), [("power", 1), ("arctan2", 2), ("hypot", 2)])
@given(operands(FLOATS, FLOATS))
def test_inexact_ops(name, ulps, arrays):
    got = getattr(dyad, name)(*arrays)
    assert got.dtype == np.result_type(*arrays)
    # With arrays of one shape, NumPy takes no shortcut for a constant exponent.
    wide = [np.array(array, np.longdouble) for array in np.broadcast_arrays(*arrays)]
    assert_within_ulps(got, getattr(np, name)(*wide), ulps)


@given(operands(FLOATS, ["int8", "int16", "int32"]))
def test_ldexp(arrays):
    assert_same(dyad.ldexp(*arrays), np.ldexp(*arrays))


@pytest.mark.parametrize(
    ("name", "types"),
    [
        *[(name, NUMERIC) for name in ("negative", "abs", "floor", "ceil")],
        *[(name, FLOATS) for name in ("rint", "sqrt")],
        ("invert", ["bool", *INTEGERS]),
        ("logical_not", TYPES),
    ],
)
@given(st.data())
def test_exact_ops_of_one_operand(name, types, data):
    [x] = data.draw(operands(types))
    assert_same(getattr(dyad, name)(x), getattr(np, name)(x))


IN_NUMPY = ["exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "cbrt"]
IN_NUMPY += [
    prefix + name for prefix in ("", "arc") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
]
REFERENCES = {name: getattr(np, name) for name in IN_NUMPY}
REFERENCES["sigmoid"] = lambda x: 1 / (1 + np.exp(-x))
REFERENCES |= {each.__name__: np.vectorize(each, [np.longdouble]) for each in (math.erf, math.erfc)}


@pytest.mark.parametrize("name", REFERENCES)
@given(operands([*FLOATS, "int32"]))
def test_inexact_ops_of_one_operand(name, arrays):
    [x] = arrays
    got = getattr(dyad, name)(x)
    assert got.dtype == np.result_type(x, 1.0)
    assert_within_ulps(got, REFERENCES[name](x.astype(np.longdouble)), 4 if name == "erfc" else 2)


@given(operands(TYPES, TYPES, TYPES))
def test_where(arrays):
    assert_same(dyad.where(*arrays), np.where(*arrays))


@given(
    operands(TYPES),
    st.sampled_from([False, True, 0, 3, 100, -0.25, 1.5]),
    st.sampled_from(["add", "multiply", "less"]),
)
def test_a_number_does_not_widen(arrays, number, name):
    [x] = arrays
    assert_same(getattr(dyad, name)(x, number), getattr(np, name)(x, number))
    assert_same(getattr(dyad, name)(number, x), getattr(np, name)(number, x))


@given(operands(TYPES), st.sampled_from(TYPES))
def test_a_numpy_scalar_keeps_its_type(arrays, scalar_type):
    scalar = np.dtype(scalar_type).type(3)
    assert_same(dyad.add(arrays[0], scalar), np.add(arrays[0], scalar))


@given(operands(TYPES, TYPES), st.data())
def test_out_in_any_layout(arrays, data):
    wanted = np.asarray(np.multiply(*arrays))
    out = data.draw(laid_out(np.zeros_like(wanted)))
    assert dyad.multiply(*arrays, out=out) is out
    assert_same(out, wanted)


@given(operands(TYPES, TYPES))
def test_dtype_widens_the_arithmetic(arrays):
    assert_same(dyad.add(*arrays, dtype=np.float64), np.add(*arrays, dtype=np.float64))


@given(operands(TYPES), st.sampled_from(TYPES))
def test_astype(arrays, dtype):
    # NumPy leaves a float that an integer cannot hold undefined.
    assume(arrays[0].dtype.kind != "f" or dtype not in INTEGERS)
    assert_same(dyad.astype(arrays[0], dtype), arrays[0].astype(dtype))


def test_overlap_reads_the_old_values():
    x = np.arange(6.0)
    dyad.add(x[:-1], x[:-1], out=x[1:])
    assert x.tolist() == [0, 0, 2, 4, 6, 8]


def test_integers_past_63_bits():
    assert_same(dyad.add(np.zeros(1, np.uint64), 2**64 - 1), np.array([2**64 - 1], np.uint64))
    assert dyad.multiply(np.ones(1), -(10**30)).tolist() == [-1e30]
    assert dyad.less(np.array([2**63 - 1]), 10**30).tolist() == [True]


def test_arithmetic_on_plain_numbers_is_pythons():
    assert dyad.pow(10, -3).item() == 0.001
    assert dyad.subtract(2**70 + 1, 2**70).item() == dyad.subtract(1 - 2**100, -(2**100)).item() == 1
    assert dyad.fuse(lambda x, dx: x * dx**-2)(np.ones(1), 2).tolist() == [0.25]


@pytest.mark.parametrize("wide", ["int64", "float64"])
@given(operands(["bool", "int8", "uint8", "uint16", "int32"]))
def test_invert_into_a_wider_type_inverts_in_its_own(wide, arrays):
    [x] = arrays
    wanted = np.invert(x).astype(wide)
    assert_same(dyad.invert(x, out=np.zeros(x.shape, wide)), wanted)
    assert_same(dyad.fuse(lambda a: ~a)(x, out=np.zeros(x.shape, wide)), wanted)


def test_large_extras_that_a_double_holds():
    one = np.ones(1, np.int64)
    assert dyad.ops.Axpy(one, one, extras=[2**60]).tolist() == [2**60 + 1]
    assert dyad.ops.Axpy(one, 0.0, extras=[1e300]).tolist() == [1e300]


def test_a_new_result_follows_fortran_order():
    x = np.ones((3, 4)).T
    assert dyad.add(x, 1).flags.f_contiguous
    assert dyad.add(x, np.ones((4, 3))).flags.c_contiguous


def test_every_op_has_its_catalogue_name_and_meaning():
    x, y = np.array([7, -7]), np.array([2, 2])
    assert dyad.ops.Divide(x, y).tolist() == [3, -3]
    assert dyad.ops.ReversePow(y, x).tolist() == [49, 49]
    assert dyad.ops.Axpy(x, y, extras=[10]).tolist() == [72, -68]
    assert dyad.ops.Atan2(0.0, np.ones(1)).tolist() == dyad.atan2(np.ones(1), 0.0).tolist() == [math.pi / 2]
    assert dyad.ops.Where(x > 0, x, y).tolist() == [7, 2]
    assert {"Add", "Xlogy", "IGamma", "CyclicShiftLeft", "Erfc"} < set(dyad.ops.__all__)
    assert all(getattr(dyad.ops, name).__name__ == name for name in dyad.ops.__all__)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8"])
def test_clip_gives_numpys_zeros(dtype):
    numbers = [-1.0, -0.0, 0.0, 1.0]
    x = np.array(numbers).astype(dtype)
    for low, high in itertools.product([*numbers, 0, 1, np.nan], repeat=2):
        assert_same(dyad.clip(x, low, high), np.clip(x, low, high))
        for each in x.tolist():
            assert str(dyad.clip(each, low, high).item()) == str(np.clip(each, low, high))


def test_clip_of_two_numbers_and_an_array_has_the_arrays_type():
    high = np.ones(2, np.float32)
    assert_same(dyad.clip(-0.0, 0.0, high), np.full(2, -0.0, np.float32))
    assert_same(dyad.clip(-1.0, 0.0, high), np.zeros(2, np.float32))
