#!/usr/bin/env python3
"""Races reductions, and formulas that hold them, against NumPy, PyTorch and, on a GPU, torch.compile.

Every engine allocates its result. A formula also races PyTorch's hand-written kernel, where there is one.
"""

import argparse
import os
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import dyad
import numpy as np
import torch
from timing import Call, seconds_on_cpu, seconds_on_gpu
from torch.nn import functional

Shape = tuple[int, ...]


@dataclass
class Race:
    label: str
    steps: Callable[..., Any]  # It takes the engine's module, and then the arrays.
    shapes: list[Shape]
    kernel: Callable[..., Any] | None = None
    dtype: str = "float32"
    is_transposed: bool = False


class TorchAsNumPy:
    max, min = staticmethod(torch.amax), staticmethod(torch.amin)
    var, std = partial(torch.var, correction=0), partial(torch.std, correction=0)

    def __getattr__(self, name: str) -> Any:
        return getattr(torch, name)


def reduction(
    name: str, shape: Shape, axis: int | Shape | None, dtype: str = "float32", order: str = "C"
) -> Race:
    options = {} if axis is None else {"axis": axis}
    label = (
        f"{name} of {dtype} {shape}{' in F order' * (order == 'F')} over {'all' if axis is None else axis}"
    )
    return Race(label, lambda xp, x: getattr(xp, name)(x, **options), [shape], None, dtype, order == "F")


REDUCTIONS = [
    reduction("sum", (3000,), None),
    reduction("sum", (10**6,), None),
    reduction("sum", (10**7,), None, "float64"),
    reduction("sum", (10**6,), None, "int16"),
    reduction("sum", (256, 512), 0),
    reduction("sum", (300_000, 4), 1),
    reduction("sum", (1500, 1500), 1, order="F"),
    reduction("sum", (2048, 2048), 1, "bfloat16"),
    reduction("mean", (100_000, 32), 0),
    reduction("mean", (16, 64, 28, 28), (0, 2, 3)),
    reduction("std", (100_000, 32), 0),
    reduction("var", (1000, 500), 1, "float64"),
    reduction("max", (32, 50_000), 1),
    reduction("min", (10**6,), None, "float64"),
    reduction("argmax", (32, 50_000), 1),
    reduction("argmin", (100_000, 10), 1),
]


def softmax(xp: Any, x: Any) -> Any:
    powers = xp.exp(x - xp.max(x, axis=-1, keepdims=True))
    return powers / xp.sum(powers, axis=-1, keepdims=True)


def layer_norm(xp: Any, x: Any, gain: Any, bias: Any) -> Any:
    centred = x - xp.mean(x, axis=-1, keepdims=True)
    return centred / xp.sqrt(xp.mean(centred**2, axis=-1, keepdims=True) + 1e-5) * gain + bias


def rms_norm(xp: Any, x: Any, gain: Any) -> Any:
    return x / xp.sqrt(xp.mean(x * x, axis=-1, keepdims=True) + 1e-6) * gain


def cosine(xp: Any, x: Any, y: Any) -> Any:
    return xp.sum(x * y, axis=-1) / xp.sqrt(xp.sum(x * x, axis=-1) * xp.sum(y * y, axis=-1))


def nearest_distance(xp: Any, points: Any, centres: Any) -> Any:
    return xp.min(xp.sum((points - centres) ** 2, axis=-1), axis=-1)


FORMULAS = [
    Race("softmax of short rows", softmax, [(4096, 100)], partial(torch.softmax, dim=-1)),
    Race("softmax of long rows", softmax, [(32, 50_000)], partial(torch.softmax, dim=-1)),
    Race(
        "layer norm",
        layer_norm,
        [(512, 1024), (1024,), (1024,)],
        lambda x, gain, bias: functional.layer_norm(x, (1024,), gain, bias),
    ),
    Race(
        "RMS norm",
        rms_norm,
        [(256, 4096), (4096,)],
        lambda x, gain: functional.rms_norm(x, (4096,), gain, 1e-6),
    ),
    Race("cosine similarity", cosine, [(10_000, 256), (256,)], partial(functional.cosine_similarity, dim=-1)),
    Race("mean squared error", lambda xp, x, y: xp.mean((x - y) ** 2), [(10**6,)] * 2, functional.mse_loss),
    Race(
        "largest change",
        lambda xp, x, y: xp.max(abs(x - y)),
        [(1024, 1024)] * 2,
        partial(torch.dist, p=np.inf),
    ),
    Race("distance to the nearest centre", nearest_distance, [(10_000, 1, 8), (20, 8)]),
    Race("z-scores of columns", lambda xp, x: (x - xp.mean(x, axis=0)) / xp.std(x, axis=0), [(100_000, 32)]),
]


