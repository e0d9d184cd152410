#!/usr/bin/env python3
"""Races Dyad on the calls of everyday_calls.py, which are small enough for a call's fixed cost to show.

On the CPU the peers are NumPy and PyTorch. With --cuda the peer is eager PyTorch, and both engines are
replayed from CUDA graphs, which takes Python out of the figures. It needs PyTorch and NumPy.
"""

import argparse
import ctypes
import functools
import math
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import dyad
import numpy as np
import torch
from everyday_calls import SETS, Case, View
from timing import Call, seconds_per_call

Tensor = Any
Times = dict[str, list[float]]  # each engine's seconds for each case

# By NumPy's name, which is also Dyad's: the op's number for the legacy classes, and PyTorch's name.
OPS = {"add": (0, "add"), "divide": (2, "div"), "multiply": (3, "mul"), "power": (4, "pow")}
OPS |= {"subtract": (6, "sub")}
TYPE_BITS = {"bfloat16": 1 << 11, "float16": 1 << 12, "float32": 1 << 13, "float64": 1 << 14}
CALLS_IN_A_GRAPH = 50


class Work(NamedTuple):
    case: Case
    x: Tensor
    y: Tensor
    z: Tensor


def make_work(case: Case, device: str) -> Work:
    def make(view: View) -> Tensor:
        dtype = getattr(torch, case.dtype)
        if view.number is not None:
            return torch.tensor(view.number, dtype=dtype)  # Both engines take a number from the host.
        last = sum((extent - 1) * stride for extent, stride in zip(view.shape, view.strides, strict=True))
        storage = torch.empty(view.offset + last + 1, dtype=dtype, device=device).uniform_(0.5, 1.5)
        return storage.as_strided(view.shape, view.strides, view.offset)

    return Work(case, make(case.x), make(case.y), make(case.z))


def bind_numpy(work: Work) -> Call | None:
    if work.case.dtype == "bfloat16":
        return None
    function = getattr(np, work.case.op)
    x, y, z = work.x.numpy(), work.y.numpy(), work.z.numpy()
    return lambda: function(x, y, out=z)


def bind_torch(work: Work) -> Call:
    function = getattr(torch, OPS[work.case.op][1])
    _, x, y, z = work
    return lambda: function(x, y, out=z)


def checked(work: Work, call: Call) -> Call:
    bind_torch(work)()
    wanted = work.z.clone()
    work.z.fill_(math.nan)
    call()
    if not torch.allclose(work.z, wanted, rtol=4 * torch.finfo(wanted.dtype).eps, atol=0):
        raise SystemExit(f"{work.case}: Dyad's result differs from PyTorch's")
    return call


def bind_dyad(work: Work) -> Call:
    """Like each peer, it gets arrays of its own kind over the same memory."""
    function = getattr(dyad, work.case.op)
    x, y, z = (dyad.asarray(tensor) for tensor in (work.x, work.y, work.z))
    return checked(work, lambda: function(x, y, out=z))


def bind_legacy(binding: ctypes.CDLL, work: Work) -> Call:
    """Calls executeCudaShaped as libnd4j does, with the shape infos and any number on the device."""
    arrays = [array.cuda() for array in (work.x, work.y, work.z)]
    infos = [[a.ndim, *a.shape, *a.stride(), TYPE_BITS[work.case.dtype], 0, ord("c")] for a in arrays]
    parts = [part for a, info in zip(arrays, infos, strict=True) for part in (a, torch.tensor(info).cuda())]
    stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)

    def call() -> None:
        operands = (ctypes.c_void_p * len(parts))(*(part.data_ptr() for part in parts))
        binding.execute_cuda_shaped(OPS[work.case.op][0], TYPE_BITS[work.case.dtype], operands, stream)

    return checked(work, call)


