"""On terms of every type, each function and operator gives what the terms' library gives."""

import functools
import itertools
import operator
import warnings

import dyad
import numpy as np
import pytest
from support import TYPES

INEXACT = """pow floor_divide floordiv atan2 exp exp2 expm1 log log2 log10 log1p sin cos tan tanh sinh
    cosh asin acos atan asinh acosh atanh cbrt hypot logaddexp
    erf erfc expit sigmoid rsqrt silu lerp addcmul addcdiv""".split()
NUMBERS = [True, 2, 3, -3, 0.1, 0.5, 2.0, 300, 1e-50, 1e39, 2**40, 2**63, 2**70]
OPERATORS = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()
NAMES = sorted({getattr(dyad, name).__name__ for name in dyad._functions.NAMES} - {"astype", "sigmoid"})


def elements(dtype):
    """Every pair of these meets in a column and a row."""
    if dtype == "bool":
        return np.array([False, True])
    if "int" in dtype:
        limits = np.iinfo(dtype)
        return np.array(
            [0, 1, 2, 7, 100, limits.max, limits.max // 3, *([-1, -7, limits.min] if limits.min else [])],
            dtype,
        )
    return np.array([0, -0.0, 0.1, 0.5, 1, -1, 2.5, -7.3, 100, 1e-7, 6e4, np.inf, -np.inf, np.nan], dtype)


def operand_sets(arity, types=TYPES):
    arrays = [elements(dtype) for dtype in types]
    if arity == 1:
        return [(x,) for x in arrays]
    if arity == 2:
        others = [*arrays, *NUMBERS]
        return [(x[:, None], y) for x in arrays for y in others] + [(k, x) for x in arrays for k in NUMBERS]
    few = [*arrays[::3], *NUMBERS[::2]]
    return [
        (x[:, None, None], y if np.isscalar(y) else y[:, None], z)
        for x in arrays[::2]
        for y in few
        for z in few
    ]


def attempt(function, operands):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return function(*operands)
        except (TypeError, ValueError, OverflowError, RuntimeError, ZeroDivisionError) as error:
            return type(error)


def agree(got, wanted, is_inexact):
    if isinstance(got, type) or isinstance(wanted, type):
        return got is wanted
    if (type(got), got.dtype, got.shape) != (type(wanted), wanted.dtype, wanted.shape):
        return False
    if not isinstance(got, np.ndarray):
        import torch

        epsilon = torch.finfo(got.dtype).eps if got.is_floating_point() else 0
        got, wanted = ((each.double() if epsilon else each).numpy() for each in (got, wanted))
    else:
        epsilon = np.finfo(got.dtype).eps if got.dtype.kind == "f" else 0
    if is_inexact and epsilon:
        tiny = 2e-7 if epsilon > 1e-4 else 1e-37
        return np.allclose(got.astype(float), wanted.astype(float), 4 * epsilon, tiny, equal_nan=True)
    return np.array_equal(got, wanted, equal_nan=bool(epsilon))


def assert_unchanged(function, cases, is_inexact=False, prepare=np.copy):
    fused, wrong = dyad.fuse(function), []
    for operands in cases:
        got, wanted = (
            attempt(each, [prepare(x) if type(x) is np.ndarray else x for x in operands])
            for each in (fused, function)
        )
        if not agree(got, wanted, is_inexact):
            wrong.append([str(x.dtype) if type(x) is np.ndarray else x for x in operands])
    assert not wrong, str(wrong)


def numpy_function(name):
    return getattr(pytest.importorskip("scipy.special") if name in ("erf", "erfc", "expit") else np, name)


@pytest.mark.parametrize("name", [*NAMES, "expit"])
def test_numpys_functions(name):
    function = numpy_function(name)
    arity = dyad._core.NUMPY_FUNCTIONS.get(name, (0, 1))[1]
    assert_unchanged(function, operand_sets(arity), name in INEXACT)
    operands = [
        np.ones(2, int if "shift" in name or "bitwise" in name or name == "invert" else float)
    ] * arity
    assert (
        len(dyad.fuse(function).explain(*operands[:1], *([1] if name == "ldexp" else operands[1:])).passes)
        == 1
    )


@pytest.mark.parametrize("name", [*OPERATORS, "lt", "le", "eq", "ne", "gt", "ge"])
def test_operators(name):
    assert_unchanged(getattr(operator, f"__{name}__"), operand_sets(2), name in INEXACT)


def with_full_first(cases):
    return [(np.broadcast_to(x, np.broadcast(x, y).shape), y) for x, y in cases if type(x) is np.ndarray]


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_in_place(name):
    assert_unchanged(getattr(operator, f"__i{name}__"), with_full_first(operand_sets(2)), name in INEXACT)


def assign(x, y):
    x[...] = y
    return x


def assign_by_mask(x, y):
    x[x > 1] = y
    return x


def test_conversions_and_scalars():
    scalars = [(elements(a), elements(b)[-2]) for a, b in itertools.product(TYPES, TYPES)]
    for function in (assign, assign_by_mask, np.full_like):
        assert_unchanged(function, with_full_first(operand_sets(2)) + scalars)
    for function in (operator.mul, operator.lt, lambda x, y: y - x, lambda x, y: x.astype(y.dtype)):
        assert_unchanged(function, scalars)


KEYWORDS = [
    lambda m, x: m.clip(x, None, 5),
    lambda m, x: m.clip(x, min=1),
    lambda m, x: m.round(x, 1),
    lambda m, x: m.round(x, decimals=-1),
    lambda m, x: m.nan_to_num(x, nan=3, neginf=-2.5),
    lambda m, x: m.isclose(x, x[::-1], rtol=0.5, atol=1),
    lambda m, x: m.isclose(x, x, equal_nan=True),
]


@pytest.mark.parametrize("function", KEYWORDS)
def test_keywords(function):
    assert_unchanged(functools.partial(function, np), operand_sets(1))
    for [x] in operand_sets(1, TYPES[1:]):
        x = x[(x > -100) & (x < 101)] if x.dtype.kind != "f" else x
        assert agree(function(dyad, x), attempt(function, [np, x]), False), x.dtype


SHORT = """sign signbit copysign trunc round square reciprocal radians degrees isnan isinf isfinite clip fmax
    fmin nan_to_num isclose"""


@pytest.mark.parametrize("name", SHORT.split())
def test_dyads_short_formulas_have_numpys_values(name):
    """NumPy gives small integers a small float type, so the reference gets Dyad's result type."""
    wrong = []
    for operands in operand_sets(dyad._core.NUMPY_FUNCTIONS[name][1]):
        if not all(type(x) is np.ndarray and x.dtype != bool for x in operands):
            continue
        if name == "reciprocal" and operands[0].dtype.kind != "f":
            operands = [operands[0][1:]]  # NumPy's value for 0 is undefined.
        got = getattr(dyad, name)(*operands)
        if got.dtype.kind == "f":
            operands = [x if x.dtype.kind == "f" else x.astype(got.dtype) for x in operands]
        if not agree(got, attempt(getattr(np, name), operands), False):
            wrong.append([str(x.dtype) for x in operands])
    assert not wrong, str(wrong)


def assert_unchanged_on_tensors(function, arity, is_inexact):
    torch = pytest.importorskip("torch")
    cases = operand_sets(arity, [each for each in TYPES if each not in ("uint16", "uint32", "uint64")])
    if arity == 2:
        cases += [(x, y[-2, ...]) for x, y in cases if type(x) is type(y) is np.ndarray]
        cases = with_full_first(cases) + [case for case in cases if type(case[0]) is not np.ndarray]
    assert_unchanged(function, cases, is_inexact, torch.tensor)
    halves = [case for case in cases if any(getattr(x, "dtype", None) == np.float16 for x in case)]
    assert_unchanged(
        function,
        halves,
        is_inexact,
        lambda x: torch.tensor(x).bfloat16() if x.dtype == np.float16 else torch.tensor(x),
    )


@pytest.mark.parametrize("name", [*OPERATORS, "iadd", "isub", "imul", "itruediv", "lt", "eq", "ge"])
def test_operators_on_tensors(name):
    assert_unchanged_on_tensors(getattr(operator, f"__{name}__"), 2, name == "pow")


def test_pytorchs_functions():
    torch = pytest.importorskip("torch")
    from dyad._torch_terms import _SAME

    failed = {}
    functions = {
        name: (
            getattr(torch.special if name == "expit" else torch, name),
            dyad._core.NUMPY_FUNCTIONS[ours][1],
        )
        for name, ours in _SAME.items()
    }
    functions |= {
        "relu": (torch.relu, 1),
        "rsqrt": (torch.rsqrt, 1),
        "silu": (torch.nn.functional.silu, 1),
        "where": (lambda c, x, y: torch.where(c > 0, x, y), 3),
        "clamp": (torch.clamp, 3),
        "clamp_min": (lambda x, y: torch.clamp(x, min=y), 2),
        "masked_fill": (lambda x, y: x.masked_fill(x > 1, y), 2),
        "assign": (assign, 2),
        "assign_by_mask": (assign_by_mask, 2),
        "to": (lambda x, y: x.to(y.dtype) if hasattr(x, "to") and hasattr(y, "to") else int, 2),
    }
    for name, (function, arity) in functions.items():
        if name.startswith("assign") or name == "masked_fill":
            function = functools.partial(lambda f, x, y: f(x, y) if hasattr(x, "to") else int, function)
        try:
            assert_unchanged_on_tensors(function, arity, name.replace("arc", "a") in [*INEXACT, "sqrt"])
        except AssertionError as error:
            failed[name] = error.args[0]
    assert not failed, str(failed)
