"""An op and a formula on NumPy arrays."""

import dyad
import numpy as np

x = np.array([2, 4, 8], np.float32)
y = np.array([3, -0.5, 1], np.float32)
print(dyad.pow(x, y).tolist())  # prints: [8.0, 0.5, 8.0]


@dyad.fuse
def blend(a, b, weight):
    return a + weight * (b - a)


print(blend(x, y, 0.5).tolist())  # prints: [2.5, 1.75, 4.5]
