"""Finds the steady heat in a plate with one hot edge. Each round and its convergence test are one call."""

import dyad
import numpy as np


@dyad.fuse
def relax(old, new):
    inner = (old[2:, 1:-1] + old[:-2, 1:-1] + old[1:-1, 2:] + old[1:-1, :-2]) / 4
    new[1:-1, 1:-1] = inner
    return np.max(abs(inner - old[1:-1, 1:-1]))


plate = np.zeros((33, 33))
plate[0] = 100
other = plate.copy()
while relax(plate, other) > 1e-6:
    plate, other = other, plate
print(f"{plate[16, 16]:.2f}")  # prints: 25.00
print(len(relax.explain(plate, other).passes))  # prints: 1
