"""A pure body runs once for each kind of call, and the calls that skip it give what it would."""

import cProfile
import functools
import gc
import math
import operator
import sys
import types
import weakref
from concurrent.futures import ThreadPoolExecutor

import dyad
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_same, bodies


class Counted:
    """A fused function that counts the runs of its body, in a way that the body's purity does not see."""

    def __init__(self, function):
        self.plain, self.fused, self.runs = function, dyad.fuse(function), 0
        self.fused._setup = self.fused._setup._replace(function=self._run)

    def _run(self, *arguments, **keywords):
        self.runs += 1
        return self.plain(*arguments, **keywords)

    def check(self, make_arguments, times=3):
        """Compares some calls with the plain function's, and gives how many times the body ran."""
        before = self.runs
        for _ in range(times):
            mine, theirs = make_arguments(), make_arguments()
            got, wanted = self.fused(*mine), self.plain(*theirs)
            assert type(got) is type(wanted)
            got, wanted = ([*(each if type(each) is tuple else [each])] for each in (got, wanted))
            for a, b in zip([*got, *mine], [*wanted, *theirs], strict=True):
                assert type(a) is type(b)
                assert [a is each for each in mine if np.ndim(each)] == [
                    b is each for each in theirs if np.ndim(each)
                ]
                assert_same(a, b)
        return self.runs - before


def arrays(*more, shape=(3, 4), dtype="float32"):
    return lambda: (*(np.arange(2 * math.prod(shape)).reshape(2, *shape) % 7 - 2).astype(dtype), *more)


def program(source):
    module = types.ModuleType("program")
    vars(module).update(np=np, dyad=dyad, math=math)
    exec(source, vars(module))
    return module


def in_place(x, y, k):
    x *= k
    y += x
    return x


def with_module(m, x, y, settings={"low": 1}):  # noqa: B006
    return m.maximum(x, y) + settings["low"], m.abs(y)


helpers = program("SCALE = [2, 3]\ndef scaled(x): return x * SCALE[1]")
inner = dyad.fuse(lambda x: x + 1)


@pytest.mark.parametrize(
    "function",
    [
        in_place,
        lambda x, y, k: np.where(x > k, x, y) * math.sqrt(k),
        lambda x, y, k: with_module(dyad, x, y),
        lambda x, y, k: with_module(np, x, y),
        lambda x, y, k: helpers.scaled(inner(x)),
        lambda x, y, k: (x.sum(), np.max(y, axis=0), None, y),
        lambda x, y, k: x * np.float64(3) - y.max(axis=-1, keepdims=True),
        lambda x, y, k: x if k is None else y.astype(np.float64) / x.shape[0],
    ],
)
def test_a_pure_body_runs_once(function):
    assert Counted(function).check(arrays(2.0)) == 1


def test_each_kind_of_call_has_its_own_passes():
    def shared(view):
        def make():
            x, _ = arrays()()
            return x, view(x), 2

        return make

    kinds = [
        *map(arrays, [2, 3, 2.0, True, np.float64(2), np.float64(3), np.float32(3)]),
        arrays(2, shape=(4, 3)),
        arrays(2, dtype="int8"),
        lambda: (*(each.T for each in arrays()()), 2),
        *map(shared, [lambda x: x, lambda x: x[...], lambda x: x[::-1]]),
    ]
    counted = Counted(in_place)
    for each in kinds * 3:  # An argument of a new class starts the learning again.
        counted.check(each)
    assert sum(counted.check(each) for each in kinds) == 0
    x, y = arrays()()
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        counted.fused(x, y, 2)


def test_modules_tuples_and_keywords_as_arguments():
    counted = Counted(lambda m, x, axis, a=0, b=0: m.sum(x, axis=axis) * a + b)
    x, _ = arrays(shape=(2, 3, 4))()
    for _ in range(3):
        before = counted.runs
        for m in (np, np, dyad):
            for axis in ((0,), (0, 1)):
                assert_same(counted.fused(m, x, axis, a=2, b=3), x.sum(axis) * 2 + 3)
                assert_same(counted.fused(m, x, axis, b=2, a=3), x.sum(axis) * 3 + 2)
    assert counted.runs == before


