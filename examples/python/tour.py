"""The Python package on NumPy arrays. Tensors and arrays on a GPU take the same calls."""

import dyad
import numpy as np

x = np.array([2, 4, 8], np.float32)
y = np.array([3, -0.5, 1], np.float32)

print(dyad.pow(x, y).tolist())  # prints: [8.0, 0.5, 8.0]
print(1 / dyad.asarray(x) ** 2)  # prints: [0.25, 0.0625, 0.015625]
dyad.ldexp(x, -1, out=x)

print(dyad.ops.Axpy(x, y, extras=[10]).tolist())  # prints: [13.0, 19.5, 41.0]

a = dyad.asarray(x)
a[1:] **= 2
print(repr(a > 2))  # prints: dyad.Array([false, true, true], dtype='bool')
print(np.asarray(a / 2).tolist())  # prints: [0.5, 2.0, 8.0]


@dyad.fuse
def step(p, m, g, rate):
    m = m * 0.9 + g
    return p - rate * dyad.where(m > 0, dyad.sqrt(m), 0), m


p, m, g = np.ones(2), np.zeros(2), np.array([4.0, -1.0])
step(p, m, g, 0.25, out=(p, m))
print(p.tolist())  # prints: [0.5, 1.0]

ps, ms, gs = [p, np.ones((2, 2))], [m, np.zeros((2, 2))], [g, np.full((2, 2), 9.0)]
step.batch(ps, ms, gs, 0.25, out=(ps, ms))
print(ps[1].tolist())  # prints: [[0.25, 0.25], [0.25, 0.25]]
