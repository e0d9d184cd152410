"""A fused function returns and modifies what the plain function does."""

import array
import collections
import copy
import dataclasses
import functools
import gc
import itertools
import operator
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import dyad
import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support import assert_same, bodies

# Only exact functions are here, so the results must have the same bits.
STATEMENTS = """
a = b + c
a = b * 2 - c
a = np.where(b > c, b, -c)
a = np.clip(b, -3, 5) * 0.5
a = np.minimum(abs(b), k)
a = b
a = b.copy()
a = b[::-1]
a = b[...]
a = b.T.T
a = b.astype(np.float32)
a = np.zeros_like(b)
a = b + c[0]
a = b - c[..., :1]
a += b
a -= 1
a *= b > 0
a[s] = b[t]
a[s] += b[t] * 2
a[s] = k
a[...] = b
a[:] = b - c
a[0] = b[-1]
a[b > 1] = 0
a[b > 1] = c[b > 1]
a[[0, 2]] += 1
np.add(b, c, out=a)
np.subtract(b, 1, out=a, where=c > 0)
np.negative(b[s], out=a[t])
np.copyto(a, b)
a.sort()
a.fill(k)
a = np.cumsum(b, axis=0)
a = np.sort(b) + c
a = b / (1 + np.abs(c).max())
a = b - c.min(axis=0)
a = b + np.argmax(c, axis=-1, keepdims=True)
a -= b.max()
a[s] = np.sum(b > c, axis=0)
a = b * np.ones_like(c).sum()
k = (b > 0).sum() % 7
a = np.flip(b)
a = b.reshape(-1).reshape(b.shape)
a = np.asarray(b)
a = np.array(b)
np.asarray(a)[s] = k
a.flat[1] = k
a = b + 1 if (c > 0).any() else c
a = b + shared
a = shared
shared[s] = k
shared[...] += a
a = b * box.row
box.row += 1
box.kept = a + 1
box.all.append(a * b)
k = float(a.ravel()[0]) % 7
a = inner(b, c)
""".split("\n")[1:-1]

# Each makes an array from a block of memory, so any two may be the same, overlap or lie apart.
VIEWS = [
    lambda memory, i: memory[i],
    lambda memory, i: memory[i][::-1],
    lambda memory, i: memory[i].copy(order="F"),
    lambda memory, i: memory[i].astype(np.float32),
    lambda memory, i: memory[i].astype(np.int32),
    lambda memory, i: memory[i].astype(">f8"),
    lambda memory, i: np.frombuffer(bytearray(1) + memory[i].tobytes(), offset=1).reshape(memory[i].shape),
    lambda memory, i: memory.reshape(-1)[i + 1 :][: memory[0].size].reshape(memory[0].shape),
]


class Box:
    pass


def inner(a, b):
    a += 1
    return a * b


def outcome(body, choices, shape, decorate):
    memory = np.random.default_rng(1).integers(-4, 5, (6, *shape)).astype(float)
    made = {choice: VIEWS[choice[0]](memory, choice[1]) for choice in choices}
    *arguments, shared = (made[choice] for choice in choices)
    box = Box()
    box.row, box.kept, box.all = np.ones(shape[-1]), None, []
    space = {"np": np, "shared": shared, "inner": decorate(inner), "__name__": __name__}
    exec(body, space)
    try:
        with np.errstate(all="ignore"):
            results = decorate(space["function"])(*arguments, box, 3)
    except (TypeError, ValueError) as error:
        results = (type(error),)
    return [*results, *arguments, shared, memory, box.row, box.kept, *box.all]


@seed(32)
@settings(max_examples=1500, deadline=None, derandomize=False)
@given(
    bodies(STATEMENTS),
    st.lists(st.tuples(st.integers(0, len(VIEWS) - 1), st.integers(0, 4)), min_size=4, max_size=4),
    st.sampled_from([(5,), (4, 3), (70, 64)]),
)
def test_random_functions(body, choices, shape):
    got, wanted = (outcome(body, choices, shape, decorate) for decorate in (dyad.fuse, lambda plain: plain))
    assert [type(each) for each in got] == [type(each) for each in wanted]
    for mine, theirs in zip(got, wanted, strict=True):
        np.testing.assert_array_equal(mine, theirs, strict=True)
    for relation in (operator.is_, np.shares_memory):
        arrays = ([each for each in result if isinstance(each, np.ndarray)][:9] for result in (got, wanted))
        mine, theirs = ([relation(*pair) for pair in itertools.combinations(each, 2)] for each in arrays)
        assert mine == theirs


