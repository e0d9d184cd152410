"""Twelve formulas of real programs, with their inputs. Each engine replaces `xp` with its own functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

xp: Any = np
COLUMNS = 256


@dataclass(frozen=True)
class Input:
    """Random values. A window is the part of a shared, larger grid that starts at `window`."""

    low: float = 0.5
    high: float = 2
    layout: str = "dense"  # or "row" or "column"
    dtype: str | None = None
    window: tuple[int, int] | None = None


@dataclass(frozen=True)
class Formula:
    steps: Callable[..., tuple[Any, ...]]
    dtype: str
    inputs: list[Input | float]
    outputs: int = 1
    updates: bool = False  # whether the outputs are the first inputs

    def operands(self, size: int, place: Callable[[Any], Any]) -> tuple[list[Any], list[Any]]:
        """Makes the inputs and the outputs. `place` puts a NumPy array where the engine wants it."""
        rows, random = size // COLUMNS, np.random.default_rng(1)
        shapes = {"dense": (rows, COLUMNS), "row": (1, COLUMNS), "column": (rows, 1)}
        grids: list[Any] = []

        def make(kind: Input | float) -> Any:
            if not isinstance(kind, Input):
                return kind
            shape = (rows + 2, COLUMNS + 2) if kind.window else shapes[kind.layout]
            if not (kind.window and grids):
                values = random.uniform(kind.low, kind.high, shape)
                grids.append(place(values.astype(kind.dtype or self.dtype)))
            if not kind.window:
                return grids.pop()
            top, left = kind.window
            return grids[0][top : top + rows, left : left + COLUMNS]

        inputs = [make(kind) for kind in self.inputs]
        if self.updates:
            return inputs, inputs[: self.outputs]
        # np.zeros would leave the pages untouched, and a first call would pay for them.
        return inputs, [place(np.ones(shapes["dense"], self.dtype)) for _ in range(self.outputs)]


def weighted_sum(a: Any, b: Any) -> tuple[Any, ...]:
    return (2.0 * a + 3.0 * b,)


def polynomial(x: Any) -> tuple[Any, ...]:
    inner = ((0.002 * x - 0.01) * x + 0.04) * x - 0.17
    return (((inner * x + 0.5) * x - 1.1) * x + 1.0,)


def tariff(used: Any, rate: Any) -> tuple[Any, ...]:
    above_limit = 500.0 * rate + (used - 500.0) * rate * 1.5
    return (xp.where(used > 500.0, above_limit, xp.maximum(used * rate, 12.0)),)


def adamw(p: Any, m: Any, v: Any, g: Any, step_size: Any, correction: Any) -> tuple[Any, ...]:
    m = m * 0.9 + g * 0.1
    v = v * 0.999 + g * g * 0.001
    return p * 0.999999 - step_size * m / (xp.sqrt(v) * correction + 1e-8), m, v


def batch_norm_relu(x: Any, mean: Any, scale: Any, shift: Any, skip: Any) -> tuple[Any, ...]:
    normalized = (x - mean) * scale + shift
    return (xp.maximum(normalized + skip, 0.0),)


def pixels(pixel: Any, mean: Any, deviation: Any) -> tuple[Any, ...]:
    normalized = (pixel - mean) / deviation
    return (xp.minimum(xp.maximum(normalized, -2.0), 2.0),)


def gelu(x: Any) -> tuple[Any, ...]:
    inner = 0.7978845608 * (x + 0.044715 * x * x * x)
    return (0.5 * x * (1.0 + xp.tanh(inner)),)


def lstm_cell(keep: Any, forget: Any, candidate: Any, show: Any, cell: Any) -> tuple[Any, ...]:
    cell = cell / (1.0 + xp.exp(-forget)) + xp.tanh(candidate) / (1.0 + xp.exp(-keep))
    return xp.tanh(cell) / (1.0 + xp.exp(-show)), cell


def black_scholes(spot: Any, strike: Any, years: Any, rate: Any, sigma: Any) -> tuple[Any, ...]:
    spread = sigma * xp.sqrt(years)
    discounted = strike * xp.exp(-rate * years)
    d1 = (xp.log(spot / strike) + (rate + 0.5 * sigma * sigma) * years) / spread
    n1 = 0.5 + 0.5 * xp.erf(d1 * 0.5**0.5)
    n2 = 0.5 + 0.5 * xp.erf((d1 - spread) * 0.5**0.5)
    call = spot * n1 - discounted * n2
    return call, call - spot + discounted


def haversine(lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> tuple[Any, ...]:
    north, east = xp.sin((lat2 - lat1) * 0.5), xp.sin((lon2 - lon1) * 0.5)
    return (xp.sqrt(north**2 + xp.cos(lat1) * xp.cos(lat2) * east**2),)


def heat_step(here: Any, up: Any, down: Any, left: Any, right: Any, rate: Any) -> tuple[Any, ...]:
    return (here + rate * (up + down + left + right - 4.0 * here),)


def distances(x1: Any, y1: Any, x2: Any, y2: Any) -> tuple[Any, ...]:
    return (xp.sqrt((x1 - x2) ** 2 + (y1 - y2) ** 2),)


DENSE, ROW, COLUMN = Input(), Input(layout="row"), Input(layout="column")
STENCIL = [Input(window=corner) for corner in [(1, 1), (0, 1), (2, 1), (1, 0), (1, 2)]]
PRICE, GATE, PLACE = Input(50, 150), Input(-3, 3), [Input(-1.5, 1.5), Input(-3, 3)]

FORMULAS = [
    Formula(weighted_sum, "float64", [DENSE, DENSE]),
    Formula(polynomial, "float64", [Input(-1, 1)]),
    Formula(tariff, "float64", [Input(0, 900), Input(0.1, 0.3)]),
    Formula(adamw, "float32", [DENSE, DENSE, DENSE, DENSE, 1e-6, 1.2], outputs=3, updates=True),
    Formula(batch_norm_relu, "float32", [Input(-2, 2), ROW, ROW, ROW, Input(-1, 1)]),
    Formula(pixels, "float32", [Input(0, 255, dtype="uint8"), Input(90, 130, "row"), Input(50, 60, "row")]),
    Formula(gelu, "float32", [Input(-4, 4)]),
    Formula(lstm_cell, "float32", [GATE, GATE, GATE, GATE, Input(-1, 1)], outputs=2),
    Formula(black_scholes, "float64", [PRICE, PRICE, Input(0.1, 3), 0.03, 0.25], outputs=2),
    Formula(haversine, "float64", [*PLACE, *PLACE]),
    Formula(heat_step, "float64", [*STENCIL, 0.2]),
    Formula(distances, "float32", [COLUMN, COLUMN, ROW, ROW]),
]
