#!/usr/bin/env python3
"""Races formulas against the tools that compile them: Numba and JAX, or torch.compile on a GPU.

It prints a table, and saves the times for chart_formulas.py.
"""

import argparse
import importlib
import json
import os
import statistics
import time
from pathlib import Path
from typing import Any

import dyad
import numpy as np
from formula_engines import ON_CPU, ON_GPU, Engine
from formulas import FORMULAS, Formula
from timing import seconds_on_cpu, seconds_on_gpu


def race(formula: Formula, size: int, engines: dict[str, Engine], on_gpu: bool) -> dict[str, Any]:
    place = (
        (lambda array: importlib.import_module("torch").from_numpy(array).cuda()) if on_gpu else np.asarray
    )
    first, steady, corners = {}, {}, {}
    for name, engine in engines.items():
        operands = formula.operands(size, place)
        start = time.perf_counter()
        call = engine(formula, *operands)
        outputs: Any = call()
        first[name] = time.perf_counter() - start
        corners[name] = [output[:8].tolist() for output in outputs]
        if not np.allclose(corners[name], corners["Dyad"], rtol=1e-4, atol=1e-4):
            raise SystemExit(f"{formula.steps.__name__}: Dyad's result differs from {name}'s")
        steady[name] = seconds_on_gpu(call) if on_gpu else seconds_on_cpu(call)
    gain = min(seconds for name, seconds in steady.items() if name != "Dyad") / steady["Dyad"]
    return {"formula": formula.steps.__name__, "size": size, "first": first, "steady": steady, "gain": gain}


def limit_threads(count: int) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])  # JAX has no other setting.
    os.environ.update(NUMBA_NUM_THREADS=str(count), JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1")
    dyad.set_threads(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cuda", action="store_true", help="race on the GPU")
    parser.add_argument("--sizes", type=float, nargs="+", default=[1e5, 1e7], help="numbers of elements")
    parser.add_argument("--save", type=Path, default=Path("build/formulas.json"))
    options = parser.parse_args()

    limit_threads(options.threads)
    os.environ["CUDA_CACHE_DISABLE"] = "1"  # Dyad's first calls must not profit from an earlier run.
    engines = ON_GPU if options.cuda else ON_CPU
    device = f"CPU ({dyad.cpu_target()}), threads: {options.threads}"
    if options.cuda:
        device = importlib.import_module("torch").cuda.get_device_name()
    print(f"| {device}; us a call | elements | {' | '.join(engines)} | best peer / Dyad |")
    print(f"{'|---' * (len(engines) + 3)}|")
    rows = []
    for formula in FORMULAS:
        for size in options.sizes:
            rows.append(row := race(formula, int(size), engines, options.cuda))
            cells = " | ".join(f"{seconds * 1e6:.1f}" for seconds in row["steady"].values())
            print(f"| {row['formula']} | {row['size']} | {cells} | {row['gain']:.2f} |", flush=True)

    gains = [row["gain"] for row in rows]
    print(f"\ngeometric mean {statistics.geometric_mean(gains):.2f}, worst {min(gains):.2f}")
    new = rows[:: len(options.sizes)]  # At a later size, an engine may have the formula's code already.
    first = {name: statistics.median(row["first"][name] for row in new) for name in engines}
    print(
        "median first call:", ", ".join(f"{name} {seconds * 1e3:.1f} ms" for name, seconds in first.items())
    )
    options.save.write_text(json.dumps({"device": device, "rows": rows, "first": first}))


if __name__ == "__main__":
    main()
