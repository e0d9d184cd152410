"""The polynomials and constants of the arcsine, the inverse tanh, the logarithms and the cube root."""

import mpmath as mp
from fitting import FLOAT, Format, Problem, constant, odd_tail, on_grid, polynomial, split_constant

SERIES_LIMIT = 0.5


def arc_section(form: Format) -> list[str]:
    return [
        constant("kArcSeriesLimit", mp.mpf(SERIES_LIMIT), form),
        polynomial(odd_tail("asin", mp.asin, SERIES_LIMIT), 5 if form == FLOAT else 12, form),
        polynomial(odd_tail("atanh", mp.atanh, SERIES_LIMIT), 6 if form == FLOAT else 13, form),
    ]


def short_log_section(form: Format) -> list[str]:
    start = form.round(mp.sqrt(0.5))
    tail = Problem(
        "log1p_tail",
        "log(1+x) = x + x^2 P(x)",
        lambda r: (mp.log1p(r) - r) / r**2,
        lambda r: r * r / mp.log1p(r),
        float(start - 1),
        float(2 * start - 1),
    )
    # The high part is short, so that its product with any exponent is exact.
    log10_of_2 = on_grid(mp.log10(2), form.precision - form.exponent_bits)
    return [
        constant("kRootHalf", start, form),
        constant("kLog10E", 1 / mp.ln10, form),
        split_constant("kLog10Of2", mp.log10(2), log10_of_2, form),
        polynomial(tail, 9 if form == FLOAT else 20, form),
    ]


def cube_root_section(form: Format) -> list[str]:
    # The polynomial's argument is x * guess^3, where the guess reads the bits of floats as their log2.
    # Each of those four factors exceeds its reading by up to `shortfall` octaves. The guess also drops all
    # but the top 16 bits of x, and rounds a third down, each of which adds up to `dropped` octaves.
    worst_fraction = 1 / mp.ln2 - 1
    shortfall = mp.log(1 + worst_fraction, 2) - worst_fraction
    dropped = mp.mpf(2) ** (form.exponent_bits + 1 - 16)
    correction = Problem(
        "minus_two_thirds",
        "x^(-2/3) = P(x)",
        lambda z: 1 / mp.cbrt(z * z),
        lambda z: mp.cbrt(z * z),
        1,
        float(2 ** (4 * shortfall + 2 * dropped)),
    )
    return [polynomial(correction, 4 if form == FLOAT else 8, form)]


def inverse_section(form: Format) -> list[str]:
    return arc_section(form) + short_log_section(form) + cube_root_section(form)