def calls_for(race: Race, is_formula: bool, on_gpu: bool) -> dict[str, Call]:
    def make(shape: Shape) -> Any:
        values = torch.empty(shape[::-1]).T if race.is_transposed else torch.empty(shape)
        return values.uniform_(1, 9).to("cuda" if on_gpu else "cpu", getattr(torch, race.dtype))

    steps, tensors = race.steps, [make(shape) for shape in race.shapes]
    has_numpy = not on_gpu and race.dtype != "bfloat16"
    arrays = [tensor.numpy() for tensor in tensors] if has_numpy else tensors
    with_dyad: Any = dyad.fuse(lambda *each: steps(dyad, *each)) if is_formula else partial(steps, dyad)
    calls: dict[str, Call] = {
        "Dyad": partial(with_dyad, *arrays),
        "PyTorch": partial(steps, TorchAsNumPy(), *tensors),
    }
    if has_numpy:
        calls["NumPy"] = partial(steps, np, *arrays)
    if race.kernel is not None:
        calls["its kernel"] = partial(race.kernel, *tensors)
    if on_gpu:
        torch.compiler.reset()
        calls["torch.compile"] = partial(torch.compile(steps, dynamic=False), TorchAsNumPy(), *tensors)

    got = torch.as_tensor(calls["Dyad"]()).cpu()
    exact = steps(np, *(tensor.cpu().double().numpy() for tensor in tensors))
    tolerance = 16 * torch.finfo(got.dtype).eps * np.abs(exact).max() if got.is_floating_point() else 0
    if got.shape != exact.shape or np.abs(got.double().numpy() - exact).max() > tolerance:
        raise SystemExit(f"{race.label}: Dyad's result differs from NumPy's in float64")
    return calls


def gains(races: list[Race], is_formula: bool, on_gpu: bool) -> Iterator[float]:
    """Prints a table, and gives the best peer's time over Dyad's for each of its rows."""
    engines = ["torch.compile" if on_gpu else "NumPy", "PyTorch", *["its kernel"] * is_formula, "Dyad"]
    print(f"| us a call | {' | '.join(engines)} | best peer / Dyad |\n{'|---' * (len(engines) + 2)}|")
    for race in races:
        seconds = {}
        for engine, call in calls_for(race, is_formula, on_gpu).items():
            call()
            seconds[engine] = seconds_on_gpu(call) if on_gpu else seconds_on_cpu(call)
        gain = min(each for engine, each in seconds.items() if engine != "Dyad") / seconds["Dyad"]
        cells = " | ".join(f"{seconds[each] * 1e6:.1f}" if each in seconds else "-" for each in engines)
        print(f"| {race.label} | {cells} | {gain:.2f} |", flush=True)
        yield gain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cuda", action="store_true", help="race on the GPU, replaying graphs")
    options = parser.parse_args()

    torch.manual_seed(1)
    torch.set_num_threads(options.threads)
    dyad.set_threads(options.threads)
    hardware = (
        torch.cuda.get_device_name() if options.cuda else f"{dyad.cpu_target()}, {options.threads} threads"
    )
    print(f"{hardware}; PyTorch {torch.__version__}, NumPy {np.__version__}\n")
    for races in (REDUCTIONS, FORMULAS):
        found = list(gains(races, races is FORMULAS, options.cuda))
        print(f"\ngeometric mean {statistics.geometric_mean(found):.2f}, worst {min(found):.2f}\n")


if __name__ == "__main__":
    main()
