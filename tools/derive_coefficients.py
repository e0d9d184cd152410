#!/usr/bin/env python3
"""Prints include/ops/math/coefficients.h: every polynomial and table of Dyad's math functions.

Needs mpmath. `./dev coefficients` rewrites the header, and `./dev lint` checks that it is current.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import mpmath as mp

mp.mp.prec = 200
Function = Callable[[mp.mpf], mp.mpf]
TABLE_BITS = 5
TABLE_SIZE = 1 << TABLE_BITS
# How far below 1 + i/32 the log table's entry i starts. At half an entry, no inverse would suit i = 1.
LOG_MARGIN = 2.0**-6 - 2.0**-12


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


def subtracts_exactly(base: mp.mpf, logs: Sequence[mp.mpf]) -> bool:
    """Whether log - base needs no more bits than log has, for each of these logs."""
    return base == 0 or all(mp.frexp(log - base)[1] <= mp.frexp(log)[1] for log in logs)


def log_inverse(index: int) -> tuple[mp.mpf, mp.mpf]:
    """A reciprocal short enough that m * inverse - 1 is exact for the index's m, and that value's bound."""
    ends = [1 + mp.mpf(index + side) / TABLE_SIZE - LOG_MARGIN for side in (0, 1)]
    candidates = []
    for bits in range(TABLE_BITS + 1, TABLE_BITS + 4):
        inverse = on_grid(2 / sum(ends), bits)
        bound = max(abs(m * inverse - 1) for m in ends)
        cancels_exactly = all(  # the exponents at which the log is smallest
            subtracts_exactly(-mp.log(inverse * half), [mp.log(m / half) for m in mp.linspace(*ends, 256)])
            for half in (1, 2)
        )
        if bound <= mp.mpf(2) ** (1 - bits) and cancels_exactly:
            candidates.append((bound, inverse))
    bound, inverse = min(candidates)
    return inverse, bound


def constant(name: str, value: mp.mpf, form: Format) -> str:
    return f"static constexpr {form.name} {name} = {form.literal(value)};"


def split_constant(name: str, value: mp.mpf, high: mp.mpf, form: Format) -> str:
    return constant(f"{name}High", high, form) + "\n" + constant(f"{name}Low", value - high, form)


def table(kind: str, name: str, rows: Sequence[Sequence[mp.mpf]], form: Format) -> str:
    body = ", ".join("{" + form.literals(row) + "}" for row in rows)
    return (
        f"DYAD_INLINE static const {kind}<{form.name}>& {name}() {{\n"
        f"static constexpr {kind}<{form.name}> kTable = {{{body}}};\nreturn kTable;\n}}\n"
    )


def log_section(form: Format, terms: int) -> list[str]:
    inverses, bounds = zip(*map(log_inverse, range(TABLE_SIZE)), strict=True)
    grid = form.precision - form.exponent_bits  # so that exponent * kLn2High + high is exact
    logs = [-mp.log(inverse) for inverse in inverses]
    highs = [on_grid(value, grid) for value in logs]
    lows = [value - high for value, high in zip(logs, highs, strict=True)]
    reach = float(max(bounds))
    tail = Problem(
        "log_tail",
        "log(1+x) = x - x^2/2 * (1 + x P(x))",
        lambda r: ((r - mp.log1p(r)) * 2 / r**2 - 1) / r,
        lambda r: r * r / 2,
        -reach,
        reach,
    )
    return [
        constant("kLogMargin", mp.mpf(LOG_MARGIN), form),
        split_constant("kLn2", mp.ln2, on_grid(mp.ln2, grid), form),
        table("LogTable", "log_table", [inverses, highs, lows], form),
        polynomial(tail, terms, form),
    ]


def exp_section(form: Format, terms: int) -> list[str]:
    step = mp.ln2 / TABLE_SIZE
    powers = [mp.exp(step * i) for i in range(TABLE_SIZE)]
    highs = [form.round(power) for power in powers]
    # exp adds the whole step count to the bits of `scale`, so the index's share is taken out here.
    shifted = [high - mp.mpf(i) / TABLE_SIZE for i, high in enumerate(highs)]
    scales = [value if value >= 1 else (1 + value) / 2 for value in shifted]
    excesses = [power / high - 1 for power, high in zip(powers, highs, strict=True)]
    reach = float(step) * 0.505
    tail = Problem(
        "exp_tail",
        "exp(x) = 1 + x + x^2 P(x)",
        lambda f: (mp.expm1(f) - f) / f**2,
        lambda f: f * f,
        -reach,
        reach,
    )
    return [
        constant("kStepsPerUnit", 1 / step, form),
        split_constant("kStep", step, on_grid(step, form.precision - form.exponent_bits), form),
        table("ExpTable", "exp_table", [scales, excesses], form),
        polynomial(tail, terms, form),
    ]


def atan_section(form: Format, terms: int) -> list[str]:
    tail = Problem(
        "atan_tail",
        "atan(q) = q + q^3 P(x), x = q^2",
        lambda s: (mp.atan(mp.sqrt(s)) / mp.sqrt(s) - 1) / s,
        lambda s: s * mp.sqrt(s) / mp.atan(mp.sqrt(s)),
        0,
        1,
    )
    return [
        split_constant("kHalfPi", mp.pi / 2, form.round(mp.pi / 2), form),
        constant("kHalfLog2Pi", mp.log(2 * mp.pi) / 2, form),
        polynomial(tail, terms, form),
    ]


def coarse_section() -> list[str]:
    log2 = Problem(
        "log2_ratio",
        "log2(1+x) = x P(x)",
        lambda r: mp.log1p(r) / mp.ln2 / r,
        lambda r: r * mp.ln2 / mp.log1p(r),
        0.5**0.5 - 1,
        2**0.5 - 1,
    )
    exp2 = Problem(
        "exp2_ratio", "2^x = 1 + x P(x)", lambda f: (2**f - 1) / f, lambda f: f / 2**f, -0.501, 0.501
    )
    return [polynomial(log2, 7, FLOAT), polynomial(exp2, 4, FLOAT)]


def temme_series(orders: int, terms: int) -> list[list[Fraction]]:
    """Taylor coefficients in eta of Temme's c_k, where eta^2 / 2 = mu - log(1 + mu)."""
    size = terms + 2 * orders + 1
    mu = [Fraction(0), Fraction(1)]  # from mu * mu' = eta * (1 + mu)
    for n in range(2, size + 1):
        cross = sum((n + 1 - i) * mu[i] * mu[n + 1 - i] for i in range(2, n))
        mu.append((mu[n - 1] - cross) / (n + 1))
    ratio = [Fraction(1)]  # eta / mu
    for n in range(1, size):
        ratio.append(-sum((mu[i + 1] * ratio[n - i] for i in range(1, n + 1)), Fraction(0)))
    series = [ratio[1:]]
    for _ in range(orders - 1):  # c_k = c_(k-1)' / eta + g / mu, with the g that cancels the pole
        last = series[-1]
        series.append([(n + 2) * last[n + 2] - last[1] * ratio[n + 1] for n in range(len(last) - 2)])
    return [c[: terms - 2 * k] for k, c in enumerate(series)]


