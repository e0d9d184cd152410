"""Clusters points. No step stores the differences between all the points and all the centres."""

import dyad
import numpy as np


@dyad.fuse
def move_centres(points, centres, labels):
    """Gives the mean of the points nearest to each centre. The axes are point, centre and coordinate."""
    distances = np.sum((points[:, None] - centres) ** 2, axis=2, keepdims=True)
    belongs = distances.argmin(axis=1, keepdims=True) == labels[:, None]
    counts = belongs.sum(axis=0)
    return np.where(counts > 0, np.sum(belongs * points[:, None], axis=0) / np.maximum(counts, 1), centres)


corners = np.array([[0.0, 0], [0, 8], [8, 0]])
points = (corners + np.random.default_rng(1).normal(size=(1000, 3, 2))).reshape(-1, 2)
centres, labels = np.array([[1.0, 1], [1, 2], [2, 1]]), np.arange(3)
for _ in range(10):
    centres = move_centres(points, centres, labels)
print(abs(centres).round().tolist())  # prints: [[0.0, 0.0], [0.0, 8.0], [8.0, 0.0]]
print(len(move_centres.explain(points, centres, labels).passes))  # prints: 1