def test_outputs_and_several_passes():
    counted = Counted(lambda x, row: (x * (row + 1), x - 1))
    for k in range(3):
        x, row = np.full((100, 100), k + 1.0), np.full(100, k + 2.0)
        wanted = counted.plain(x, row)
        assert_same(counted.fused(x, row), wanted)
        assert_same(counted.fused(x, row, dtype="float32"), np.float32(wanted))
        out = np.empty_like(x), x
        assert all(map(operator.is_, counted.fused(x, row, out=out), out))
        assert_same(out, wanted)
    assert counted.runs == 3
    assert len(counted.fused.explain(x, row).passes) == 2


def test_a_batch_shares_what_calls_have_learnt():
    counted = Counted(in_place)
    xs, ys = ([np.ones(size) for size in (2, 3) * 4] for _ in range(2))
    counted.fused.batch(xs, ys, 2)
    counted.fused.batch(xs, ys, 2)
    counted.fused(xs[0], ys[0], 2)
    assert (counted.runs, [each[0] for each in ys]) == (2, [15] + [7] * 7)


RATES = [0.1, 0.2, 2.0, 0.5, 0.0, -0.0, -3.0, math.inf, 1e-60, 1e60, math.nan, 0.3]


def test_a_float_that_only_flows_into_steps_may_change():
    counted = Counted(lambda x, y, k, b: np.maximum(k * x, k) + dyad.multiply(y, k) * (1 - b) + 0.2)
    with np.errstate(all="ignore"):
        runs = [counted.check(arrays(k, 0.25), 1) for k in RATES]
    assert runs == [1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0]


@pytest.mark.parametrize(
    "line",
    [
        "x += k if k > 0.15 else -k",
        "x += 1 if k else 2",
        "x += 1 if k == 2 else 2",
        "x += 1 if k in (2, math.nan) else 2",
        "x += 1 if k is math.inf else 2",
        "x += y * (1 - k)",
        "x += math.copysign(1, k)",
        "x += len(f'{k}')",
        "x += (y * 0 - np.inf) ** k",
        "x += np.polyval((k, k), y)",
        "x[...] = k",
        "x[...] = np.clip(y * 0, k, 9)",
        "x += np.ndim(k) + np.float32(k)",
        "x += 1; x += float(x.max()) * k",
        "try: x += k + 1\n except TypeError: x += 5",
        "match k:\n  case float(): x += k",
    ],
)
def test_a_float_that_the_body_looks_at(line):
    counted = Counted(program(f"def f(x, y, k):\n {line}").f)
    with np.errstate(all="ignore"):
        for k in RATES * 2:
            counted.check(arrays(k), 1)


@pytest.mark.parametrize(
    "result",
    ["x + 1 if x.max() > 0 else x", "x * float(x[0])", "x[1:] + 1", "np.sort(x)", "[x + 1][:1]", "x + y"],
)
def test_a_body_that_has_more_than_terms_runs_each_time(result):
    counted = Counted(program(f"def f(x, y): return {result}").f)
    for k in (1.0, 1.0, -2.0, 3.0):
        x, y = np.array([k, 2 * k]), np.array(k)
        assert_same(counted.fused(x, y), counted.plain(x, y))
    assert counted.runs == 4


PROGRAM = """
rate, table, listed = 2, {"a": 1}, [1, (2, [3])]
def make(k):
    return lambda x: x * k
closure = make(3)
def helper(x, a=1, *, b=2):
    return x * a + b + helper.tau
helper.tau = 1
@dyad.fuse
def nested(x):
    return x + rate
def f(x, y):
    return np.abs(helper(x)) + closure(y) + nested(y) + abs(y) * math.pi + settings()
def settings():
    return table["a"] + listed[1][1][-1] + other.value
"""


@pytest.mark.parametrize(
    "change",
    [
        "rate = 5",
        "rate = np.ones((2, 3, 4))",
        "table['a'] = 5",
        "listed[1][1].append(5)",
        "helper = lambda x: -x",
        "helper.__code__ = (lambda x, a, *, b: x - 9).__code__",
        "helper.__defaults__ = (5,)",
        "helper.__kwdefaults__['b'] = 5",
        "helper.tau = 5",
        "closure.__closure__[0].cell_contents = 5",
        "abs = np.negative",
        "other.value = 5",
        "patch.setattr(math, 'pi', 3)",
        "patch.setattr(np, 'abs', np.negative)",
        "patch.setattr(np, 'abs', lambda x: x * 5)",
    ],
)
def test_a_change_is_seen_at_once(change, monkeypatch):
    module = program(PROGRAM)
    module.other, module.patch = program("value = 1"), monkeypatch
    counted = Counted(module.f)
    assert counted.check(arrays()) == 1
    exec(change, vars(module))
    assert counted.check(arrays(), 1) == 1
    assert counted.check(arrays()) == (3 if "ones" in change else 0)


