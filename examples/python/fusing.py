"""What @dyad.fuse does with writes, slices, functions that Dyad lacks, objects and batches."""

import dyad
import numpy as np


@dyad.fuse
def descend(p, m, g, rate=0.5):
    m *= 0.9
    m += g
    p -= rate * m


p, m, g = np.ones(2), np.zeros(2), np.array([4.0, -1.0])
descend(p, m, g, rate=0.25)
print(p, m)  # prints: [0.   1.25] [ 4. -1.]


@dyad.fuse
def diffuse(u):
    u[1:-1] += 0.25 * (u[2:] - 2 * u[1:-1] + u[:-2])


u = np.array([0.0, 0, 8, 0, 0])
diffuse(u)
print(u)  # prints: [0. 2. 4. 2. 0.]


@dyad.fuse
def relative(x):
    y = np.sqrt(x) + 1
    return 100 * y / np.median(y)


explanation = relative.explain(np.arange(5.0))
print([each.ended_by for each in explanation.passes])  # prints: ['median', 'the end of the call']


class Gain:
    def __init__(self, factor):
        self.factor = factor

    @dyad.fuse
    def apply(self, x):
        return np.clip(x * self.factor, -1, 1)


gain = Gain(2)
gain.factor = 4
print(gain.apply(np.array([0.125, 0.5])))  # prints: [0.5 1. ]

ps, ms, gs = [np.ones(1), np.ones(3)], [np.zeros(1), np.zeros(3)], [np.ones(1), np.full(3, 2.0)]
descend.batch(ps, ms, gs, rate=0.25)
print(ps)  # prints: [array([0.75]), array([0.5, 0.5, 0.5])]
