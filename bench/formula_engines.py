"""Runs a formula in Dyad and in each compiler, in the formula's own type and without fast-math.

An engine takes a formula and its operands, and returns a call that gives the outputs.
"""

import builtins
import importlib
import math
import sys
import types
from collections.abc import Callable
from typing import Any

import dyad
import numpy as np
from formulas import Formula
from timing import Call

Arrays = list[Any]
Engine = Callable[[Formula, Arrays, Arrays], Call]
FUNCTIONS = ["exp", "log", "sqrt", "tanh", "sin", "cos", "erf", "where", "maximum", "minimum"]


def steps_with(formula: Formula, library: Any, number: Callable[[float], Any] = float, **others: Any) -> Any:
    """A copy of the steps with the functions of `others` or the library, and with converted constants."""
    xp = types.ModuleType("xp")
    vars(xp).update({name: others.get(name) or getattr(library, name) for name in FUNCTIONS})
    code = formula.steps.__code__
    constants = tuple(number(each) if isinstance(each, float) else each for each in code.co_consts)
    home = sys.modules["steps"] = types.ModuleType("steps")  # torch.compile finds globals by their module.
    vars(home).update(xp=xp, __builtins__=vars(builtins))
    return types.FunctionType(code.replace(co_consts=constants), vars(home))


def in_dyad(formula: Formula, inputs: Arrays, outputs: Arrays) -> Call:
    fused, out = dyad.fuse(steps_with(formula, dyad)), tuple(outputs)
    return lambda: fused(*inputs, out=out)


def in_numba(formula: Formula, inputs: Arrays, outputs: Arrays) -> Call:
    """Writes the loop that a user would write. Numba vectorises it only if it can see each index."""
    numba = importlib.import_module("numba")
    real = np.dtype(formula.dtype).type
    where = numba.njit(lambda condition, a, b: a if condition else b)
    steps = steps_with(formula, math, real, where=where, maximum=max, minimum=min)

    def index(array: Any) -> str:
        if np.isscalar(array):
            return ""
        return f"[{'i' if array.shape[0] > 1 else 0}, {'j' if array.shape[1] > 1 else 0}]"

    arrays = inputs if formula.updates else inputs + outputs
    names = [f"a{n}" for n in range(len(arrays))]
    written = names[: len(outputs)] if formula.updates else names[len(inputs) :]
    read = "".join(f"real(a{n}{index(array)}), " for n, array in enumerate(inputs))
    source = f"""
def loop({", ".join(names)}):
    for i in prange({written[0]}.shape[0]):
        for j in range({written[0]}.shape[1]):
            {"".join(f"{name}[i, j], " for name in written)} = steps({read})
"""
    scope = {"prange": numba.prange, "real": real, "steps": numba.njit(steps, inline="always")}
    exec(source, scope)
    loop = numba.njit(scope["loop"], parallel=numba.get_num_threads() > 1, error_model="numpy")
    return lambda: loop(*arrays) or outputs


def in_jax(formula: Formula, inputs: Arrays, outputs: Arrays) -> Call:
    """JAX cannot write into an array, but reuses the inputs that it is told to."""
    jax = importlib.import_module("jax")
    steps = steps_with(formula, jax.numpy, erf=jax.lax.erf)
    updated = len(outputs) if formula.updates else 0
    compiled = jax.jit(
        lambda *arrays: steps(*(array.astype(formula.dtype) for array in arrays)),
        donate_argnums=range(updated),
    )
    state = [jax.numpy.array(array) for array in inputs]

    def call() -> Any:
        results = jax.block_until_ready(compiled(*state))
        state[:updated] = results[:updated]
        return results

    return call


def in_torch_compile(formula: Formula, inputs: Arrays, outputs: Arrays) -> Call:
    torch = importlib.import_module("torch")
    steps = steps_with(formula, torch, maximum=torch.clamp_min, minimum=torch.clamp_max)

    def store(inputs: Arrays, outputs: Arrays) -> None:
        for output, result in zip(outputs, steps(*inputs), strict=True):
            output.copy_(result)

    torch.compiler.reset()
    compiled = torch.compile(store, dynamic=False)
    return lambda: compiled(inputs, outputs) or outputs


ON_CPU: dict[str, Engine] = {"Dyad": in_dyad, "Numba": in_numba, "JAX": in_jax}
ON_GPU: dict[str, Engine] = {"Dyad": in_dyad, "torch.compile": in_torch_compile}
