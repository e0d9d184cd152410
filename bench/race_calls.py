#!/usr/bin/env python3
"""Times what one call costs from Python: on 32 floats beside each library's own, and beside the C call.

With --cuda the times are the host's, since a GPU keeps up with such calls. It needs PyTorch and NumPy.
"""

import argparse
import ctypes
import importlib
import importlib.util
from pathlib import Path
from typing import Any

import dyad
import numpy as np
import torch
from timing import Call, median_seconds

CALLS = 10  # Each timed function makes this many, so that its own cost hardly counts.


def repeated(statement: str, **names: object) -> Call:
    call: Call = eval(f"lambda: ({', '.join([statement] * CALLS)})", names)
    return call


def race_small(xp: Any, x: Any, wait: Call) -> None:
    names = {"dyad": dyad, "xp": xp, "x": x, "y": x + 1, "z": x + 2, "a": dyad.asarray(x)}
    names["fused"] = dyad.fuse(lambda x, y: x * y + x / 2)
    for own, theirs in [
        ("dyad.add(x, y, out=z)", "xp.add(x, y, out=z)"),
        ("dyad.multiply(x, 0.5, out=z)", "xp.multiply(x, 0.5, out=z)"),
        ("dyad.exp(x, out=z)", "xp.exp(x, out=z)"),
        ("dyad.add(x, y)", "xp.add(x, y)"),
        ("dyad.sum(x)", "x.sum()"),
        ("a ** 2", "x ** 2"),
        ("fused(x, y, out=z)", "xp.add(x * y, x / 2, out=z)"),
    ]:
        seconds = median_seconds({each: repeated(each, **names) for each in (own, theirs)}, wait)
        times = " | ".join(f"{each / CALLS * 1e6:.2f}" for each in seconds.values())
        print(f"| {xp.__name__} | `{own}` | {times} | {seconds[own] / seconds[theirs]:.2f} |", flush=True)


def race_c_call(path: Path, size: int) -> None:
    """The C call is made through ctypes, so the time of such a call on no elements is taken off."""
    library = ctypes.CDLL(str(path.resolve()))
    # Otherwise the idle workers of one engine would spin while the other runs.
    library.dyad_set_threads(1)
    dyad.set_threads(1)
    x, y, z = (np.ones(size, np.float32) for _ in range(3))

    def c_call(length: int) -> Call:
        info = (ctypes.c_int64 * 6)(1, length, 1, 1 << 13, 1, ord("c"))
        operands = [part for each in (x, y, z) for part in (ctypes.c_void_p(each.ctypes.data), info)]
        if library.dyad_exec(0, 0, *operands, None, 0) != 0:
            raise SystemExit("dyad_exec failed")
        return repeated("call(0, 0, *operands, None, 0)", call=library.dyad_exec, operands=operands)

    package = repeated("dyad.add(x, y, out=z)", dyad=dyad, x=x, y=y, z=z)
    seconds = median_seconds({"package": package, "c": c_call(size), "ctypes": c_call(0)}, lambda: None)
    own, in_c = seconds["package"] / CALLS, (seconds["c"] - seconds["ctypes"]) / CALLS
    print(
        f"| dyad_exec | `dyad.add` on {size} floats | {own * 1e6:.2f} | {in_c * 1e6:.2f} | {own / in_c:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, help="the path of libdyad.so, to race its C call on the CPU")
    parser.add_argument(
        "--cuda", action="store_true", help="race on the GPU, with CuPy too if it is installed"
    )
    options = parser.parse_args()

    print("| peer | call | dyad, us | peer, us | dyad / peer |\n|---|---|---|---|---|")
    if options.cuda:
        race_small(torch, torch.ones(32, device="cuda"), torch.cuda.synchronize)
        if importlib.util.find_spec("cupy"):
            cupy = importlib.import_module("cupy")
            race_small(cupy, cupy.ones(32, "float32"), torch.cuda.synchronize)
        return
    race_small(np, np.ones(32, np.float32), lambda: None)
    race_small(torch, torch.ones(32), lambda: None)
    for size in (10**5, 10**6) if options.library else ():
        race_c_call(options.library, size)


if __name__ == "__main__":
    main()
