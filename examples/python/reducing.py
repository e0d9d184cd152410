"""Reductions, alone and as steps of softmax and layer norm."""

import dyad
import numpy as np

x = np.array([[1, 2, 3], [2, 4, 9]], np.float32)

print(dyad.sum(x), dyad.argmax(x, axis=1))  # prints: 21.0 [2 2]
print(dyad.var(x, axis=-1, ddof=1, keepdims=True).tolist())  # prints: [[1.0], [13.0]]


@dyad.fuse
def softmax(x):
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


print(softmax(x)[0].round(2))  # prints: [0.09 0.24 0.67]
print([each.ended_by for each in softmax.explain(x).passes])  # prints: ['the end of the call']


@dyad.fuse
def layer_norm(x, gain, bias):
    centred = x - x.mean(axis=-1, keepdims=True)
    variance = np.mean(centred**2, axis=-1, keepdims=True)
    return centred / np.sqrt(variance + 1e-5) * gain + bias


gain, bias = np.full(3, 2, np.float32), np.ones(3, np.float32)
print(layer_norm(x, gain, bias)[0].round(2))  # prints: [-1.45  1.    3.45]
print(len(layer_norm.explain(x, gain, bias).passes))  # prints: 1
