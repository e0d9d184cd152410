#!/usr/bin/env python3
"""Prints include/ops/math/coefficients.h: every polynomial and table of Dyad's math functions.

Needs mpmath. `./dev coefficients` rewrites the header, and `./dev lint` checks that it is current.
"""

from collections.abc import Sequence
from fractions import Fraction

import mpmath as mp
from fitting import DOUBLE, FLOAT, Format, Problem, constant, odd_tail, on_grid, polynomial, split_constant
from inverse_functions import inverse_section
from one_operand import function_section, two_over_pi

TABLE_BITS = 5
TABLE_SIZE = 1 << TABLE_BITS
# How far below 1 + i/32 the log table's entry i starts. At half an entry, no inverse would suit i = 1.
LOG_MARGIN = 2.0**-6 - 2.0**-12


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
    return [
        split_constant("kHalfPi", mp.pi / 2, form.round(mp.pi / 2), form),
        constant("kHalfLog2Pi", mp.log(2 * mp.pi) / 2, form),
        polynomial(odd_tail("atan", mp.atan, 1), terms, form),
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
template <class T>
struct FunctionCoefficients;
"""


def main() -> None:
    sections = {
        "template <>\nstruct Coefficients<float>": log_section(FLOAT, 3)
        + exp_section(FLOAT, 2)
        + atan_section(FLOAT, 9),
        "template <>\nstruct Coefficients<double>": log_section(DOUBLE, 8)
        + exp_section(DOUBLE, 5)
        + atan_section(DOUBLE, 20),
        "template <>\nstruct FunctionCoefficients<float>": function_section(FLOAT) + inverse_section(FLOAT),
        "template <>\nstruct FunctionCoefficients<double>": function_section(DOUBLE)
        + inverse_section(DOUBLE),
        "struct CoarseCoefficients": coarse_section(),
        "struct GammaCoefficients": gamma_section(),
    }
    print(HEAD)
    for title, members in sections.items():
        print(title + " {\n" + "\n".join(members) + "};\n")
    print(two_over_pi())
    print("}  // namespace dyad::detail")


if __name__ == "__main__":
    main()