def gamma_section() -> list[str]:
    reciprocal = Problem(
        "reciprocal_tail",
        "1 / gamma(1+x) = 1 + x P(x)",
        lambda a: (mp.rgamma(1 + a) - 1) / a,
        lambda _: 1,
        0,
        1,
    )
    stirling = [mp.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, 8)]
    temme = ", ".join(
        f"horner(eta, {DOUBLE.literals([mp.mpf(c.numerator) / c.denominator for c in series])})"
        for series in temme_series(5, 14)
    )
    return [
        polynomial(reciprocal, 15, DOUBLE),
        "// Stirling's series: log gamma(1+a) = (a + 1/2) log a - a + log(2 pi)/2 + P(x) / a, x = 1 / a^2.\n"
        "template <class V>\nDYAD_INLINE static V stirling_tail(V x) {\n"
        f"return horner(x, {DOUBLE.literals(stirling)});\n}}\n",
        "// Temme's sum of c_k(eta) / a^k.\n"
        "template <class V>\nDYAD_INLINE static V temme_sum(V eta, V inverse_a) {\n"
        f"return horner(inverse_a, {temme});\n}}\n",
    ]


HEAD = f"""// Written by tools/derive_coefficients.py. Errors are relative to the whole function.
#pragma once

#include <ops/lanes/vocabulary.h>

namespace dyad::detail {{

inline constexpr int kTableBits = {TABLE_BITS};
inline constexpr int kTableSize = 1 << kTableBits;

// Entry i serves significands from 1 + i/32 - kLogMargin. high + low = -log(inverse).
template <class T>
struct alignas(128) LogTable {{ T inverse[kTableSize], high[kTableSize], low[kTableSize]; }};

// 2^(i/32) = s * (1 + excess), where the bits of s are those of `scale` plus i/32 of an exponent step.
template <class T>
struct alignas(128) ExpTable {{ T scale[kTableSize], excess[kTableSize]; }};

template <class T>
struct Coefficients;
"""


def main() -> None:
    sections = {
        "template <>\nstruct Coefficients<float>": log_section(FLOAT, 3)
        + exp_section(FLOAT, 2)
        + atan_section(FLOAT, 9),
        "template <>\nstruct Coefficients<double>": log_section(DOUBLE, 8)
        + exp_section(DOUBLE, 5)
        + atan_section(DOUBLE, 20),
        "struct CoarseCoefficients": coarse_section(),
        "struct GammaCoefficients": gamma_section(),
    }
    print(HEAD)
    for title, members in sections.items():
        print(title + " {\n" + "\n".join(members) + "};\n")
    print("}  // namespace dyad::detail")


if __name__ == "__main__":
    main()
