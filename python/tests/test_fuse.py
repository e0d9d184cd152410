"""A fused function as an object: its keywords, batches, methods and copies, and the bits of its steps."""

import functools
import inspect
import itertools

import dyad
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from support import COPIERS, FLOATS, TYPES, assert_same, operands

ARITIES = dict.fromkeys(["negative", "abs", "sqrt", "exp", "tanh", "floor", "logical_not"], 1)
ARITIES |= dict.fromkeys(
    ["add", "subtract", "multiply", "divide", "pow", "remainder", "maximum", "less", "atan2"], 2
)
ARITIES["where"] = 3


@dyad.fuse
def step(p, m, g, rate=0.5):
    """Takes a step."""
    m = m * 0.9 + g
    return p - rate * dyad.where(m > 0, dyad.sqrt(m), 0), m


def step_in_numpy(p, m, g, rate):
    m = m * 0.9 + g
    return p - rate * np.sqrt(np.maximum(m, 0)), m


def state(shape=(2, 3)):
    return np.random.default_rng(1).standard_normal((3, *shape), np.float32)


@st.composite
def functions_of(draw, count):
    """A random function of up to eight steps and three results."""
    steps = []
    for known in range(count, count + draw(st.integers(1, 8))):
        name = draw(st.sampled_from(sorted(ARITIES)))
        value = st.integers(0, known - 1)
        steps.append(
            (
                name,
                [draw(value), *(draw(value | st.sampled_from([0.5, 3.0])) for _ in range(ARITIES[name] - 1))],
            )
        )
    results = draw(st.lists(st.integers(0, count + len(steps) - 1), min_size=1, max_size=3))

    def function(*inputs):
        values = list(inputs)
        for name, taken in steps:
            values.append(
                getattr(dyad, name)(*(values[each] if type(each) is int else each for each in taken))
            )
        return tuple(values[each] for each in results)

    return function


@settings(max_examples=200)
@given(operands(FLOATS, TYPES, TYPES), functions_of(3))
def test_random_formulas_equal_their_steps(arrays, function):
    try:
        results = function(*arrays)
    except TypeError as error:
        assert "the result would be a bool" in str(error)
        reject()
    for got, wanted in zip(dyad.fuse(function)(*arrays), results, strict=True):
        assert type(got) is type(wanted)
        assert_same(got, wanted)


def test_outputs_may_be_inputs_and_numbers_may_change():
    p, m, g = state()
    for rate in (1e-3, 0.25, 2):
        wanted = step_in_numpy(p, m, g, rate)
        results = step(p, m, g, rate, out=(p, m))
        assert results[0] is p and results[1] is m
        assert_same(results, wanted)


def test_it_is_called_as_the_function_is():
    p, m, g = state()
    assert_same(step(p, g=g, m=m), step(p, m, g, 0.5))
    assert (step.__name__, step.__doc__, repr(step)) == (
        "step",
        "Takes a step.",
        "<dyad.Fused step(p, m, g, rate=0.5)>",
    )
    assert [type(each) for each in step(dyad.asarray(p), m, g)] == [dyad.Array, np.ndarray]
    assert [each.dtype for each in step(p, m, g, dtype="float16")] == [np.float16] * 2
    total = dyad.fuse(lambda *terms: sum(terms))
    assert (total(g, g).tolist(), total(g, g, g, g).tolist()) == ((2 * g).tolist(), (g + g + g + g).tolist())
    with pytest.raises(TypeError, match="missing 1 required positional argument: 'g'"):
        step(p, m)


def test_a_body_with_effects_runs_at_every_call():
    seen = []

    @dyad.fuse
    def scaled(x, k, *, mode=None):
        seen.append((isinstance(x, dyad.Term), x.shape, x.dtype, k, mode))
        return x * k**-1 if mode is None else x

    assert scaled(np.arange(2), 2).tolist() == [0, 0.5]
    x = np.ones((1, 1), np.float16)
    assert scaled(x, 4, mode="same") is x
    assert seen == [(True, (2,), np.int64, 2, None), (True, (1, 1), np.float16, 4, "same")]


