"""On terms of every type, each function and operator gives what the terms' library gives."""

import functools
import itertools
import operator
import warnings

import dyad
import numpy as np
import pytest
from support import FLOATS, TYPES

INEXACT = """pow floor_divide floordiv atan2 exp exp2 expm1 log log2 log10 log1p sin cos tan tanh sinh
    cosh asin acos atan asinh acosh atanh cbrt hypot logaddexp
    erf erfc expit sigmoid rsqrt silu lerp addcmul addcdiv""".split()
# Between 0.0 and -0.0, the libraries' own choice depends on the CPU, the type or the element's position.
EITHER_ZERO = "maximum minimum fmax fmin clip clamp clamp_min".split()
NUMBERS = [True, 2, 3, -3, 0.1, 0.5, 2.0, 300, 1e-50, 1e39, 2**40, 2**63, 2**70, -0.5]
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


def agree(got, wanted, is_inexact, checks_zeros=True):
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
    are_zero = (got == 0) & (wanted == 0)
    if epsilon and checks_zeros and (np.signbit(got) != np.signbit(wanted))[are_zero].any():
        return False
    if is_inexact and epsilon:
        tiny = 2e-7 if epsilon > 1e-4 else 1e-37
        return np.allclose(got.astype(float), wanted.astype(float), 4 * epsilon, tiny, equal_nan=True)
    return np.array_equal(got, wanted, equal_nan=bool(epsilon))


def assert_unchanged(function, cases, name="", prepare=np.copy):
    fused, wrong = dyad.fuse(function), []
    for operands in cases:
        got, wanted = (
            attempt(each, [prepare(x) if type(x) is np.ndarray else x for x in operands])
            for each in (fused, function)
        )
        if not agree(got, wanted, name in INEXACT, name not in EITHER_ZERO):
            wrong.append([str(x.dtype) if type(x) is np.ndarray else x for x in operands])
    assert not wrong, str(wrong)


def numpy_function(name):
    return getattr(pytest.importorskip("scipy.special") if name in ("erf", "erfc", "expit") else np, name)


@pytest.mark.parametrize("name", [*NAMES, "expit"])
def test_numpys_functions(name):
    function = numpy_function(name)
    arity = dyad._core.NUMPY_FUNCTIONS.get(name, (0, 1))[1]
    assert_unchanged(function, operand_sets(arity), name)
    operands = [
        np.ones(2, int if "shift" in name or "bitwise" in name or name == "invert" else float)
    ] * arity
    assert (
        len(dyad.fuse(function).explain(*operands[:1], *([1] if name == "ldexp" else operands[1:])).passes)
        == 1
    )


@pytest.mark.parametrize("name", [*OPERATORS, "lt", "le", "eq", "ne", "gt", "ge"])
def test_operators(name):
    assert_unchanged(getattr(operator, f"__{name}__"), operand_sets(2), name)


def with_full_first(cases):
    return [(np.broadcast_to(x, np.broadcast(x, y).shape), y) for x, y in cases if type(x) is np.ndarray]


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_in_place(name):
    assert_unchanged(getattr(operator, f"__i{name}__"), with_full_first(operand_sets(2)), name)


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


@pytest.mark.parametrize("dtype", FLOATS)
def test_clip_keeps_a_zero_that_equals_a_number(dtype):
    zeros = [0, 0.0, -0.0, np.float32(0), np.float64(-0.0)]
    bounds = [*itertools.product([*zeros, -1, 2], [*zeros, 1, np.nan])]
    cases = [(np.tile(elements(dtype), 9), low, high) for low, high in bounds]
    assert_unchanged(np.clip, cases)
    assert_unchanged(lambda x, low, high: x.clip(low, high, out=x), cases)
    assert len(dyad.fuse(np.clip).explain(*cases[0]).passes) == 1
    torch = pytest.importorskip("torch")
    cases += [(cases[0][0], *pair) for zero in zeros for pair in ((zero, None), (None, zero))]
    cases = [case for case in cases if not any(isinstance(each, np.generic) for each in case)]
    for function in (torch.clamp, lambda x, low, high: x.clamp_(low, high)):
        assert_unchanged(function, cases, prepare=torch.tensor)


@pytest.mark.parametrize("dtype", FLOATS)
def test_an_exponent_that_all_elements_share(dtype):
    makers = [np.float16, np.float32, np.float64, np.array, lambda e: np.full((1, 1), e, dtype), float]
    exponents = [make(value) for make in makers for value in (0.5, 0.5 + 1e-11, 3.5)]
    cases = [(x, each) for x in (elements(dtype), np.full(1, -np.inf, dtype)) for each in exponents]
    for function in (operator.pow, operator.ipow, np.power):
        assert_unchanged(function, cases, "pow")
    assert_unchanged(lambda x, e: x ** e.mean(), [(elements(dtype), np.full(3, 0.5, dtype))], "pow")
    if dtype != "float16":
        assert len(dyad.fuse(operator.pow).explain(elements(dtype), np.full(1, 0.5)).passes) == 1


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
        if not agree(got, attempt(getattr(np, name), operands), False, name not in EITHER_ZERO):
            wrong.append([str(x.dtype) for x in operands])
    assert not wrong, str(wrong)


def assert_unchanged_on_tensors(function, arity, name):
    torch = pytest.importorskip("torch")
    cases = operand_sets(arity, [each for each in TYPES if each not in ("uint16", "uint32", "uint64")])
    if arity == 2:
        cases += [(x, y[-2, ...]) for x, y in cases if type(x) is type(y) is np.ndarray]
        cases = with_full_first(cases) + [case for case in cases if type(case[0]) is not np.ndarray]
    assert_unchanged(function, cases, name, torch.tensor)
    halves = [case for case in cases if any(getattr(x, "dtype", None) == np.float16 for x in case)]
    assert_unchanged(
        function,
        halves,
        name,
        lambda x: torch.tensor(x).bfloat16() if x.dtype == np.float16 else torch.tensor(x),
    )


@pytest.mark.parametrize("name", [*OPERATORS, "iadd", "isub", "imul", "itruediv", "lt", "eq", "ge"])
def test_operators_on_tensors(name):
    assert_unchanged_on_tensors(getattr(operator, f"__{name}__"), 2, name)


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
            assert_unchanged_on_tensors(
                function, arity, "rsqrt" if name == "sqrt" else name.replace("arc", "a")
            )
        except AssertionError as error:
            failed[name] = error.args[0]
    assert not failed, str(failed)