def passes(function, *arguments):
    return len(dyad.fuse(function).explain(*arguments).passes)


def test_usual_code_takes_one_pass():
    def adamw(p, m, v, g):
        m *= 0.9
        m += 0.1 * g
        v *= 0.999
        v += 0.001 * g**2
        p -= 1e-3 * m / (np.sqrt(v) + 1e-8)

    def heat(u):
        u[1:-1, 1:-1] += 0.1 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * u[1:-1, 1:-1])

    def masked(x):
        y = np.zeros_like(x, dtype=np.float32)
        y += np.clip(x, 0, None).astype("f4") * np.float32(2)
        y[np.isnan(x) | (x > 3)] = np.nan
        return np.round(y, 2), np.nan_to_num(y, nan=-1) if np.ndim(x) == len(x.shape) else None

    arrays = np.ones((4, 5, 5))
    assert (passes(adamw, *arrays), passes(heat, arrays[0]), passes(masked, arrays[0])) == (1, 1, 1)


def test_the_bits_do_not_depend_on_alignment_or_byte_order():
    x, function = np.linspace(0, 9, 1000), dyad.fuse(lambda x: np.sin(np.exp(x)))
    for other in (np.frombuffer(b"0" + x.tobytes(), offset=1), x.astype(">f8")):
        assert_same(function(other), function(x))
        assert len(function.explain(other).passes) == 1


def test_a_temporary_array_is_written_over_only_if_nothing_can_see_it():
    def function(x):
        y, z = x + 1, x + 2
        total = float(np.asarray(x).sum())
        w = x * y
        kept = w * z
        w[...] = total
        return np.sort(kept) + w, (x * 2 + x) * z, y

    x = np.arange(100_000.0)
    assert_same(dyad.fuse(function)(x), function(x))


def test_a_loop_does_not_repeat_its_earlier_rounds():
    def root(a):
        x = a
        while abs(x * x - a).max() > 1e-9:
            x = (x + a / x) / 2
        return x

    assert {each.steps for each in dyad.fuse(root).explain(np.array([2.0, 1e6])).passes} == {5, 8}


state = np.zeros(2)


def clear_state():
    state[:] = 0


class Holder:
    __slots__ = ("array",)

    def clear(self):
        self.array[:] = 0


def test_an_argument_that_the_body_reaches_by_another_route():
    holder, listed, masked = Holder(), {"arrays": [state[:1], state[1:]]}, np.ma.array(state)
    holder.array = state

    def by_default(view=state[::-1]):
        view[:] = 0

    for clear in (
        clear_state,
        holder.clear,
        by_default,
        lambda: [each.fill(0) for each in listed["arrays"]],
        lambda: masked.fill(0),
        functools.partial(np.copyto, state, 0),
        state.fill,
    ):

        def function(x, clear):
            x += 1
            y = x * 2
            clear(0) if clear == state.fill else clear()
            return y + x

        def by_closure(x, clear=clear):
            y = x * 2
            clear(*[0][: getattr(clear, "__name__", "") == "fill"])
            return y + x

        state[:] = 1
        assert dyad.fuse(function)(state, clear).tolist() == [4, 4]
        state[:] = 1
        assert dyad.fuse(by_closure)(state).tolist() == [2, 2]


def test_an_attribute_that_the_body_does_not_mention_is_no_route():
    class Optimizer:
        def __init__(self):
            self.parameters, self.rate = [np.ones(2)], 0.5

        @dyad.fuse
        def update(self, p):
            p -= self.rate * p

    optimizer = Optimizer()
    assert len(optimizer.update.explain(optimizer.parameters[0]).passes) == 1


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    value: object