def test_a_parameter_of_the_function_comes_before_a_keyword_of_the_call():
    x, z = np.ones(2), np.zeros(2)
    assert dyad.fuse(lambda x, out=None: np.add(x, 1, out=out) * 2)(x, out=z).tolist() == [4, 4]
    assert z.tolist() == [2, 2]
    dyad.fuse(lambda x, out, stream: np.add(x, stream, out=out)).batch([x], out=[z], stream=4)
    assert z.tolist() == [5, 5]
    assert dyad.fuse(lambda x, **options: options)(x, dtype="a", stream=1) == {"dtype": "a", "stream": 1}


def test_out_takes_any_result():
    x, y = np.array([1.0, 2]), np.array([3.0, 4])
    dyad.fuse(lambda a, b: (b, a))(x, y, out=(x, y))
    assert (x.tolist(), y.tolist()) == ([3, 4], [1, 2])
    out = np.zeros((3, 2, 2))
    dyad.fuse(lambda a, column: (a + 1, 0.5, np.sort(-a)))(x, np.ones((2, 1)), out=tuple(out))
    assert out.tolist() == [[[4, 5]] * 2, [[0.5, 0.5]] * 2, [[-4, -3]] * 2]

    def doubles_later(a):
        old = a + 1
        a *= 2
        return old

    assert (dyad.fuse(doubles_later)(x, out=y).tolist(), x.tolist()) == ([4, 5], [6, 8])
    assert dyad.fuse(lambda a, b: step(a, a, a, out=(a, b))[1] * 0)(x, y).tolist() == [0, 0]
    assert_same((x, y), step_in_numpy(*[np.array([6.0, 8])] * 3, 0.5))


def test_a_batch_of_a_function_that_works_in_place():
    @dyad.fuse
    def pull(x, toward, rate):
        x += rate * (toward - x)
        if rate == 1:
            x /= x.max()

    a, b, c = np.zeros(2), np.zeros(2), np.array([4.0, 8])
    pull.batch([a, b, c], [c, a, b], [0.5, 0.5, 1])
    assert (a.tolist(), b.tolist(), c.tolist()) == ([2, 4], [1, 2], [0.5, 1])


def in_a_batch_and_in_a_loop(function, make_columns, outs=()):
    """Gives the arrays after each. `outs` has the columns that take the results."""
    outcomes = []
    for is_batch in (True, False):
        columns = make_columns(np.random.default_rng(1).integers(1, 9, (24, 2, 3)).astype(float))
        out, fused = tuple(columns[each] for each in outs), dyad.fuse(function)
        if is_batch:
            fused.batch(*columns, out=out or None)
        for i, item in enumerate([] if is_batch else zip(*columns, strict=True)):
            fused(*item, out=tuple(each[i] for each in out) or None)
        outcomes.append([np.asarray(each).tolist() for column in columns for each in column])
    return outcomes


def scale_by_length(x, y, k):
    x += y * k / len(x)
    y -= x


def follow_the_elements(x, y, k):
    x += k if float(y[0, 0]) > 4 else -k


def shift_rows(x, y, k):
    x[1:] += (y * k)[:-1]


@pytest.mark.parametrize(
    ("function", "outs"),
    [
        (scale_by_length, ()),
        (follow_the_elements, ()),
        (shift_rows, ()),
        (lambda x, y, k: (x * k + y,), (0,)),
        (lambda x, y, k: (y * np.float32(3), x if x is y else x + k), (0, 1)),
    ],
)
@pytest.mark.parametrize(
    "make_columns",
    [
        lambda m: [list(m[:6]), list(m[6:12]), [2] * 6],
        lambda m: [list(m[:6]), list(m[6:12]), [2, 2, 3, 2.5, np.float32(4), 2]],
        lambda m: [list(m[:6]), list(m[1:7]), [2] * 6],
        lambda m: [list(m[:6]), list(m[6:12]), list(m[12:18])[:1] * 6],
        lambda m: [
            [m[0], m[1, :1], m[2].T, m[3], m[4].astype("f4")],
            [m[5], m[6, :1], m[7].T, *m[8:10]],
            [2] * 5,
        ],
    ],
)
def test_items_that_are_alike_get_their_own_results(function, outs, make_columns):
    got, wanted = in_a_batch_and_in_a_loop(function, make_columns, outs)
    assert got == wanted


