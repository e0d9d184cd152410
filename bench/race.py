#!/usr/bin/env python3
"""Races Dyad against those of NumPy, PyTorch and CuPy that are installed, on the same memory.

It prints a table, and with matplotlib draws a chart. It needs NumPy.
"""

import argparse
import importlib
import importlib.util
import os
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import dyad
import numpy as np
from timing import Call, median_seconds

Array = Any  # NumPy's or CuPy's


class Op(NamedTuple):
    numpy_name: str  # This is also Dyad's.
    torch_name: str


ADD, DIVIDE, POW = Op("add", "add"), Op("divide", "div"), Op("power", "pow")
LDEXP, FMOD, LESS = Op("ldexp", "ldexp"), Op("fmod", "fmod"), Op("less", "lt")
FLOOR_DIV = Op("floor_divide", "floor_divide")


class Workload(NamedTuple):
    name: str
    op: Op
    make_inputs: Callable[[], tuple[Array, Array]]
    result_type: str


def workloads(xp: Any, n: int) -> list[Workload]:
    def values(dtype: str, low: float = 1, high: float = 9, shape: tuple[int, ...] = (n, n)) -> Array:
        return xp.asarray(xp.random.uniform(low, high, shape)).astype(dtype)

    def pair(name: str, op: Op, dtype: str, low: float = 1, high: float = 9) -> Workload:
        return Workload(f"{name} {dtype}", op, lambda: (values(dtype), values(dtype, low, high)), dtype)

    def beside_floats(name: str, op: Op, make_y: Callable[[], Array], result: str = "float32") -> Workload:
        return Workload(name, op, lambda: (values("float32"), make_y()), result)

    def pixels() -> tuple[Array, Array]:
        return values("float32", shape=(n * n // 3, 3)), values("float32", shape=(3,))

    return [
        pair("add", ADD, "float32"),
        pair("add", ADD, "int8"),
        pair("divide", DIVIDE, "float32"),
        pair("divide", DIVIDE, "float16"),
        beside_floats("less float32", LESS, lambda: values("float32"), "bool"),
        beside_floats("ldexp float32", LDEXP, lambda: values("int32", -20, 20)),
        *(pair("pow", POW, dtype, -3, 3) for dtype in ("float16", "float32", "float64")),
        pair("pow", POW, "int32"),
        pair("fmod", FMOD, "float32"),
        pair("floor divide", FLOOR_DIV, "int64"),
        beside_floats("float32 + transposed", ADD, lambda: values("float32").T),
        beside_floats("float32 + row", ADD, lambda: values("float32", shape=(n,))),
        beside_floats("float32 + float16", ADD, lambda: values("float16")),
        Workload("float32 (n,3) + (3)", ADD, pixels, "float32"),
    ]


def bind_engines(xp: Any, torch: Any, op: Op, arrays: list[Array]) -> dict[str, Call]:
    x, y, z = arrays
    function = getattr(xp, op.numpy_name)
    calls: dict[str, Call] = {xp.__name__: lambda: function(x, y, out=z)}
    if torch:
        a, b, out = map(torch.from_dlpack, arrays)
        torch_function = getattr(torch, op.torch_name)
        calls["torch"] = lambda: torch_function(a, b, out=out)
    own = getattr(dyad, op.numpy_name)
    calls["dyad"] = lambda: own(x, y, out=z)
    return calls


def draw_chart(speedups: dict[str, float], title: str, path: Path) -> None:
    pyplot = importlib.import_module("matplotlib.pyplot")
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(7.5, 4.8), layout="constrained")
    names = sorted(speedups, key=speedups.__getitem__)
    colours = ["#2a78b5" if speedups[name] >= 1 else "#c8553d" for name in names]
    bars = axes.barh(names, [speedups[name] for name in names], color=colours)
    axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(title=title, xlabel="best peer's time / Dyad's time (1 is a tie)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=4096, help="arrays have about side * side elements")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cuda", action="store_true", help="race on the GPU; it needs CuPy")
    parser.add_argument("--chart", type=Path, default=Path("build/race.svg"))
    options = parser.parse_args()

    dyad.set_threads(options.threads)
    xp = importlib.import_module("cupy") if options.cuda else np
    torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
    if torch:
        torch.set_num_threads(options.threads)
    wait: Call = xp.cuda.runtime.deviceSynchronize if options.cuda else lambda: None

    speedups: dict[str, float] = {}
    for work in workloads(xp, options.side):
        x, y = work.make_inputs()
        arrays = [x, y, xp.zeros(x.shape, work.result_type)]
        calls = bind_engines(xp, torch, work.op, arrays)
        if not xp.allclose(calls["dyad"](), getattr(xp, work.op.numpy_name)(x, y), rtol=2e-3, atol=0):
            raise SystemExit(f"{work.name}: Dyad's result differs from {xp.__name__}'s")
        seconds = median_seconds(calls, wait)
        if not speedups:
            print(f"| us a call | {' | '.join(seconds)} | best peer / dyad |\n{'|---' * (len(seconds) + 2)}|")
        speedups[work.name] = min(t for name, t in seconds.items() if name != "dyad") / seconds["dyad"]
        cells = " | ".join(f"{t * 1e6:.1f}" for t in seconds.values())
        print(f"| {work.name} | {cells} | {speedups[work.name]:.2f} |", flush=True)
    print(f"\ngeometric mean {statistics.geometric_mean(speedups.values()):.2f}")

    if importlib.util.find_spec("matplotlib"):
        device = "GPU" if options.cuda else f"CPU, {options.threads} threads"
        peers = " and ".join(name for name in seconds if name != "dyad")
        draw_chart(
            speedups, f"{options.side} x {options.side} on the {device}, against {peers}", options.chart
        )
        print(f"the chart is in {options.chart}")


if __name__ == "__main__":
    main()
