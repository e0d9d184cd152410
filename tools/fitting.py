"""Fits polynomials to functions, and writes them and other constants as C++."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import mpmath as mp

mp.mp.prec = 200
Function = Callable[[mp.mpf], mp.mpf]


class Format(NamedTuple):
    name: str
    precision: int
    exponent_bits: int
    suffix: str

    def round(self, value: mp.mpf) -> mp.mpf:
        with mp.workprec(self.precision):
            return +value

    def literal(self, value: mp.mpf) -> str:
        digits, exponent = float(self.round(value)).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"

    def literals(self, values: Sequence[mp.mpf]) -> str:
        return ", ".join(map(self.literal, values))


FLOAT, DOUBLE = Format("float", 24, 8, "F"), Format("double", 53, 11, "")


class Problem(NamedTuple):
    """Minimise the largest weight(x) * |P(x) - target(x)| on [low, high]."""

    name: str
    meaning: str
    target: Function
    weight: Function
    low: float
    high: float


def odd_tail(name: str, function: Function, reach: float) -> Problem:
    """The terms after the first of an odd function whose slope at 0 is 1, for arguments up to `reach`."""
    return Problem(
        f"{name}_tail",
        f"{name}(t) = t + t^3 P(x), x = t^2",
        lambda s: (function(mp.sqrt(s)) / mp.sqrt(s) - 1) / s,
        lambda s: s * mp.sqrt(s) / function(mp.sqrt(s)),
        0,
        reach**2,
    )


def on_grid(value: mp.mpf, bits: int) -> mp.mpf:
    return mp.nint(value * 2**bits) / 2**bits


def fit(problem: Problem, terms: int, form: Format) -> tuple[list[mp.mpf], mp.mpf]:
    """Near-minimax coefficients, by Lawson's reweighted least squares, and their weighted error.

    They are rounded one at a time, so that the later ones make up for the rounding of the earlier.
    """
    count = 8 * terms + 32
    middle, radius = (problem.high + problem.low) / 2, (problem.high - problem.low) / 2
    points = [middle + radius * mp.cos(mp.pi * (i + 0.5) / count) for i in range(count)]
    weights = [abs(problem.weight(x)) for x in points]
    columns = [[w * x**k for x, w in zip(points, weights, strict=True)] for k in range(terms)]
    remaining = [w * problem.target(x) for x, w in zip(points, weights, strict=True)]
    emphasis = [mp.mpf(1)] * count
    fixed: list[mp.mpf] = []
    while columns:
        for _ in range(2 if fixed else 12):
            stressed = [[e * c for e, c in zip(emphasis, column, strict=True)] for column in columns]
            solution = mp.lu_solve(
                mp.matrix([[mp.fdot(row, column) for column in columns] for row in stressed]),
                mp.matrix([mp.fdot(row, remaining) for row in stressed]),
            )
            errors = [abs(mp.fdot(solution, [c[i] for c in columns]) - remaining[i]) for i in range(count)]
            worst = max(errors)
            emphasis = [e * (error / worst + 0.01) for e, error in zip(emphasis, errors, strict=True)]
        fixed.append(form.round(solution[0]))
        remaining = [r - fixed[-1] * c for r, c in zip(remaining, columns.pop(0), strict=True)]
    return fixed, max(map(abs, remaining))


def polynomial(problem: Problem, terms: int, form: Format) -> str:
    coefficients, error = fit(problem, terms, form)
    return (
        f"// {problem.meaning} on [{problem.low:.4g}, {problem.high:.4g}].\n"
        f"// Error 2^{float(mp.log(error, 2)):.1f}.\n"
        f"template <class V>\nDYAD_INLINE static V {problem.name}(V x) {{\n"
        f"return horner(x, {form.literals(coefficients)});\n}}\n"
    )


def constant(name: str, value: mp.mpf, form: Format) -> str:
    return f"static constexpr {form.name} {name} = {form.literal(value)};"


def split_constant(name: str, value: mp.mpf, high: mp.mpf, form: Format) -> str:
    return constant(f"{name}High", high, form) + "\n" + constant(f"{name}Low", value - high, form)
