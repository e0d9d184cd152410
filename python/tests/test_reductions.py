"""Dyad's reductions have NumPy's meanings, alone and in formulas, and a term's have its library's."""

import collections
import datetime
import fractions
import json
import math
import tracemalloc

import dyad
import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from support import REDUCTIONS, TYPES, assert_same, bodies, laid_out

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@st.composite
def reduced(draw, name, types=TYPES):
    """An array and keywords. Its sums and products are exact in any order, and it has ties."""
    dtype = np.dtype(draw(st.sampled_from(types)))
    values = (
        [0, 1, 1, 2] + [-1] * (dtype.kind in "if") + [np.nan] * (dtype.kind == "f" and draw(st.booleans()))
    )
    shape = draw(
        hnp.array_shapes(min_dims=0, max_dims=4, min_side=draw(st.sampled_from([1, 1, 1, 0])), max_side=3)
    )
    x = draw(laid_out(draw(hnp.arrays(dtype, shape, elements=st.sampled_from(values).map(dtype.type)))))
    axes = [st.none(), *[st.integers(-x.ndim, x.ndim - 1)] * (x.ndim > 0)]
    axes += [hnp.valid_tuple_axes(x.ndim)] * (not name.startswith("arg"))
    options = {"axis": draw(st.one_of(axes)), "keepdims": draw(st.booleans())}
    return x, options | ({"ddof": draw(st.sampled_from([0, 1, 0.5]))} if name in ("var", "std") else {})


def assert_close(got, wanted):
    assert type(got) is type(wanted)
    assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
    eps = np.finfo(wanted.dtype).eps if wanted.dtype.kind == "f" else 0
    np.testing.assert_allclose(got, wanted, rtol=8 * eps, atol=8 * eps)


@pytest.mark.parametrize("name", REDUCTIONS)
@settings(max_examples=150)
@given(data=st.data())
def test_a_reduction_is_numpys(name, data):
    # NumPy's products of 16 bits overflow on the way.
    x, options = data.draw(reduced(name, [each for each in TYPES if (name, each) != ("prod", "float16")]))
    own, theirs = getattr(dyad, name), getattr(np, name)
    calls = [
        lambda: own(x, **options),
        lambda: dyad.fuse(lambda x: own(x, **options))(x),
        lambda: dyad.fuse(lambda x: theirs(x, **options))(x),
        lambda: dyad.fuse(lambda x: getattr(x.copy(), name)(**options))(x),
    ]
    try:
        wanted = theirs(x, **options)
    except ValueError:
        for call in calls:
            pytest.raises(ValueError, call)
        return
    for call in calls:
        assert_close(call(), wanted)
    out = np.zeros_like(wanted)
    assert own(x, out=out, **options) is out
    assert_same(out, calls[0]())
    assert_same(getattr(dyad.asarray(x), name)(**options), out)


def test_a_sum_is_accurate_along_any_axis():
    x = np.random.default_rng(1).uniform(1, 2, (1 << 20, 2)).astype(np.float32)
    np.testing.assert_allclose(dyad.sum(x, 0), x.sum(0, np.float64), rtol=5e-7)
    np.testing.assert_allclose(dyad.var(x + 3000, 0), (x + 3000).var(0, np.float64), rtol=1e-4)


def test_a_wider_type_widens_the_sum():
    x, wide = np.array([2**24, 1, 0.5], np.float32), np.zeros(())
    for total in (
        dyad.sum(x, dtype="float64"),
        dyad.sum(x, out=wide),
        dyad.fuse(lambda x: x.sum(dtype=float))(x),
    ):
        assert_same(total, np.float64(2**24 + 1.5))