def test_an_item_whose_arrays_overlap_is_not_like_the_others():
    def make_columns(m):
        return [[m[0], m[1], m[2], m[3]], [m[4], m[1], m[2, ::-1], m[5]], [2] * 4]

    got, wanted = in_a_batch_and_in_a_loop(scale_by_length, make_columns)
    assert got == wanted


def test_an_item_may_reach_an_earlier_ones_output_by_another_name():
    first, second = np.zeros(2), np.zeros(2)
    dyad.fuse(lambda x: x + first * 2).batch([np.ones(2)] * 2, out=[first, second])
    assert (first.tolist(), second.tolist()) == ([1, 1], [3, 3])


counted = 0


def count():
    global counted
    counted += 1
    return counted


def test_a_batch_runs_any_other_body_for_each_item():
    numbers, listed, own, gamma, random = itertools.count(), [0], 0, np.random.gamma, np.random

    def by_cell():
        nonlocal own
        own += 1
        return own

    def by_list():
        listed[0] += 1
        return listed[0]

    for source in (count, by_cell, by_list, lambda: next(numbers), lambda: gamma(2), lambda: random.gamma(2)):
        xs = [np.zeros(1) for _ in range(3)]
        dyad.fuse(lambda x, source=source: x + source()).batch(xs, out=xs)
        assert len({each[0] for each in xs}) == 3


def test_explain():
    def function(x):
        y = np.exp(x * 2)
        return y / np.sort(y) + 1

    explanation = dyad.fuse(function).explain(np.ones(3))
    assert explanation.passes == [((3,), 2, 1, 1, "sort"), ((3,), 2, 2, 1, "the end of the call")]
    assert str(explanation).splitlines()[:2] == [
        "2 passes",
        "1. shape (3,), steps 2, reads 1, writes 1; ended by sort",
    ]
    x = np.ones(3)
    assert "by another name" in str(dyad.fuse(lambda a: a + x).explain(x))


class Scale:
    def __init__(self, factor):
        self.factor = factor

    @dyad.fuse
    def apply(self, x):
        return x * self.factor

    @staticmethod
    @dyad.fuse
    def double(x):
        return x * 2

    @classmethod
    @dyad.fuse
    def named(cls, x):
        return cls.__name__, -x


def test_methods():
    scale, x = Scale(3), np.ones(1)
    assert scale.apply(x).tolist() == [3]
    scale.factor = 4
    assert Scale.apply(scale, x).tolist() == [4]
    assert (scale.double(x).tolist(), scale.named(x)) == ([2], ("Scale", -1))
    assert len(scale.apply.explain(x).passes) == 1
    assert scale.apply == scale.apply != Scale(4).apply
    assert list(inspect.signature(scale.apply).parameters) == ["x"]
    assert dyad.fuse(functools.partial(step_in_numpy, rate=0))(x, x, x)[0].tolist() == [1]


@pytest.mark.parametrize("duplicate", COPIERS)
def test_it_is_copied_before_and_after_a_call(duplicate):
    arrays = state()
    for function in (step, dyad.fuse(step_in_numpy), dyad.fuse(functools.partial(step_in_numpy))) * 2:
        assert_same(duplicate(function)(*arrays, 0.5), function(*arrays, 0.5))
    assert duplicate(step) is step
    assert duplicate(Scale(3).apply)(np.ones(1)).tolist() == [3]


