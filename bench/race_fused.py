#!/usr/bin/env python3
"""Races whole formulas against PyTorch's own kernels, and the one-operand ops against NumPy and PyTorch.

Every engine reads the same float32 tensors, and is called from Python. It needs PyTorch and NumPy.
"""

import argparse
import itertools
import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import dyad
import numpy as np
import torch
from timing import Call, median_seconds

Tensor = Any
Shape = tuple[int, ...]
Race = tuple[str, dict[str, Call]]  # a label, and each engine's call

RATE, BETA1, BETA2, EPSILON, DECAY = 1e-3, 0.9, 0.999, 1e-8, 0.01
GPT2_BLOCK: list[Shape] = [(768,), (768,), (768, 2304), (2304,), (768, 768), (768,)]
GPT2_BLOCK += [(768,), (768,), (768, 3072), (3072,), (3072, 768), (768,)]
GPT2_SMALL: list[Shape] = [(50257, 768), (1024, 768), *GPT2_BLOCK * 12, (768,), (768,)]
ACTIVATION_SHAPES: list[Shape] = [(2, 128, 3072), (1 << 24,)]


def require_close(label: str, got: Tensor, wanted: Tensor) -> None:
    if not torch.allclose(got, wanted, rtol=1e-5, atol=1e-6):
        raise SystemExit(f"{label}: Dyad's result differs from PyTorch's")


@dyad.fuse
def adamw(p: Any, m: Any, v: Any, g: Any, step_size: Any, correction: Any) -> Any:
    m = m * BETA1 + g * (1 - BETA1)
    v = v * BETA2 + g * g * (1 - BETA2)
    return p * (1 - RATE * DECAY) - step_size * m / (dyad.sqrt(v) * correction + EPSILON), m, v


def adamw_race(label: str, shapes: Sequence[Shape], device: str) -> Race:
    """Dyad gets new numbers at each step. PyTorch's step counts are not advanced, which spares it a call."""
    gs = [torch.randn(shape, device=device) for shape in shapes]
    ps, ms, vs = ([torch.full_like(g, start) for g in gs] for start in (1, 0, 0))
    steps = itertools.count(1)
    counts = [torch.ones((), device=device) for _ in shapes]

    def with_dyad() -> None:
        t = next(steps)
        numbers = RATE / (1 - BETA1**t), 1 / math.sqrt(1 - BETA2**t)
        if len(shapes) == 1:
            adamw(ps[0], ms[0], vs[0], gs[0], *numbers, out=(ps[0], ms[0], vs[0]))
        else:
            adamw.batch(ps, ms, vs, gs, *numbers, out=(ps, ms, vs))

    def with_torch(p: list[Tensor] = ps, m: list[Tensor] = ms, v: list[Tensor] = vs) -> None:
        torch._fused_adamw_(
            p, gs, m, v, [], counts,
            lr=RATE, beta1=BETA1, beta2=BETA2, weight_decay=DECAY, eps=EPSILON, amsgrad=False, maximize=False,
        )  # fmt: skip

    copies = [[tensor.clone() for tensor in tensors] for tensors in (ps, ms, vs)]
    with_torch(*copies)
    with_dyad()
    for got, wanted in zip(ps + ms + vs, itertools.chain(*copies), strict=True):
        require_close(label, got, wanted)
    return label, {"dyad": with_dyad, "_fused_adamw_": with_torch}


def adamw_races(device: str) -> Iterator[Race]:
    if device == "cuda":
        yield adamw_race(f"GPT-2 small, {len(GPT2_SMALL)} parameters", GPT2_SMALL, device)
    else:
        yield from (adamw_race(f"10^{power}", [(10**power,)], device) for power in (3, 5, 7))


# Each of these takes dyad or torch as `xp`.