def test_other_kinds_of_arrays():
    total = dyad.sum(b"\x01\x02\xff")
    assert (type(total), total.dtype, total.item(), f"{total:04}", range(300)[total]) == (
        dyad.Array, "uint64", 258, "0258", 258
    )  # fmt: skip
    assert_same(dyad.max(np.array([1, 300], ">i2")), np.int16(300))
    view = dyad.asarray(np.arange(4.0))
    assert (np.mean(view).item(), np.sum(view, where=np.arange(4) > 1)) == (1.5, 5)
    assert repr(dyad.fuse(lambda x: x.max() - np.min(x))(view)) == "dyad.Array(3, dtype='float64')"


@pytest.mark.parametrize("decorate", [dyad.fuse, lambda plain: plain])
@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x, out: dyad.sum(x, 2, out=out), ValueError, "axis 2"),
        (lambda x, out: dyad.sum(x, (0, -2), out=out), ValueError, "axis"),
        (lambda x, out: dyad.sum(x, 2**40, out=out), ValueError, "axis 1099511627776 is out of range"),
        (lambda x, out: dyad.sum(x, 0.0, out=out), TypeError, "axis has 0.0"),
        (lambda x, out: dyad.sum(x, True, out=out), TypeError, "axis has True"),
        (lambda x, out: dyad.max(x, x, out=out), TypeError, "axis has"),
        (lambda x, out: dyad.var(x, 0, ddof="1", out=out), TypeError, "ddof is '1'"),
        (lambda x, out: dyad.sum(x, 0, ddof=1, out=out), TypeError, "ddof"),
        (lambda x, out: dyad.sum(x, 1, out=out), ValueError, r"out has shape \(3,\)"),
        (lambda x, out: dyad.sum(x, out=out), ValueError, r"out has shape \(3,\)"),
        (lambda x, out: dyad.sum(x, 0, out=out, dtype="float32"), TypeError, "dtype is float32"),
        (lambda x, out: dyad.max(x[:0], 0, out=out), ValueError, "max"),
        (lambda x, out: dyad.sum([1, 2], out=out), TypeError, "x is of type list"),
        (lambda x, out: x.sum(axis=2), np.exceptions.AxisError, "axis 2 is out of bounds"),
        (lambda x, out: np.sum(x, axis=[0]), TypeError, "cannot be interpreted as an integer"),
        (lambda x, out: np.argmax(x, axis=(0,)), TypeError, "cannot be interpreted as an integer"),
    ],
)
def test_a_mistake_writes_nothing(decorate, call, error, message):
    out = np.zeros(3)
    with pytest.raises(error, match=message):
        decorate(call)(np.ones((2, 3)), out)
    assert not out.any()


def softmax(x, y):
    powers = dyad.exp(x - dyad.max(x, axis=-1, keepdims=True))
    return (powers / dyad.sum(powers, axis=-1, keepdims=True),)


def standardise_in_place(x, y):
    x -= dyad.mean(x, axis=0)
    x /= dyad.std(x, axis=0, ddof=1)
    return x, dyad.min(x * y)


def with_largest_change(x, y):
    new = (x + y) / 2
    return new, dyad.max(abs(new - x))


FORMULAS = [
    softmax,
    standardise_in_place,
    with_largest_change,
    lambda x, y: (dyad.sum((x - y) ** 2, axis=-1), dyad.argmin(x, axis=0), dyad.any(x > 3)),
    lambda x, y: (dyad.sum(x * y) / (dyad.sum(x * x) * dyad.sum(y * y)),),
    lambda x, y: (dyad.var(dyad.sum(x, axis=1, keepdims=True) * y, axis=0),),
]


@pytest.mark.parametrize("function", FORMULAS)
@pytest.mark.parametrize("shape", [(3, 5), (70, 300), (5000, 3)])
@pytest.mark.parametrize("order", "CF")
def test_a_formula_is_one_pass_with_the_bits_of_its_steps(function, shape, order):
    def arrays():
        random = np.random.default_rng(1)
        return random.standard_normal(shape, np.float32).copy(order), random.random(shape[1], np.float32)

    fused, wanted = dyad.fuse(function), function(*arrays())
    out = tuple(map(np.zeros_like, wanted))
    for got, written, expected in zip(fused(*arrays()), fused(*arrays(), out=out), wanted, strict=True):
        assert type(got) is type(expected)
        assert_same(got, expected)
        assert_same(written, expected)
    assert [each.shape for each in fused.explain(*arrays()).passes] == [shape]