def test_a_function_that_is_patched_before_its_first_use(monkeypatch, request):
    request.addfinalizer(dyad._ufuncs.UFUNC_IDS.clear)
    dyad._ufuncs.UFUNC_IDS.clear()
    monkeypatch.setattr(np, "add", np.subtract)
    monkeypatch.setattr(np, "fmax", lambda *_: None)
    Counted(lambda x, y, fmax=np._core.umath.fmax: fmax(np.add(x, y), y)).check(arrays(dtype="int16"))


def test_effects_happen_at_each_call(capsys, monkeypatch):
    x, calls, absolute = np.ones(2), [], np.abs

    @functools.wraps(np.sum)
    def patched(x):
        calls.append(1)
        return absolute(x)

    module = program(
        """
count, counts = 0, [0]
def prints(x): print("hello"); return x + 1
def assigns(x): global count; count += 1; return x + 1
def stores(x): counts[0] += 1; return x + 1
def calls(x): return np.abs(x)
"""
    )
    monkeypatch.setattr(np, "abs", patched)
    for function in map(dyad.fuse, (module.prints, module.assigns, module.stores, module.calls)):
        for _ in range(600):
            function(x)
    assert (capsys.readouterr().out, module.count, module.counts, len(calls)) == (
        "hello\n" * 600,
        600,
        [600],
        600,
    )


def test_subclasses_run_the_body():
    class Twice(np.ndarray):
        def __mul__(self, other):
            return np.asarray(self) * other * 2

    class Half(float):
        def __neg__(self):
            return 0.5

    counted, x = Counted(lambda x, k: x * -k), np.ones(1)
    cases = [(x, 2.0), (x.view(Twice), 2.0), (x, Half(2))] * 2
    assert [counted.fused(*each)[0] for each in cases] == [-2, -4, 0.5] * 2
    assert counted.runs == 5


def test_hooks_and_modes_run_the_body():
    counted, x = Counted(lambda x: 1 / x), np.zeros(1)
    counted.fused(x)
    for set_hook, before in ((sys.settrace, sys.gettrace()), (sys.setprofile, sys.getprofile())):
        set_hook(lambda *_: None)
        try:
            counted.fused(x)
        finally:
            set_hook(before)
    cProfile.Profile().runcall(counted.fused, x)
    with np.errstate(all="raise"), pytest.raises(FloatingPointError):
        counted.fused(x)
    counted.fused(x)
    assert counted.runs == 5


def test_tensors():
    torch = pytest.importorskip("torch")

    def function(x, y, k):
        x.add_(y * k)
        return torch.nn.functional.relu(x) + torch.special.expit(y * 0), x.sum()

    class Doubling(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, _types, arguments=(), keywords=None):
            result = function(*arguments, **(keywords or {}))
            return result * 2 if function is torch.special.expit else result

    def tensors(k):
        return lambda: (*map(torch.from_numpy, arrays()()), k)

    counted = Counted(function)
    assert [counted.check(tensors(k)) for k in (1.0, 2.0, 3.0)] == [1, 1, 0]
    for mode in (Doubling(), torch.autocast("cpu")):
        with mode:
            assert counted.check(tensors(1.0)) == 3
    x, y, k = tensors(1.0)()
    version = x._version
    counted.fused(x, y, k)
    assert x._version > version
    traced = torch.jit.trace(lambda a, b: counted.fused(a.clone(), b, k)[0], (x, y), check_trace=False)
    assert torch.equal(traced(y, x), function(y.clone(), x, k)[0])
    assert counted.fused(x, y.requires_grad_(), k)[1].requires_grad


def test_nothing_is_kept_alive():
    module = program("kept = [0]\n@dyad.fuse\ndef f(x, k): return x * k + kept[0], x.sum()")
    x = np.ones(3)
    watched = [weakref.ref(x), *(weakref.ref(module.f(x, k)[0]) for k in (1.0, 1.0, 2.0))]
    del x
    assert [each() for each in watched] == [None] * 4
    function = weakref.ref(module.f)
    del module
    gc.collect()
    assert function() is None