Pair = collections.namedtuple("Pair", "first second")
latest = None


def test_terms_that_escape_become_arrays():
    box, log, cell = Box(), collections.deque([0.5]), None

    @dyad.fuse
    def function(x, box):
        global latest
        nonlocal cell
        latest, cell, box.inner = x + 1, x + 2, Frozen((x + 3,))
        log.append(x + 4)
        y = x + 5
        return {"pair": Pair(y, [x + 6])}, Frozen(x + 7), lambda: y

    named, frozen, closure = function(np.zeros(1), box)
    pair = named["pair"]
    found = [latest, cell, box.inner.value[0], log[1], pair.first, pair.second[0], frozen.value, closure()]
    assert [(type(each), each[0]) for each in found] == [(np.ndarray, i) for i in (1, 2, 3, 4, 5, 6, 7, 5)]


def test_a_term_that_no_search_finds_stands_for_its_array():
    x = np.ones(2)
    [term] = dyad.fuse(lambda x: iter([x * 2]))(x)
    x[:] = 0
    term += 1
    assert type(term + 1) is np.ndarray
    assert dyad.fuse(lambda a: a * 2)(term).tolist() == [6, 6]
    assert pickle.loads(pickle.dumps(term)).tolist() == copy.deepcopy(term).tolist() == [3, 3]


def test_a_generator_gets_plain_arrays():
    @dyad.fuse
    def steps(x):
        yield x
        yield x * 2

    assert [type(each) for each in steps(np.ones(1))] == [np.ndarray] * 2


def test_an_exception_comes_after_the_earlier_writes():
    @dyad.fuse
    def function(x, kept):
        x += 1
        kept.append(x * 2)
        x += np.ones(3)
        x += 1

    x, kept = np.zeros(2), []
    with pytest.raises(ValueError, match="could not be broadcast"):
        function(x, kept)
    assert (x.tolist(), type(kept[0]), kept[0].tolist()) == ([1, 1], np.ndarray, [2, 2])


def test_other_threads_may_use_the_terms():
    def function(x):
        with ThreadPoolExecutor(4) as pool:
            return sum(pool.map(lambda k: np.sort(x * k) + x, range(64)))

    x = np.arange(20_000.0)
    assert_same(dyad.fuse(function)(x), function(x))


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (isinstance(x, np.ndarray), isinstance(x + 1, np.ndarray), type(x) is np.ndarray),
        lambda x: (len(x + 1), (x + 1).size, (x + 1).strides, x.nbytes, np.isscalar(x), hasattr(x, "index")),
        lambda x: (x.sum(), x[0, 0] * 2, (x * 2)[0, 0, ...], np.array(2.0) * x.max()),
        lambda x: (f"{x + 1}", repr(-x), 2 in x, (x + 1).tolist(), bytes(memoryview(x * 2)), [*x[0]]),
        lambda x: (x @ x.T, *divmod(x, 2), +x, x * 1j, x == "text", x + 10**30, [1, 2, 3] * x),
        lambda x: (
            np.concatenate([x + 1, x]),
            np.interp(x, [0, 9], [1, 2]),
            *np.nonzero(x > 2),
            *np.modf(x / 2),
        ),
        lambda x: (np.ma.masked_less(x, 2) + x, x + np.ma.masked_less(x, 2), np.polyval([1, 2, 3], x)),
        lambda x: (
            np.add.reduce(x + 1),
            np.add.outer(x, x),
            np.maximum.at(x, 0, 9),
            x,
            np.sqrt(x, dtype="f4"),
        ),
        lambda x: (np.stack(collections.deque([x, x + 1])), np.where(x > 2)[0], np.full(2, x[0, 0], x.dtype)),
        lambda x: (np.concatenate(collections.UserList([x + 1, x])), np.stack([x, x]).T.argmax(0).strides),
        lambda x: (x * 2, np.median(x[::-1], overwrite_input=True), x),
    ],
)
def test_a_term_does_what_its_array_does(function):
    got, wanted = (each(np.arange(6.0).reshape(2, 3)) for each in (dyad.fuse(function), function))
    for mine, theirs in zip(got, wanted, strict=True):
        assert type(mine) is type(theirs)
        np.testing.assert_array_equal(mine, theirs, strict=True)