def filled(x):
    x[...] = x[0] + 1
    return x.sum(axis=0)


def accumulated(x):
    total = np.zeros_like(x)
    total += x[0]
    return total.sum()


def spread_over(x):
    x[...] = x.sum(axis=0).copy()
    return x.sum(axis=1)


@pytest.mark.parametrize(
    "function",
    [
        filled,
        accumulated,
        spread_over,
        lambda x: np.ones_like(x).sum(axis=0) + (np.full_like(x, 2) * x).max(),
        lambda x: x - np.zeros_like(x.sum(axis=1, keepdims=True)),
        lambda x: np.add.reduce(x) * np.maximum.reduce(x, None) + np.logical_or.reduce(x > 9, axis=0),
        lambda x: np.linalg.norm(x, axis=0) + np.linalg.norm(x) + np.linalg.norm(x, 2) + np.ptp(x, axis=0),
        lambda x: np.count_nonzero(x > 3) + np.count_nonzero(x, axis=1),
        lambda x: np.sum(x, 0, np.float32, None, True) + np.sum(a=x, initial=3) + x.sum(where=x > 2),
        lambda x: np.sum(x, dtype=np.int8) + np.var(x, correction=1) + np.amax(x, 0, out=np.zeros(4)),
        lambda x: np.mean(x.astype(np.float16), axis=0),
    ],
)
def test_numpys_other_ways_to_reduce(function):
    for got, wanted in zip(
        *([each(x := np.arange(12.0).reshape(3, 4)), x] for each in (dyad.fuse(function), function)),
        strict=True,
    ):
        assert_close(got, wanted)


def rebinds(x):
    total = first = x.sum()
    total += 1
    return total, first