def test_no_size_is_too_large():
    def long(x):
        for i in range(12_000):
            x = x + i
        return x

    x = np.zeros(2)
    assert_same(dyad.fuse(long)(x), long(x))
    many = np.arange(3000.0).reshape(-1, 2)
    assert_same(dyad.fuse(lambda *each: sum(each))(*many), many.sum(axis=0))
    assert_same(dyad.fuse(lambda x: [x + i for i in range(200)])(x), [x + i for i in range(200)])

    def rotate(*arrays):
        first = arrays[0].copy()
        for array, following in zip(arrays, [*arrays[1:], first], strict=True):
            array[:] = following

    wanted = np.roll(many, -1, axis=0)
    dyad.fuse(rotate)(*many)
    assert_same(many, wanted)


def test_steps_of_every_form():
    halve = dyad.fuse(lambda x: x / 2)

    def function(x, n):
        scaled = np.float64(0.1) * np.sqrt(halve(x))
        return (
            scaled,
            dyad.ops.CopyPws(x, n) / 3,
            dyad.ops.Axpy(x, n, extras=[3]),
            (x * 10).astype("int8"),
            ~n << 1,
            ~(x > 1),
        )

    arrays = np.array([0.5, 8], np.float32), np.array([1, 7], np.uint8)
    for each in (arrays, [*map(dyad.asarray, arrays)]):
        for got, wanted in zip(dyad.fuse(function)(*each), function(*each), strict=True):
            assert type(got) is type(wanted)
            assert_same(got, wanted)


def test_a_batch_gives_one_call_for_each_item():
    ps, ms, gs = zip(*(state(shape) for shape in [(2, 3), (5000,), (0,), (4, 1)]), strict=True)
    wanted = [step_in_numpy(*item, 0.1) for item in zip(ps, ms, gs, strict=True)]
    step.batch(ps, ms, gs, rate=0.1, out=(ps, ms))
    for p, m, results in zip(ps, ms, wanted, strict=True):
        assert_same((p, m), results)
    step.batch([], [], [], out=([], []))


@pytest.mark.parametrize(
    ("second", "error", "message"),
    [
        (np.ones(3), ValueError, "item 1: operands could not be broadcast"),
        (None, TypeError, "item 1: unsupported operand"),
        (0.5, TypeError, "item 1: .* would lose its fraction"),
    ],
)
def test_a_batch_checks_every_item_first(second, error, message):
    xs = [np.zeros(2, int), np.zeros(2, int)]
    with pytest.raises(error, match=message):
        dyad.fuse(lambda x, y: x + y).batch(xs, [1, second], out=xs)
    assert not np.any(xs)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda p, m, g: step(p, m, g[:, :2]), ValueError, "could not be broadcast"),
        (lambda p, m, g: step(p, m, g, None), TypeError, "NoneType"),
        (lambda p, m, g: step(p, m, g, out=p), TypeError, "2 results"),
        (lambda p, m, g: step(p, m, g, out=[p, m]), TypeError, "out must be a tuple"),
        (lambda p, m, g: step(p, m, g, out=(p, m[0])), ValueError, r"out\[1\] has shape \(3,\)"),
        (lambda p, m, g: step(p, m, g, out=(p, p)), ValueError, r"out\[\d\].* out\[\d\]"),
        (lambda p, m, g: step.batch([p], [m], [g, g], out=([p], [m])), ValueError, "g has 2 items"),
        (
            lambda p, m, g: step.batch([p], [m], [g], out=p),
            TypeError,
            "a list of arrays, or a tuple of lists",
        ),
        (lambda p, m, g: step.batch([p], [m], [g], out=([p],)), TypeError, "2 results"),
        (lambda p, m, g: dyad.fuse(lambda x: x if x > 0 else -x)(p), ValueError, "is ambiguous"),
        (lambda p, m, g: dyad.fuse(lambda x: None)(p, out=m), TypeError, "of type NoneType"),
        (lambda p, m, g: dyad.fuse(lambda x: x << 1)(p), TypeError, "left_shift"),
        (lambda p, m, g: dyad.fuse(lambda x: x + 1)(pd.Series(g[0])), TypeError, r"to_numpy\(\)"),
        (lambda p, m, g: dyad.fuse(3), TypeError, "takes a function"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes(call, error, message):
    arrays = state()
    with pytest.raises(error, match=message):
        call(*arrays)
    assert_same(arrays, state())
