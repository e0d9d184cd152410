"""One face for PyTorch's and CuPy's arrays, streams and graphs."""

import contextlib

import dyad
import numpy as np
import pytest


def require_gpu():
    try:
        dyad.gpus()
    except RuntimeError as reason:
        pytest.skip(str(reason))


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        if not self.module.cuda.is_available():
            pytest.skip("this PyTorch has no CUDA")
        self.kind = self.module.Tensor

    def to_gpu(self, array):
        tensor = self.module.from_numpy(array).cuda()
        self.synchronize()
        return tensor

    def to_host(self, array):
        """It waits only for the current stream."""
        return (self.module.from_dlpack(array) if isinstance(array, dyad.Array) else array).cpu().numpy()

    def copy(self, target, source):
        target.copy_(source)

    def new_stream(self):
        return self.module.cuda.Stream()

    def handle(self, stream):
        return stream.cuda_stream

    def on(self, stream):
        return self.module.cuda.stream(stream)

    def synchronize(self):
        self.module.cuda.synchronize()

    def hold_up(self, handle):
        """Keeps a stream busy for about 50 ms, so that work which does not wait for it overtakes it."""
        cuda = self.module.cuda
        with cuda.stream(cuda.ExternalStream(handle) if handle else cuda.default_stream()):
            cuda._sleep(10**8)

    def capture(self, function):
        """Gives the function's results, and a function that replays it and waits."""
        graph = self.module.cuda.CUDAGraph()
        with self.module.cuda.graph(graph):
            results = function()
        return results, lambda: (self.synchronize(), graph.replay(), self.synchronize())


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.kind = self.module.ndarray
        self.hold_up = Torch().hold_up

    def to_gpu(self, array):
        result = self.module.asarray(array)
        self.synchronize()
        return result

    def to_host(self, array):
        return (self.module.from_dlpack(array) if isinstance(array, dyad.Array) else array).get()

    def copy(self, target, source):
        self.module.copyto(target, source)

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def handle(self, stream):
        return stream.ptr

    @contextlib.contextmanager
    def on(self, stream):
        with stream:
            yield

    def synchronize(self):
        self.module.cuda.runtime.deviceSynchronize()

    def capture(self, function):
        stream = self.new_stream()
        with stream:
            stream.begin_capture()
            try:
                results = function()
            finally:
                graph = stream.end_capture()
        return results, lambda: (self.synchronize(), graph.launch(stream), self.synchronize())


def inputs(seed):
    """Gives x, y and e for three_lines."""
    random = np.random.default_rng(seed)
    x = random.uniform(0.5, 4, (67, 129)).astype(np.float32)
    return [x, random.uniform(-3, 3, 129).astype(np.float32), random.integers(-20, 20, (67, 1), np.int32)]


def three_lines(x, y, e, stream=None):
    return dyad.pow(x, y), 1 / dyad.asarray(x) ** 2, dyad.ldexp(x, e, stream=stream)


@dyad.fuse
def adamw(p, m, v, g, rate, t):
    m = 0.9 * m + 0.1 * g
    v = 0.999 * v + 0.001 * g * g
    return p * (1 - rate * 0.01) - rate / (1 - 0.9**t) * m / (dyad.sqrt(v / (1 - 0.999**t)) + 1e-8), m, v


def adamw_state(shape):
    """Gives p, m, v and g."""
    p, m, v, g = np.random.default_rng(1).standard_normal((4, *shape), np.float32)
    return [p, m, v * v, g]