def test_what_is_remembered_is_bounded():
    counted, x = Counted(lambda x, k: x + k), np.ones(1)
    for k in range(1000):
        assert [counted.fused(x, k)[0] for _ in range(2)] == [k + 1] * 2
    counted.fused(x, 0)
    assert counted.runs == 1001


def test_threads_share_a_function_while_it_changes():
    module = program("def helper(x): return x + 1\n@dyad.fuse\ndef f(x, k): return helper(x) * k")

    def work(seed):
        for i in range(1500):
            x, k = np.full(3000 + i % 3, float(seed)), float(i % 5)
            assert (module.f(x, k) == (seed + 1) * k).all()
            if i % 200 == seed:
                module.helper = lambda x: 1 + x

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


STATEMENTS = """
a = b + c
a = b * k - c
a = np.where(b > c, b, k)
a = np.clip(b, -3, k)
a = b
a = b.copy()
a = b.astype(np.float32)
a = np.zeros_like(b)
a = b + (box + 1)
a = b * np.float32(2)
a += b
a -= k
a[...] = b
a[b > 1] = 0
np.add(b, c, out=a)
a = b - c.min(axis=0)
a -= b.max()
a = b + 1 if k > 2 else c
k = k + 1
""".split("\n")[1:-1]
VIEWS = [lambda x: x, lambda x: x[::-1], np.asfortranarray, np.float32]


@settings(max_examples=400)
@given(
    bodies(STATEMENTS),
    st.lists(st.tuples(st.sampled_from(VIEWS), st.integers(0, 2)), min_size=3, max_size=3),
    st.sampled_from([(4, 3), (200, 180)]),
)
def test_random_pure_functions(body, choices, shape):
    counted = Counted(program(body).function)
    for seed, k in enumerate([1.0, 1.0, 2.0, 3.0, 1.0]):

        def make(seed=seed, k=k):
            memory = np.random.default_rng(seed).integers(-4, 5, (4, *shape)).astype(float)
            return *(view(memory[i]) for view, i in choices), memory[3, 0], k

        counted.check(make, 1)


@pytest.mark.parametrize("decorator", ["np.errstate(all='ignore')", "torch.no_grad()"])
def test_a_helper_under_a_librarys_decorator_is_not_the_librarys(decorator):
    library = decorator.partition(".")[0].replace("np", "numpy")
    pytest.importorskip(library)
    module = program(f"import {library}\n@{decorator}\ndef norm(x, y): return x * scale")
    for counted in (Counted(module.norm), Counted(lambda x, y: module.norm(x, y) + 1)):
        for module.scale in (1, 2):
            counted.check(arrays())


def test_a_formula_that_stops_being_pure_gets_true_scalars():
    module = program("def helper(s): return s\n@dyad.fuse\ndef f(x): return helper(x.sum()), x.max()")
    x, seen = np.ones(2), []
    module.f(x)
    assert len(module.f.explain(x).passes) == 1
    module.helper = lambda s: seen.append(type(s))
    for call in (module.f, module.f.explain):
        call(x)
    assert seen == [np.float64] * 2


@pytest.mark.parametrize("first", ["lambda x: x", "np.abs"])
def test_a_new_helper_may_reach_an_argument(first):
    module = program(f"helper = {first}\n@dyad.fuse\ndef f(x):\n x += 1\n return helper(x) + 0")
    module.f(np.ones(2))
    exec("state = np.ones(2)\ndef helper(x): return state * 2", vars(module))
    assert module.f(module.state).tolist() == [4, 4]


def test_a_change_that_is_undone_during_the_call_is_not_remembered():
    module = program("scale = 1\ndef f(x, row): return x * (row * scale)")
    counted, x = Counted(module.f), np.ones((100, 100))

    def as_another_thread_would(*arguments):
        module.scale = 2
        result = module.f(*arguments)  # The row has a pass of its own, during which threads run.
        module.scale = 1
        return result

    counted.plain = as_another_thread_would
    counted.fused(x, np.ones(100))
    counted.plain = module.f
    assert_same(counted.fused(x, np.ones(100)), x)


@pytest.mark.parametrize("value", [-np.inf, -0.0, 4.0])
def test_a_scalars_power_is_no_square_root(value):
    def function(x):
        return x.max() ** 0.5

    x = np.full(2, value)
    assert repr(dyad.fuse(function)(x)) == repr(function(x))
