"""The polynomials and constants of the one-operand functions, for derive_coefficients.py."""

import mpmath as mp
from fitting import FLOAT, Format, Problem, constant, odd_tail, polynomial

TANH_SERIES_LIMIT = 0.75


def exponential_section(form: Format) -> list[str]:
    reach = float(mp.ln2) * 0.5001
    expm1 = Problem(
        "expm1_tail",
        "expm1(x) = x + x^2 P(x)",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r * r / mp.expm1(r),
        -reach,
        reach,
    )
    exp2 = Problem("exp2_ratio", "2^x = 1 + x P(x)", lambda f: (2**f - 1) / f, lambda f: f / 2**f, -0.5, 0.5)
    cosh = Problem(
        "cosh_tail",
        "cosh(t) = 1 + x P(x), x = t^2",
        lambda s: (mp.cosh(mp.sqrt(s)) - 1) / s,
        lambda s: s / mp.cosh(mp.sqrt(s)),
        0,
        reach**2,
    )
    return [
        constant("kLog2E", 1 / mp.ln2, form),
        polynomial(expm1, 5 if form == FLOAT else 11, form),
        constant("kTanhSeriesLimit", mp.mpf(TANH_SERIES_LIMIT), form),
        polynomial(odd_tail("tanh", mp.tanh, TANH_SERIES_LIMIT), 6 if form == FLOAT else 13, form),
        polynomial(odd_tail("sinh", mp.sinh, reach), 3 if form == FLOAT else 5, form),
        polynomial(cosh, 3 if form == FLOAT else 5, form),
        polynomial(exp2, 6 if form == FLOAT else 11, form),
    ]


def erf_section(form: Format) -> list[str]:
    # From the first limit on erf rounds to 1, and from the second erfc rounds to 0.
    erf_limit, erfc_limit, scale = (4, 10.25, 2) if form == FLOAT else (6, 27.5, 3)
    near_zero = Problem(
        "erf_tail",
        "erf(t) = t + t P(x), x = t^2",
        lambda s: mp.erf(mp.sqrt(s)) / mp.sqrt(s) - 1,
        lambda s: mp.sqrt(s) / mp.erf(mp.sqrt(s)),
        0,
        1,
    )
    # The weight has a floor, since an error in the log must stay small to count only in proportion.
    far = Problem(
        "log_erfc",
        "log(erfc(1 + x)) = P(x)",
        lambda t: mp.log(mp.erfc(1 + t)),
        lambda t: mp.erfc(1 + t) + mp.mpf(2) ** (2 - form.precision),
        0,
        erf_limit - 1,
    )

    def scaled_erfc(t: mp.mpf) -> mp.mpf:
        a = scale * (1 + 2 * t) / (1 - 2 * t)
        return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)

    complement = Problem(
        "erfc_tail",
        "(1 + 2a) exp(a^2) erfc(a) = 1 + P(x), x = a / (a + kErfcScale) - 1/2",
        lambda t: scaled_erfc(t) - 1,
        lambda t: 1 / scaled_erfc(t),
        -0.5,
        erfc_limit / (erfc_limit + scale) - 0.5,
    )
    return [
        polynomial(near_zero, 7 if form == FLOAT else 12, form),
        constant("kErfLimit", mp.mpf(erf_limit), form),
        polynomial(far, 7 if form == FLOAT else 18, form),
        constant("kErfcLimit", mp.mpf(erfc_limit), form),
        constant("kErfcScale", mp.mpf(scale), form),
        polynomial(complement, 10 if form == FLOAT else 23, form),
    ]


def sine_section(form: Format) -> list[str]:
    # A rounded multiple of 2 / pi can pick the quadrant beside the nearest, so the range has a margin.
    reach = float(mp.pi / 4 + (0.008 if form == FLOAT else 1e-7))
    cosine = Problem(
        "cos_tail",
        "cos(r) = 1 + x P(x), x = r^2",
        lambda s: (mp.cos(mp.sqrt(s)) - 1) / s,
        lambda s: s / mp.cos(mp.sqrt(s)),
        0,
        reach**2,
    )
    rest = mp.pi / 2 - form.round(mp.pi / 2)
    return [
        constant("kTwoOverPi", 2 / mp.pi, form),
        constant("kHalfPiLowest", rest - form.round(rest), form),
        polynomial(odd_tail("sin", mp.sin, reach), 3 if form == FLOAT else 6, form),
        polynomial(cosine, 4 if form == FLOAT else 7, form),
        polynomial(odd_tail("tan", mp.tan, reach), 6 if form == FLOAT else 14, form),
    ]


def function_section(form: Format) -> list[str]:
    return exponential_section(form) + erf_section(form) + sine_section(form)


def two_over_pi() -> str:
    count = 20  # This many reach 192 bits past the largest exponent.
    with mp.workprec(64 * count + 64):
        bits = int(mp.ldexp(2 / mp.pi, 64 * (count - 1)))
    words = ", ".join(f"{bits >> 64 * i & (2**64 - 1):#x}" for i in reversed(range(count)))
    return (
        "// The bits of 2 / pi, after a word of zeros.\n"
        "DYAD_INLINE const uint64_t* two_over_pi() {\n"
        f"static constexpr uint64_t kWords[] = {{{words}}};\nreturn kWords;\n}}\n"
    )
