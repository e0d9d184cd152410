"""A formula gives the bits of its steps."""

import dyad
import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from support import FLOATS, TYPES, assert_same, operands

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
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    try:
        results = function(*arrays)
    except TypeError as error:
        assert "the result would be a bool" in str(error)
        reject()
    for got, wanted in zip(dyad.fuse(function)(*arrays), results, strict=True):
        assert type(got) is np.ndarray
        assert_same(got, np.broadcast_to(wanted, shape))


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
    assert [type(each) for each in step(dyad.asarray(p), m, g)] == [dyad.Array] * 2
    assert [each.dtype for each in step(p, m, g, dtype="float16")] == [np.float16] * 2
    total = dyad.fuse(lambda *terms: sum(terms))
    assert (total(g, g).tolist(), total(g, g, g, g).tolist()) == ((2 * g).tolist(), (g + g + g + g).tolist())
    with pytest.raises(TypeError, match="missing a required argument: 'g'"):
        step(p, m)


def test_it_is_recorded_once():
    runs = []
    double = dyad.fuse(lambda x: runs.append(x) or x * 2)
    assert (double(np.arange(2)).tolist(), double(np.ones((1, 1), np.float16)).tolist()) == ([0, 2], [[2]])
    assert [type(each) for each in runs] == [dyad.Term]


def test_steps_of_every_form():
    halve = dyad.fuse(lambda x: x / 2)

    def function(x, n):
        scaled = np.float64(0.1) * np.sqrt(halve(x))
        return scaled, dyad.ops.Axpy(x, n, extras=[3]), (x * 100).astype("int8"), ~n << 1, ~(x > 1)

    arrays = np.array([0.5, 8], np.float32), np.array([1, 7], np.uint8)
    for got, wanted in zip(dyad.fuse(function)(*arrays), function(*map(dyad.asarray, arrays)), strict=True):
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
        (np.ones(3), ValueError, r"item 1: out has shape \(2,\).* y has shape \(3,\)"),
        ("text", TypeError, "item 1: y is of type str"),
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
        (lambda p, m, g: step(p, m, g[:, :2]), ValueError, r"p has shape \(2, 3\) and g has shape \(2, 2\)"),
        (lambda p, m, g: step(p, m, g, "fast"), TypeError, "rate is of type str"),
        (lambda p, m, g: step(p, m, g, out=p), TypeError, "2 results"),
        (lambda p, m, g: step(p, m, g, out=(p, m[0])), ValueError, r"out\[1\] has shape \(3,\)"),
        (lambda p, m, g: step(p, m, g, out=(p, p)), ValueError, r"out\[\d\].* out\[\d\]"),
        (lambda p, m, g: step.batch([p], [m], [g, g], out=([p], [m])), ValueError, "g has 2 items"),
        (lambda p, m, g: step.batch([p], [m], [g], out=(p, m)), TypeError, "tuple of lists"),
        (lambda p, m, g: step.batch([p], [m], [g], out=([p],)), TypeError, "2 results"),
        (lambda p, m, g: dyad.fuse(lambda x: x if x > 0 else -x)(p), TypeError, "dyad.where"),
        (lambda p, m, g: dyad.fuse(lambda x: x + g)(p), TypeError, "pass an array as an argument"),
        (lambda p, m, g: dyad.fuse(lambda x: np.arctan(x))(p), TypeError, "only Dyad's ops"),
        (lambda p, m, g: dyad.fuse(lambda x: dyad.exp(x, out=m))(p), TypeError, "no out or stream"),
        (lambda p, m, g: dyad.fuse(lambda x: None)(p), TypeError, "got NoneType"),
        (lambda p, m, g: dyad.fuse(lambda x: (x,) * 65)(p), ValueError, "64 outputs"),
        (lambda p, m, g: dyad.fuse(lambda x: sum([x] * 10_001))(p), ValueError, "10000 steps"),
        (lambda p, m, g: dyad.fuse(lambda x: x << 1)(p), TypeError, "ShiftLeft: x is float32"),
        (lambda p, m, g: dyad.fuse(lambda x, out: x), TypeError, "parameter named out"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes(call, error, message):
    arrays = state()
    with pytest.raises(error, match=message):
        call(*arrays)
    assert_same(arrays, state())


def test_a_term_stays_in_its_formula():
    escaped = []
    dyad.fuse(lambda x: escaped.append(x) or x)(np.ones(1))
    with pytest.raises(ValueError, match="used in another"):
        dyad.fuse(lambda x: x + escaped[0])(np.ones(1))
