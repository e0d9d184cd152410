"""A mistake is a TypeError or a ValueError that names the operand, and writes nothing."""

import dyad
import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

FLOATS, INTEGERS = np.ones((2, 3)), np.ones((2, 3), np.int8)
TWO = dyad.fuse(lambda x: (x + 1, x * 2))


@pytest.mark.parametrize(
    ("y", "error", "message"),
    [
        ([1, 2, 3], TypeError, "y is of type list"),
        (None, TypeError, "y is of type NoneType"),
        (1j, TypeError, "y is of type complex"),
        (np.ones(3, complex), TypeError, "y has elements of the format 'Zd'"),
        (np.ones(3, object), TypeError, "y has elements of the format 'O'"),
        (np.ones(3, np.longdouble), TypeError, "y has elements of the format 'g'"),
        (np.ones(3, "M8[s]"), TypeError, "the type of y is"),
        (np.timedelta64(1, "s"), TypeError, "the type of y is"),
        (np.ma.ones(3), TypeError, "y has a mask"),
        (np.ones((1,) * 33), ValueError, "y has 33 axes"),
        (10**400, ValueError, "y is too large"),
        (np.ones(2), ValueError, r"x has shape \(2, 3\).* y has shape \(2,\)"),
        (np.ones((3, 2)), ValueError, r"y has shape \(3, 2\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("has_out", [False, True])
def test_bad_operands(y, error, message, has_out):
    out = np.zeros((2, 3))
    with pytest.raises(error, match=message):
        dyad.add(FLOATS, y, out=out if has_out else None)
    assert not out.any()


@pytest.mark.parametrize("shape", [(3, 2), (6,), (3,), (1, 2, 3), (4, 2, 3), (), (0, 3)])
def test_out_has_the_broadcast_shape(shape):
    out = np.zeros(shape)
    with pytest.raises(ValueError, match=r"out has shape .* x has shape \(2, 3\), y is a number"):
        dyad.add(FLOATS, 1, out=out)
    assert not out.any()


def test_out_is_no_larger_than_the_broadcast_shape():
    with pytest.raises(ValueError, match=r"out has shape \(2, 3\)"):
        dyad.add(np.ones((1, 3)), np.ones(3), out=np.zeros((2, 3)))


@pytest.mark.parametrize(
    "call",
    [
        lambda out: dyad.add(FLOATS, FLOATS, out=out),
        lambda out: dyad.multiply(INTEGERS, 0.5, out=out),
        lambda out: dyad.divide(INTEGERS, INTEGERS, out=out),
        lambda out: dyad.sqrt(INTEGERS, out=out),
        lambda out: dyad.divide(INTEGERS, 2, out=out),
        lambda out: dyad.ldexp(INTEGERS, INTEGERS, out=out),
        lambda out: dyad.where(INTEGERS, FLOATS, 0, out=out),
        lambda out: dyad.asarray(out).__iadd__(1.5),
        lambda out: dyad.fuse(lambda x: x * 0.5 + 1)(INTEGERS, out=out),
        lambda out: dyad.add(FLOATS, 1, dtype=out.dtype),
    ],
)
def test_floats_do_not_go_into_integers(call):
    out = np.zeros((2, 3), np.int8)
    with pytest.raises(TypeError, match="would lose its fraction in int8"):
        call(out)
    assert not out.any()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: dyad.add(INTEGERS, 300), ValueError, "300 does not fit in int8"),
        (lambda: dyad.left_shift(INTEGERS, FLOATS), TypeError, "y is float64"),
        (lambda: dyad.bitwise_and(FLOATS, 1), TypeError, "x is float64"),
        (lambda: dyad.invert(FLOATS), TypeError, "x is float64"),
        (lambda: dyad.less(FLOATS, 1, out=FLOATS), TypeError, "out is float64, but must be bool"),
        (lambda: dyad.atan2("text", FLOATS), TypeError, "y is of type str"),
        (lambda: dyad.where(np.ones(2), FLOATS, 0), ValueError, r"condition has shape \(2,\) and x has"),
        (lambda: dyad.add(FLOATS, 1, out=1.0), TypeError, "out is 1.0"),
        (
            lambda: dyad.add(FLOATS, 1, out=as_strided(FLOATS, strides=(0, 8))),
            ValueError,
            r"out has shape \(2, 3\) and strides \(0, 1\)",
        ),
        (lambda: dyad.add(FLOATS, 1, dtype="float128"), TypeError, "dtype is 'float128'"),
        (lambda: dyad.add(FLOATS, 1, dtype=[]), TypeError, r"dtype is \[\]"),
        (lambda: dyad.astype(FLOATS, None), TypeError, "dtype is None"),
        (
            lambda: dyad.add(FLOATS, 1, out=FLOATS, dtype="float32"),
            TypeError,
            "dtype is float32, but out is float64",
        ),
        (lambda: dyad.add(FLOATS, 1, stream=0), ValueError, "no operand is on a GPU"),
        (lambda: dyad.add(FLOATS, FLOATS, out=FLOATS, stream=0), ValueError, "no operand is on a GPU"),
        (lambda: dyad.add(FLOATS, 1, stream="fast"), TypeError, "stream is 'fast'"),
        (lambda: dyad.add(FLOATS, 1, stream=-1), ValueError, "stream is -1"),
        (lambda: dyad.ops.Axpy(FLOATS, FLOATS, out=FLOATS), ValueError, "needs 1 extra parameter"),
        (lambda: dyad.ops.Axpy(FLOATS, 1, extras=[1, 2]), ValueError, "takes 1 extra parameter"),
        (lambda: dyad.ops.Axpy(FLOATS, 1, extras=2), TypeError, "extras is 2"),
        (lambda: dyad.ops.Axpy(INTEGERS, 1, extras=[0.5]), ValueError, "0.5 does not fit"),
        (lambda: dyad.ops.Axpy(INTEGERS, 1, extras=[2**53 + 1]), ValueError, "would be rounded"),
        (lambda: dyad.ops.Axpy(INTEGERS, 1, extras=np.array([-(2**53) - 1])), ValueError, "would be rounded"),
        (
            lambda: dyad.fuse(lambda x: dyad.ops.Axpy(x, 1, [2**53 + 1]))(INTEGERS),
            ValueError,
            "would be rounded",
        ),
        (lambda: dyad.pow(INTEGERS, -1), ValueError, "integers to a negative power"),
        (lambda: dyad.subtract(FLOATS > 0, FLOATS < 0), TypeError, "would be a bool"),
        (lambda: dyad.fuse(lambda x: dyad.bitwise_xor(x, 2))(FLOATS), TypeError, "x is float64"),
        (lambda: dyad.atan2(FLOATS, np.ones(2)), ValueError, r"y has shape \(2, 3\)"),
        (lambda: dyad.asarray(1.5), TypeError, "not an array"),
        (lambda: dyad.set_threads(-1), ValueError, "count is -1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert (FLOATS == 1).all()


def test_a_plain_integer_must_fit_the_type_that_it_is_converted_to():
    out = np.zeros((), np.int8)
    for call in (lambda: dyad.astype(300, "int8"), lambda: dyad.fuse(lambda _: 300)(out, out=out)):
        with pytest.raises(ValueError, match="300 does not fit in int8"):
            call()
    assert dyad.astype(np.int16(300), "int8") == 44


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda z: dyad.add(FLOATS, 1, out=[z]), "out is of type list, but must be an array with"),
        (lambda z: dyad.sum(FLOATS, out="z"), "out is of type str, but must be an array with"),
        (lambda z: TWO(FLOATS, out=(None, z)), r"out\[0\] is of type NoneType, but must be an array with"),
        (lambda z: TWO.batch([FLOATS], out=([z], [None])), "is of type NoneType, but must be an array with"),
        (lambda z: dyad.asarray([1]), "is of type list, but must be an array with"),
        (
            lambda z: dyad.add(FLOATS, [1], out=z),
            "y is of type list, but must be a bool, an int, a float, or an",
        ),
    ],
)
def test_an_error_offers_numbers_only_where_they_are_taken(call, message):
    z = np.zeros((2, 3))
    with pytest.raises(TypeError, match=message):
        call(z)
    assert not z.any()