def shuffled(x):
    np.random.default_rng(1).shuffle(x)
    return x


def filled_at_random(x):
    y = x * 2
    np.random.default_rng(1).random(out=x)
    return x + y


def cleared_through_a_buffer(x):
    view = np.ndarray(x.shape, buffer=x)
    y = x * 2
    view[:] = 0
    return x + y


@pytest.mark.parametrize(
    "function",
    [
        shuffled,
        filled_at_random,
        cleared_through_a_buffer,
        lambda x: np.ones(4).dot(x, out=x[0] * 1),
        lambda x: pd.cut(x[0] + 1, 2).codes,
        lambda x: pd.Series(x[0], index=x[1] + 1)[x[0] > 0].loc[[5.0]].to_numpy(),
        lambda x: (pd.DataFrame({"a": x[0] + 1, "b": x[1]})["a"] * x[2]).to_numpy(),
        lambda x: scipy.ndimage.uniform_filter(x + 1, output=x * 0) + scipy.stats.zscore(x),
    ],
)
def test_code_that_needs_true_arrays(function):
    assert_same(*(each(np.arange(12.0).reshape(4, 3)) for each in (dyad.fuse(function), function)))


def test_a_buffer_has_dyads_operators_and_is_still_a_buffer():
    buffer = array.array("d", [1, 2])
    doubled, total = dyad.fuse(lambda x: (x * 2, np.frombuffer(x).sum()))(buffer)
    assert (doubled.tolist(), total) == ([2, 4], 3)


def test_subclasses_and_scalars_arrive_as_they_are():
    given = np.ma.array([1.0]), np.array(1.0), np.float32(1), np.ones(1, complex), b"a", np.array(["a"])
    assert dyad.fuse(lambda *each: [type(one) for one in each])(*given) == [type(one) for one in given]


def test_numpy_raises_where_the_program_asks():
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
        dyad.fuse(lambda x: 1 / x)(np.zeros(2))


def test_a_call_keeps_no_array_alive():
    gc.disable()
    try:
        x = np.ones(3)
        result = dyad.fuse(lambda x: [np.sort(x * 2) + np.asarray(x)])(x)
        watched = [weakref.ref(x), weakref.ref(result[0])]
        del x, result
        assert [each() for each in watched] == [None, None]
    finally:
        gc.enable()


@pytest.mark.parametrize(
    "text",
    [
        "x * 2",
        "x + y",
        "np.where(x > 9, y, x[0])",
        "x[:, :1] * y[0, :, :1] + y",
        "x[::-1, :, ::2].astype('f4')",
        "np.zeros_like(y) + x",
        "np.clip(x, 0, y)",
        "(x + 1).sum(1)",
        "x - x.max((0, 2), keepdims=True)",
        "x.min(2, keepdims=True) * y[0, 0]",
        "x.argmax(0)",
    ],
)
def test_a_result_has_numpys_order_of_axes(text):
    def laid_out(axes):
        return np.arange(120.0).reshape(2, 3, 4, 5).transpose(axes).copy().transpose(np.argsort(axes))

    function = eval(f"lambda x, y: {text}")
    fused, arrays = dyad.fuse(function), [*map(laid_out, itertools.permutations(range(4)))]
    for x, y in itertools.product(arrays, arrays[::5]):
        got, wanted = fused(x, y), function(x, y)
        assert_same(got, wanted)
        assert got.squeeze().strides == wanted.squeeze().strides


@pytest.mark.parametrize("extent", [3, 40])
def test_a_write_through_reshape_reaches_what_it_does_in_numpy(extent):
    def function(x):
        y = x + 1
        np.median(y)
        y = y * 2
        y.reshape(-1)[0] = -1  # This is a copy.
        y.transpose(1, 0, 2).reshape(-1)[1] = -2
        return y

    x = np.ones([extent] * 3).transpose(1, 0, 2)
    assert_same(dyad.fuse(function)(x), function(x))
