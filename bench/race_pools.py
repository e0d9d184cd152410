#!/usr/bin/env python3
"""Times Dyad between another library's matrix products, whose threads want the same cores.

Each step is one product and then some additions. Dyad's workers do no harm if a step takes no longer with
them than without. It needs NumPy, and uses PyTorch too if that is installed.
"""

import argparse
import importlib
import importlib.util
import time
from typing import Any

import dyad
import numpy as np
from timing import Call, median_seconds

THREADS = dyad.threads()
DEPTH = 256
STEPS = [(128, 256, 1), (128, 256, 20), (512, 512, 1), (512, 512, 8), (1024, 1024, 4)]  # rows, columns, adds


def time_step(peer: Any, rows: int, columns: int, adds: int) -> dict[str, float]:
    shapes = [(rows, DEPTH), (DEPTH, columns), *[(rows, columns)] * 3]
    random = np.random.default_rng(1)
    a, b, product, y, z = (peer.asarray(random.random(shape, np.float32)) for shape in shapes)
    views = [dyad.asarray(array) for array in (product, y, z)]

    def step_on(threads: int) -> Call:
        def step() -> None:
            dyad.set_threads(threads)
            peer.matmul(a, b, out=product)
            for _ in range(adds):
                dyad.add(views[0], views[1], out=views[2])

        return step

    return median_seconds({"one": step_on(1), "all": step_on(THREADS)}, lambda: None)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()

    print("| us a step | Dyad on one thread | on all | one / all |\n|---|---|---|---|")
    for name in filter(importlib.util.find_spec, ("numpy", "torch")):
        time.sleep(0.3)  # The last library's idle threads may spin for this long.
        for rows, columns, adds in STEPS:
            one, every = time_step(importlib.import_module(name), rows, columns, adds).values()
            label = f"{name} product of {rows}x{columns}, then {adds} adds"
            print(f"| {label} | {one * 1e6:.0f} | {every * 1e6:.0f} | {one / every:.2f} |", flush=True)


if __name__ == "__main__":
    main()