@pytest.mark.parametrize(
    "function",
    [
        rebinds,
        lambda x: (x.sum(), -x.max() / 2, np.float32(2) * x.min(), x.any() & x.all(), np.sqrt(x.mean())),
        lambda x: (float(x.sum()), int(x.max()), f"{x.mean():.2f}", round(x.mean(), 1), math.trunc(x.sum())),
        lambda x: (
            1 if x.max() > 2 else 2,
            max(x.sum(), 9),
            x[x.argmax()],
            x[: x.argmax()],
            [0] * x.argmax(),
        ),
        lambda x: (
            np.where(x.any(), x.sum(), 0),
            np.zeros_like(x.sum()),
            x.sum().astype(np.int8),
            x.sum()[None],
        ),
        lambda x: (np.nan_to_num(x.sum(), nan=1), np.clip(x.sum(), 0, 1), x.sum().shape, [x.min()][0] // 2),
        lambda x: (dyad.sum(x), dyad.sqrt(dyad.sum(x)), dyad.sqrt(x.sum()) + 1, dyad.sum(x.sum())),
        lambda x: (
            isinstance(x.sum(), float),
            np.isscalar(x.any()),
            type(x.max()).__name__,
            json.dumps(x.mean()),
        ),
        lambda x: (
            fractions.Fraction(x.sum()),
            datetime.timedelta(x.max()),
            collections.Counter([x.max()])[4.0],
        ),
    ],
)
def test_a_full_reduction_is_numpys_scalar(function):
    got, wanted = (each(np.array([1.0, 4, 2, 0])) for each in (dyad.fuse(function), function))
    for mine, theirs in zip(got, wanted, strict=True):
        assert type(mine) is type(theirs)
        np.testing.assert_array_equal(mine, theirs, strict=True)


# These are exact, and make a pure formula, in which k is often a term that stands for a scalar.
PURE_STATEMENTS = """
a = b + c
a = b * 2 - k
a = b
a = np.zeros_like(b)
a = np.full_like(b, 3) - c.max(axis=0)
a = np.where(b > k, b, c.min(axis=-1, keepdims=True))
a = b - np.sum(c > 0, axis=0)
a = b + np.argmin(c, axis=-1, keepdims=True)
a = b if c.any() else c
a -= b.min()
a += k
a[...] = k
a[...] = b.max(axis=0)
a[...] = np.sum(b > c, axis=-1, keepdims=True)
a[s] = b[t] - k
a *= (b > 1).all(axis=0)
k = b.max()
k = np.sum(b < c) % 5
k = np.clip(np.sum(b % 3), -2, 9)
k += b.argmax() % 3
k = -k
k = min(k, np.min(b))
k = int(k)
""".split("\n")[1:-1]


@seed(34)
@settings(max_examples=600, derandomize=False)
@given(bodies(PURE_STATEMENTS), st.sampled_from([(5,), (4, 3), (70, 64)]), st.booleans(), st.booleans())
def test_random_pure_formulas_alone_and_in_a_batch(body, shape, overlaps, is_transposed):
    space = {"np": np, "__name__": __name__}
    exec(f"{body} k", space)
    function, fused = space["function"], dyad.fuse(space["function"])
    exec(body.rpartition("\n")[0], space)
    without_results = dyad.fuse(space["function"])

    def outcome(run):
        memory = np.random.default_rng(1).integers(-4, 5, (3, 3, *shape[:: -1 if is_transposed else 1])) * 1.0
        x, y, z = ([each.T if is_transposed else each for each in column] for column in memory)
        z[1] = x[1][::-1] if overlaps else z[1]
        return [*(run(x, y, z) or ()), memory]

    def in_a_loop(call):
        return lambda *columns: [each for item in zip(*columns, strict=True) for each in call(*item, None, 3)]

    wanted = outcome(in_a_loop(function))
    for mine, theirs in zip(outcome(in_a_loop(fused)), wanted, strict=True):
        assert type(mine) is type(theirs)
        np.testing.assert_array_equal(mine, theirs, strict=True)
    np.testing.assert_array_equal(
        outcome(lambda *columns: without_results.batch(*columns, None, 3))[0], wanted[-1]
    )


def test_a_scalar_cannot_be_written():
    def assign(x):
        x.sum()[...] = 1

    for function in (assign, lambda x: np.add(x.sum(), 1, out=x.sum())):
        pytest.raises(TypeError, dyad.fuse(function), np.ones(2))


@pytest.mark.parametrize("convert", [float, str])
def test_a_reduced_value_is_never_stored(convert):
    x, error = np.ones(1 << 20), dyad.fuse(lambda x, y: convert(np.sum((x - y) ** 2)))
    error(x, x)
    tracemalloc.start()
    error(x, x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 8


def test_a_loop_that_reduces_its_variable_does_not_repeat_many_rounds():
    def halve(x):
        while str(x.max()) != "0.0":
            x = np.floor(x / 2)
        return x

    assert max(each.steps for each in dyad.fuse(halve).explain(np.array([1e9])).passes) <= 5


def test_outputs_of_several_shapes():
    x, total = np.arange(3.0), np.zeros(())
    dyad.fuse(lambda x: (x * 2, float(x.sum()), x))(x, out=(x, total, old := np.zeros(3)))
    assert (x.tolist(), total, old.tolist()) == ([0, 2, 4], 3, [0, 1, 2])
    assert dyad.fuse(lambda x: x.sum())(x, out=old).tolist() == [6, 6, 6]


def test_a_batch_with_reductions():
    @dyad.fuse
    def clip_norm(g, most):
        g *= np.minimum(1, most / np.sqrt(np.sum(g * g)))

    gs = [np.array(each) for each in ([3.0, 4], [6.0, 8], [0.0, 1], [[12.0], [16]])]
    clip_norm.batch(gs, 2.5)
    assert [each.ravel().tolist() for each in gs] == [[1.5, 2], [1.5, 2], [0, 1], [1.5, 2]]