def race_on_cpu(works: list[Work], rounds: int) -> Times:
    engines: dict[str, list[Call | None]] = {
        "numpy": [bind_numpy(work) for work in works],
        "torch": [bind_torch(work) for work in works],
        "dyad": [bind_dyad(work) for work in works],
    }

    def run_all(name: str) -> list[float]:
        time.sleep(0.3)  # The last engine's idle threads may spin for this long.
        return [seconds_per_call(call, lambda: None) if call else math.inf for call in engines[name]]

    results = [{name: run_all(name) for name in engines} for _ in range(rounds)]
    return {name: [min(times[name][i] for times in results) for i in range(len(works))] for name in engines}


def seconds_in_graph(calls: list[Call]) -> float:
    # A kernel's first launch loads it, and Dyad remembers shape infos that two calls have seen.
    for call in calls * 2:
        call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=torch.cuda.current_stream()):
        for call in calls * CALLS_IN_A_GRAPH:
            call()
    return seconds_per_call(graph.replay, torch.cuda.synchronize) / CALLS_IN_A_GRAPH


def race_on_gpu(bind: Callable[[Work], Call], works: list[Work], among_others: bool) -> Times:
    others: list[Call] = [torch.ones(4096, device="cuda").neg_] if among_others else []
    engines = {"torch": bind_torch, "dyad": bind}
    times: Times = {name: [] for name in engines}
    for work in works:
        for name, call in {name: engine(work) for name, engine in engines.items()}.items():
            times[name].append(seconds_in_graph([*others, call]))
    return times


def report(cases: list[Case], times: Times) -> None:
    print(f"| us a call | {' | '.join(times)} | best peer / dyad |\n{'|---' * (len(times) + 2)}|")
    ratios = []
    for i, case in enumerate(cases):
        ratios.append(min(each[i] for name, each in times.items() if name != "dyad") / times["dyad"][i])
        cells = [f"{each[i] * 1e6:.2f}" if each[i] < math.inf else "-" for each in times.values()]
        print(f"| {case} | {' | '.join(cells)} | {ratios[-1]:.2f} |")
    print(
        f"\ngeometric mean {statistics.geometric_mean(ratios):.2f}, median {statistics.median(ratios):.2f},"
        f" worst {min(ratios):.2f}; {sum(ratio < 1 for ratio in ratios)} of {len(ratios)} calls lose"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=Path("build"), help="the folder that --device-shapes uses"
    )
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--set", choices=SETS, default="everyday")
    parser.add_argument("--only", default="", help="race the calls whose label holds this text")
    parser.add_argument("--rounds", type=int, default=3, help="on the CPU, each engine's best round counts")
    parser.add_argument("--cuda", action="store_true", help="race on the GPU")
    parser.add_argument(
        "--among-others",
        action="store_true",
        help="on the GPU, time each call with a PyTorch kernel before it",
    )
    parser.add_argument(
        "--device-shapes",
        action="store_true",
        help="on the GPU, call executeCudaShaped with shape infos on the device",
    )
    options = parser.parse_args()
    cases = [case for case in SETS[options.set] if options.only in str(case)]
    if not cases:
        parser.error(f"no call's label holds {options.only!r}")
    if (options.among_others or options.device_shapes) and not options.cuda:
        parser.error("--among-others and --device-shapes need --cuda")

    torch.manual_seed(1)
    torch.set_num_threads(options.threads)
    dyad.set_threads(options.threads)
    if options.cuda:
        torch.cuda.set_stream(torch.cuda.Stream())  # The default stream cannot be captured.
        bind: Callable[[Work], Call] = bind_dyad
        if options.device_shapes:
            binding = options.build.resolve() / "bench" / "libdyad_legacy_binding.so"
            bind = functools.partial(bind_legacy, ctypes.CDLL(str(binding)))
        times = race_on_gpu(bind, [make_work(case, "cuda") for case in cases], options.among_others)
    else:
        times = race_on_cpu([make_work(case, "cpu") for case in cases], options.rounds)
    report(cases, times)


if __name__ == "__main__":
    main()