def gelu(xp: Any, x: Any) -> Any:
    return 0.5 * x * (1 + xp.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


def gated_silu(xp: Any, x: Any, gate: Any) -> Any:
    return x * xp.sigmoid(x) * gate


def masked_scale(xp: Any, x: Any, mask: Any) -> Any:
    return xp.where(mask, x * 0.125, -math.inf)


# These use PyTorch's hand-written kernels, where it has one for more than a step.
BUILT_IN: dict[Callable[..., Any], Callable[..., Any]] = {
    gelu: lambda x: torch.nn.functional.gelu(x, approximate="tanh"),
    gated_silu: lambda x, gate: torch.nn.functional.silu(x) * gate,
}


def activation_race(formula: Callable[..., Any], shape: Shape, inputs: Sequence[Tensor]) -> Race:
    """Each engine allocates its result, except in the column for out=."""
    label = f"{formula.__name__} {shape}"
    fused = dyad.fuse(lambda *terms: formula(dyad, *terms))
    out = fused(*inputs)
    require_close(label, out, formula(torch, *inputs))
    calls: dict[str, Call] = {
        "dyad": lambda: fused(*inputs),
        "dyad, out=": lambda: fused(*inputs, out=out),
        "eager": lambda: formula(torch, *inputs),
    }
    if formula in BUILT_IN:
        calls["built in"] = lambda: BUILT_IN[formula](*inputs)
    if out.is_cuda:
        compiled = torch.compile(formula, dynamic=False)
        calls["torch.compile"] = lambda: compiled(torch, *inputs)
    return label, calls


def activation_races(device: str) -> Iterator[Race]:
    for shape in ACTIVATION_SHAPES:
        x, gate = torch.randn(shape, device=device), torch.randn(shape, device=device)
        yield activation_race(gelu, shape, [x])
        yield activation_race(gated_silu, shape, [x, gate])
        yield activation_race(masked_scale, shape, [x, gate > 0])


def one_operand_race(name: str, x: Tensor) -> Race:
    label = f"{name} 10^{round(math.log10(x.numel()))}"
    own, theirs = getattr(dyad, name), getattr(torch, name)
    out = own(x)
    require_close(label, out, theirs(x))
    calls: dict[str, Call] = {"dyad": lambda: own(x, out=out), "torch": lambda: theirs(x, out=out)}
    if not x.is_cuda and hasattr(np, name):
        ufunc, array, out_array = getattr(np, name), x.numpy(), out.numpy()
        calls["numpy"] = lambda: ufunc(array, out=out_array)
    return label, calls


def one_operand_races(device: str) -> Iterator[Race]:
    for size in (10**5, 10**7):
        x = torch.empty(size, device=device).uniform_(-5, 5)
        for name in ("exp", "log", "tanh", "erf", "sin", "cos"):
            yield one_operand_race(name, x.abs() + 0.01 if name == "log" else x)


def batch_races(device: str) -> Iterator[Race]:
    xs, ys = ([torch.ones(1000, device=device) for _ in range(1000)] for _ in range(2))
    add = dyad.fuse(lambda x, y: x + y)
    x_views, y_views = ([dyad.asarray(tensor) for tensor in tensors] for tensors in (xs, ys))
    yield (
        "1000 adds of 1000",
        {
            "dyad": lambda: add.batch(xs, ys, out=xs),
            "dyad, on views": lambda: add.batch(x_views, y_views, out=x_views),
            "one call each": lambda: [dyad.add(x, y, out=x) for x, y in zip(xs, ys, strict=True)],
            "_foreach_add_": lambda: torch._foreach_add_(xs, ys),
        },
    )


GROUPS = {
    "adamw": adamw_races,
    "activations": activation_races,
    "one-operand": one_operand_races,
    "batch": batch_races,
}


def report(group: str, rows: dict[str, dict[str, float]]) -> None:
    """Beside each time is its ratio to Dyad's, so Dyad wins where that is over 1."""
    engines = list(dict.fromkeys(engine for row in rows.values() for engine in row))
    print(f"| {group}, us a call | {' | '.join(engines)} |\n{'|---' * (len(engines) + 1)}|")
    for label, row in rows.items():
        cells = {engine: f"{t * 1e6:.1f} ({t / row['dyad']:.2f}x)" for engine, t in row.items()}
        cells["dyad"] = f"{row['dyad'] * 1e6:.1f}"
        print(f"| {label} | {' | '.join(cells.get(engine, '-') for engine in engines)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cuda", action="store_true", help="race on the GPU")
    parser.add_argument("--only", choices=GROUPS, help="race one group")
    options = parser.parse_args()

    torch.manual_seed(1)
    torch.set_num_threads(options.threads)
    dyad.set_threads(options.threads)
    device = "cuda" if options.cuda else "cpu"
    wait: Call = torch.cuda.synchronize if options.cuda else lambda: None
    hardware = (
        torch.cuda.get_device_name() if options.cuda else f"{dyad.cpu_target()}, {options.threads} threads"
    )
    print(f"{hardware}; PyTorch {torch.__version__}, NumPy {np.__version__}\n")
    for group, races in GROUPS.items():
        if options.only in (None, group):
            report(group, {label: median_seconds(calls, wait) for label, calls in races(device)})


if __name__ == "__main__":
    main()
